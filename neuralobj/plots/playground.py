"""A window in which two trainers race on a problem that you choose and change: `neuralobj play`.

Drawing axes and text is slow. So the window keeps a picture of all that stands still, and each
frame paints only the moving parts over it.
"""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.widgets import Button, RadioButtons, Slider

from neuralobj.plots.style import BLACK, GREEN, PURPLE, panel
from neuralobj.plots.views import FitView, Grid, NetworkView
from neuralobj.study.sandbox import ACTIVATIONS, LAYERS, PROBLEMS, TRAINERS, Sandbox

_COLOURS = (PURPLE, GREEN)  # blue and red are taken, by signs and classes
_CHOICES = {  # the options, the first one chosen, and where they go
    "problem": (list(PROBLEMS), 0, (0.01, 0.73, 0.08, 0.21)),
    "hidden layers": (list(LAYERS), 1, (0.11, 0.73, 0.08, 0.21)),
    "activation": (ACTIVATIONS, 0, (0.01, 0.52, 0.08, 0.16)),
    "left trainer": (list(TRAINERS), 0, (0.01, 0.17, 0.1, 0.3)),
    "right trainer": (list(TRAINERS), 6, (0.11, 0.17, 0.1, 0.3)),
}


class Playground:
    def __init__(self) -> None:
        self.figure = figure = plt.figure("neuralobj playground", figsize=(13, 7))
        self.canvas: Any = figure.canvas
        self._add_controls()
        cells = figure.add_gridspec(2, 3, left=0.25, right=0.98, top=0.93, bottom=0.1, hspace=0.3)
        self.axes: Any = cells.subplots()
        self.timer = self.canvas.new_timer(15)
        self.timer.add_callback(self.step)
        self.is_playing, self._background = False, None
        self.reset()
        self.canvas.mpl_connect("draw_event", self._on_draw)
        self.canvas.mpl_connect("button_press_event", self._on_click)
        self.canvas.mpl_connect("close_event", lambda _: self.timer.stop())

    def _add_controls(self) -> None:
        place, self.choices, self.buttons = self.figure.add_axes, {}, {}
        for name, (options, first, box) in _CHOICES.items():
            ax = place(box, frame_on=False)
            ax.set_title(name, fontsize=10, fontweight="bold", loc="left", pad=0)
            self.choices[name] = RadioButtons(ax, options, first, useblit=False)
            self.choices[name].on_clicked(self.reset)
        self.noise = Slider(
            place((0.04, 0.11, 0.13, 0.03)), "noise", 0, 0.5, valinit=0.1, valstep=0.05
        )
        self.noise.on_changed(self.reset)
        for index, action in enumerate([self.play, self.step, self.reset]):
            ax = place((0.01 + 0.066 * index, 0.03, 0.06, 0.055))
            self.buttons[action.__name__] = Button(ax, action.__name__, useblit=False)
            self.buttons[action.__name__].on_clicked(action)

    def reset(self, _: Any = None) -> None:
        problem, layers, activation, *names = (one.value_selected for one in self.choices.values())
        self.box = box = Sandbox(problem, self.noise.val, layers, activation, names)
        for ax in self.axes.flat:
            ax.clear()
        self.grid, losses = Grid(box.inputs), self.axes[0, 2]
        self.fits, self.networks, self.labels, self.curves = [], [], [], []
        for side, (learner, colour) in enumerate(zip(box.learners, _COLOURS, strict=True)):
            top, bottom = self.axes[:, side]
            self.fits.append(FitView(top, self.grid, box.inputs, box.targets, colour))
            self.networks.append(NetworkView(bottom, learner.network))
            self.labels.append(
                top.text(0, 1.03, "", color=colour, size=12, transform=top.transAxes)
            )
            self.curves.append([losses.plot([], [], style, color=colour)[0] for style in "-:"])
            click = "a point" if box.is_curve else "blue; right-click: red"
            top.set_xlabel(f"click to add {click}")
            bottom.set_title("weights: blue +, red −", fontsize=10, y=-0.12)
        panel(losses, "epoch", "", "loss (dotted: on fresh rows)").set_xscale(
            "symlog", linthresh=10
        )
        losses.set(xlim=(0, 1000), yscale="log", ylim=(1e-4, 10))
        self.neuron = self.grid.canvas(panel(self.axes[1, 2], "click on any neuron"), BLACK)
        self.select(1, 0)

    def select(self, side: int, place: int) -> None:
        """Follow the neuron at this place among one network's neurons."""
        self.selected, layers = (side, place), self.box.learners[side].network.layers
        names = [f"L{d}.N{n}" for d, layer in enumerate(layers) for n in range(layer.n_neurons)]
        self.axes[1, 2].set_title(f"output of {names[place]}", color=_COLOURS[side])
        self._redraw()

    def play(self, _: Any = None) -> None:
        self.is_playing = not self.is_playing
        if self.is_playing:
            self.timer.start()
        else:
            self.timer.stop()
        self.buttons["play"].label.set_text("pause" if self.is_playing else "play")
        self._redraw()

    def step(self, _: Any = None) -> None:
        self.box.step()
        losses = self.axes[0, 2]
        if max(len(learner.losses) for learner in self.box.learners) > losses.get_xlim()[1]:
            losses.set_xlim(0, 10 * losses.get_xlim()[1])
            self._background = None
        moving = self._update()
        if self._background is None:
            self.canvas.draw_idle()
            return
        self.canvas.restore_region(self._background)
        for artist in moving:
            self.figure.draw_artist(artist)
        self.canvas.blit(self.figure.bbox)

    def _update(self) -> list[Any]:
        moving = [self._update_neuron()]
        for side, learner in enumerate(self.box.learners):
            marked = self.selected[1] if self.selected[0] == side else None
            epochs = np.arange(len(learner.losses))
            for curve, losses in zip(self.curves[side], np.transpose(learner.losses), strict=True):
                curve.set_data(epochs, losses)
            stopped = "stopped at " * learner.has_stopped
            self.labels[side].set_text(f"{learner.name}: {stopped}epoch {epochs[-1]}")
            moving += [
                *self.fits[side].show(learner.network),
                self.labels[side],
                *self.curves[side],
            ]
            moving += self.networks[side].show(learner.network, marked)
        for artist in moving:
            artist.set_animated(True)  # which keeps it out of the background
        return moving

    def _update_neuron(self) -> Any:
        side, place = self.selected
        network, ax = self.box.learners[side].network.copy(), self.axes[1, 2]
        network.forward(self.grid.points)
        values = np.hstack([layer.output for layer in network.layers])[:, place]
        reach = max(float(np.abs(values).max()), 1.0)
        if not self.grid.is_line:
            self.neuron.set_data(values.reshape(self.grid.shape) / reach)
            return self.neuron
        self.neuron.set_ydata(values)
        if not reach < ax.get_ylim()[1] < 3 * reach:
            ax.set_ylim(-1.5 * reach, 1.5 * reach)
            self._background = None
        return self.neuron

    def _redraw(self) -> None:
        self._update()
        self._background = None
        self.canvas.draw_idle()

    def _on_draw(self, event: Any) -> None:
        moving = self._update()
        if self.canvas.is_saving():  # then they have been drawn with the rest
            return
        if self.canvas.supports_blit:
            self._background = self.canvas.copy_from_bbox(self.figure.bbox)
        for artist in moving:
            artist.draw(event.renderer)

    def _on_click(self, event: Any) -> None:
        if self.canvas.widgetlock.locked():  # zooming or panning
            return
        if event.inaxes in self.axes[0, :2].tolist():
            if self.box.is_curve:
                self.box.add_row([event.xdata], event.ydata)
            else:
                self.box.add_row([event.xdata, event.ydata], float(event.button == 1))
            for fit in self.fits:
                fit.set_data(self.box.inputs, self.box.targets)
            self._redraw()
        for side, view in enumerate(self.networks):
            if (place := view.neuron_at((event.x, event.y))) is not None:
                self.select(side, place)


def play() -> Playground:
    """Open the playground, and return when its window is closed."""
    playground = Playground()
    if playground.canvas.required_interactive_framework is None:
        plt.close(playground.figure)
        raise OSError(
            "the playground needs a screen, and Python's tkinter or PyQt6 to open a window"
        )
    plt.show()
    return playground
