"""What happens if...? Click a start, choose a trainer, slide its setting, and step."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.widgets import Button, RadioButtons, Slider

from neuralobj import Backpropagation, LevenbergMarquardt, Momentum, Newton, QuasiNewton
from neuralobj.plots import PALETTE, plot_surface
from neuralobj.plots.course import START, show, valley

TRAINERS = {  # name: what the slider sets, and how to make the trainer from its value
    "descent": ("rate", lambda value: Backpropagation(learning_rate=value, batch_size=None)),
    "momentum": ("rate", lambda value: Momentum(learning_rate=value, batch_size=None)),
    "BFGS": ("unused", lambda value: QuasiNewton()),
    "Newton": ("unused", lambda value: Newton()),
    "LM": ("damping", lambda value: LevenbergMarquardt(damping=value)),
}


class Playground:
    def __init__(self) -> None:
        self.surface, self.start, self.epochs = valley(), START, 8
        self.figure = plt.figure(figsize=(9, 6))
        self.ax = plot_surface(self.surface, self.figure.add_axes((0.09, 0.2, 0.62, 0.72)))
        (self.line,) = self.ax.plot([], [], "o-", color=PALETTE[0], markersize=4)
        (self.star,) = self.ax.plot([], [], "k*", markersize=12)

        place = self.figure.add_axes
        self.choice = RadioButtons(place((0.76, 0.6, 0.2, 0.32)), list(TRAINERS))
        self.slider = Slider(place((0.15, 0.05, 0.5, 0.04)), "", -2, 2, valinit=0)
        self.buttons = {}
        for row, (label, change) in enumerate(
            [("+1 epoch", 1), ("+10 epochs", 10), ("reset", None)]
        ):
            self.buttons[label] = Button(place((0.76, 0.48 - 0.1 * row, 0.2, 0.07)), label)
            self.buttons[label].on_clicked(lambda _, change=change: self.advance(change))
        self.choice.on_clicked(self.redraw)
        self.slider.on_changed(self.redraw)
        self.figure.canvas.mpl_connect("button_press_event", self.move_start)
        self.redraw()

    def move_start(self, event) -> None:
        if event.inaxes is self.ax and not self.figure.canvas.widgetlock.locked():  # not zooming
            self.start = (event.xdata, event.ydata)
            self.redraw()

    def advance(self, change: int | None) -> None:
        self.epochs = 0 if change is None else self.epochs + change
        self.redraw()

    def redraw(self, _=None) -> None:
        """Training is so quick that each change simply runs it again from the start."""
        setting, make = TRAINERS[self.choice.value_selected]
        value = 10**self.slider.val
        trainer = make(value)
        trainer.max_epochs = self.epochs
        self.path, history = self.surface.train(trainer, self.start)

        self.line.set_data(*self.path.T)
        self.star.set_data(*np.transpose([self.start]))
        self.slider.label.set_text(setting)
        self.slider.valtext.set_text(f"{value:.3g}")
        stopped = f" ({history.stop_reason.name})" if history.epochs < self.epochs else ""
        self.ax.set_title(f"Epoch {history.epochs}: loss {history.loss[-1]:.3g}{stopped}")
        self.figure.canvas.draw_idle()


if __name__ == "__main__":
    print("Look for: the rate at which descent starts to zigzag, and the flat corners where only")
    print("the methods that know about curvature get moving.")
    playground = Playground()
    show(playground.figure)
