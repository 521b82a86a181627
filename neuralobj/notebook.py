"""Tables for a notebook to display."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any


def html_table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    def line(tag: str, cells: Sequence[Any]) -> str:
        texts = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    words = "<br>".join(map(escape, caption.splitlines()))
    body = "".join(line("td", row) for row in rows)
    return (
        f"<p>{words}</p><table><thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>"
    )


def abridged(count: int, most: int) -> list[int | None]:
    """The indices to show, with None for the gap."""
    if count <= most:
        return list(range(count))
    return [*range(most - 4), None, *range(count - 3, count)]


def weight_rows(layers: Sequence[Any]) -> Iterator[list[Any]]:
    """A row for each neuron, and one for a layer's shared weights."""

    def listed(weights: Any) -> str:
        return ", ".join(
            "..." if i is None else f"{weights[i]:.4g}" for i in abridged(len(weights), 8)
        )

    for depth, layer in enumerate(layers):
        for place in abridged(layer.n_neurons, 10):
            if place is None:
                yield ["..."]
            else:
                neuron = layer.neurons[place]
                yield [f"L{depth}.N{place}", neuron.activation, listed(neuron.weights), neuron.bias]
        if layer.shared.size:
            yield [f"L{depth}.shared", "", listed(layer.shared), ""]
