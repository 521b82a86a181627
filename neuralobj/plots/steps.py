"""One step, seen close up."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from neuralobj.plots.style import BLACK, BLUE, GREEN, GREY, ORANGE, RED, panel
from neuralobj.plots.surfaces import Limits, Surface, plot_surface
from neuralobj.trainers.descent.line_searches import Line, LineSearch
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.validation import Array

_TAG = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}


def plot_lm_step(surface: Surface, start: ArrayLike, ax: Axes | None = None) -> Axes:
    """Where the step lands for every damping: from Gauss-Newton's, round to the gradient's."""
    network, trainer = surface.network_at(start), LevenbergMarquardt(loss=surface.objective.loss)
    objective = trainer.objective_for(network, *surface.rows, frozen=surface.frozen)
    system = trainer.build_system(objective)

    ax, origin, two = plot_surface(surface, ax), np.asarray(start, float), surface.columns
    if np.any((origin < np.min(surface.limits, 1)) | (origin > np.max(surface.limits, 1))):
        raise ValueError(f"the start lies outside the surface's limits, {surface.limits}")
    scale = system.damping_scales.max()
    if not system.gradient.any():
        raise ValueError("the gradient is 0 at this start, so there is no step to draw")
    dampings = scale * np.logspace(-10, 3, 200)
    landings = origin + np.array([system.solve(damping)[two] for damping in dampings])
    ax.plot(*landings.T, color=GREEN, lw=2.5, label="Levenberg-Marquardt, as μ varies")

    full = landings[0] - origin
    downhill = -system.gradient[two] / np.linalg.norm(system.gradient) * np.linalg.norm(full) / 2
    for step, colour, label in [(full, BLUE, "Gauss-Newton (μ = 0)"), (downhill, RED, "−gradient")]:
        inside = _share_inside(origin, step, surface.limits)
        step, label = inside * step, label + ", cut short" * (inside < 1 and colour == BLUE)
        arrow = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", origin + step, tuple(origin), arrowprops=arrow, annotation_clip=False)
        ax.plot([], [], color=colour, lw=2, label=label)

    marked = [origin, landings[0]]
    for damping in 10.0 ** (np.round(np.log10(scale)) + np.arange(-5, 2)):
        point = origin + system.solve(damping)[two]
        if min(np.linalg.norm(point - other) for other in marked) > 0.1 * np.linalg.norm(full):
            marked.append(point)
            ax.plot(*point, "o", color=GREEN)
            ax.annotate(f"μ = {damping:g}", point, (8, 4), textcoords="offset points", bbox=_TAG)
    ax.plot(*origin, "*", color=BLACK, markersize=12)
    ax.set_aspect("equal")  # or the gradient would not cross the contours at a right angle
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2, frameon=False)
    return ax


def _share_inside(origin: Array, step: Array, limits: Limits) -> float:
    """How much of the step can be taken before it leaves the picture."""
    room = np.where(step > 0, np.max(limits, 1) - origin, origin - np.min(limits, 1))
    return min(1.0, 0.98 * float(np.min(room / (np.abs(step) + 1e-100))))


def plot_line_search(search: LineSearch, line: Line | None = None, ax: Axes | None = None) -> Axes:
    """The last search's bracket and numbered trials; given its `line`, on the true curve."""
    if not search.trials:
        raise ValueError("this line search has not run yet: train with it, or call its search")
    ax = panel(ax, "distance along the direction", "objective")
    distances, values, _ = np.array(search.trials).T
    if line is not None:
        grid = np.linspace(0, 1.05 * distances.max(), 200)
        ax.plot(grid, [line.objective.value(line.weights_at(d)) for d in grid], color=GREY)
    if search.bracket:
        ax.axvspan(*search.bracket, color=ORANGE, alpha=0.15, lw=0, label="first bracket")
    ax.plot(distances, values, "o", color=BLUE, label=f"start and {len(values) - 1} trials")
    ax.axvline(search.distance, color=GREEN, ls="--", label="distance chosen")

    for order, (distance, value) in enumerate(zip(distances, values, strict=True)):
        if np.all(np.abs(distances[:order] - distance) > 0.05 * distances.max()):  # room for it
            ax.annotate(str(order), (distance, value), (3, 7), textcoords="offset points")
    ax.margins(y=0.1)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2, frameon=False)
    return ax
