"""The page that `explain` writes on: sentences, and tables of numbers."""

from collections.abc import Sequence
from typing import Any

from neuralobj.network import Network
from neuralobj.notebook import abridged
from neuralobj.runs.objective import Objective

MOST_LINES, _MOST_COLUMNS = 14, 7  # in a table; the middle of a larger one is left out


class Page:
    def __init__(self, network: Network, digits: int) -> None:
        self.names, self.digits = network.weight_names(), digits
        self.lines: list[str] = []
        is_plain = all(layer.is_plain for layer in network.layers)
        self.net_input = "weights · inputs + bias" if is_plain else "combine(inputs)"
        self.has_neurons = any(layer.n_neurons for layer in network.layers)
        self.gradient = self.jacobian = f"sensibility × {'input' if is_plain else 'weight slope'}"
        if not self.has_neurons:
            self.jacobian, self.gradient = (
                "d output / d weight",
                "d loss / d output × d output / d weight",
            )

    def say(self, text: str) -> None:
        self.lines.append(text)

    def number(self, value: float) -> str:
        return f"{value + 0.0:.{self.digits}g}"  # adding 0 turns −0 into 0

    def listed(self, values: Any, joint: str = ", ") -> str:
        shown = abridged(len(values), _MOST_COLUMNS)
        return joint.join("..." if i is None else self.number(values[i]) for i in shown)

    def table(self, headings: Sequence[str], labels: Sequence[str], values: Any) -> None:
        columns = abridged(len(headings), _MOST_COLUMNS + 1)
        cells = [["", *("..." if j is None else headings[j] for j in columns)]]
        for i in abridged(len(labels), MOST_LINES):
            numbers = ("..." if None in (i, j) else self.number(values[i][j]) for j in columns)
            cells.append(["..." if i is None else labels[i], *numbers])
        widths = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)]
        self.lines += ["".join(map(str.rjust, line, widths, strict=True)) for line in cells]

    def say_scaling(self, objective: Objective) -> None:
        network = objective.network
        if network.scaled:
            self.say(
                f"The network scales its {network.scaled}, and its layers work on those numbers."
            )
            self.say("Build it with scale=False to work the step on your own.")
        if objective.unit != 1:
            self.say(f"The objective, and all sums for it, are divided by {objective.unit:.6g}.")
