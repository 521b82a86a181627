"""Pictures of training, fits, networks and loss surfaces.

A function that draws one panel takes `ax` and returns it; one that draws several takes `figure`
and returns it. Left out, a new one is made. Only `play` needs a screen.
"""

from neuralobj.plots.animation import animate
from neuralobj.plots.comparisons import plot_race, plot_speed_and_memory
from neuralobj.plots.fits import plot_decision_regions, plot_fit, plot_neuron_shares
from neuralobj.plots.networks import plot_jacobian, plot_network
from neuralobj.plots.playground import play
from neuralobj.plots.scores import (
    plot_confusion,
    plot_errors,
    plot_predicted_against_actual,
    plot_report,
)
from neuralobj.plots.steps import plot_line_search, plot_lm_step
from neuralobj.plots.style import PALETTE
from neuralobj.plots.surfaces import Surface, plot_paths, plot_surface
from neuralobj.plots.training import plot_damping, plot_gradient_norm, plot_loss, plot_training

__all__ = [
    "PALETTE",
    "Surface",
    "animate",
    "play",
    "plot_confusion",
    "plot_damping",
    "plot_decision_regions",
    "plot_errors",
    "plot_fit",
    "plot_gradient_norm",
    "plot_jacobian",
    "plot_line_search",
    "plot_lm_step",
    "plot_loss",
    "plot_network",
    "plot_neuron_shares",
    "plot_paths",
    "plot_predicted_against_actual",
    "plot_race",
    "plot_report",
    "plot_speed_and_memory",
    "plot_surface",
    "plot_training",
]
