"""What makes the model safe to subclass: a change to it is honoured or refused, never ignored.

Nothing here is about learning, and a reader can skip it.
"""

from collections.abc import Callable
from typing import Any

_METHODS = {"forward", "backward", "set_sensibilities", "error_below"}
_METHODS |= {"gradient", "weight_slopes", "shared_gradients"}


def is_built_in(thing: Any) -> bool:
    """Whether it runs only this package's code, which a formula's layer does not."""
    return type(thing).__module__.startswith("neuralobj.") and not hasattr(thing, "users_halves")


def overrides(thing: Any, method: str) -> bool:
    """Whether this method of the object is a user's own."""
    return not getattr(getattr(thing, method), "__module__", "").startswith("neuralobj.")


def own_parts(network: Any) -> list[Any]:
    """The network, its layers and a neuron of each, where their class is a user's own."""
    neurons = [one for layer in network.layers if not layer.is_plain for one in layer.neurons[:1]]
    return [part for part in (network, *network.layers, *neurons) if not is_built_in(part)]


def has_own_forward(network: Any) -> bool:
    parts = (network, *network.layers)
    return any(overrides(part, "forward") or hasattr(part, "users_halves") for part in parts)


def refuse_assigned_methods(network: Any) -> None:
    """A function assigned to one object would go on serving that object, and not its copies."""
    for part in (network, *network.layers):
        for name in _METHODS.intersection(vars(part)):
            kind = type(part).__name__
            raise TypeError(f"{name} was assigned to one {kind}: define it in a subclass instead")


def checked(convert: Callable[[Any, Any], Any]) -> Any:
    """An attribute that passes through `convert(owner, value)` whenever it is assigned."""
    return _Checked(convert)


class _Checked:
    def __init__(self, convert: Callable[[Any, Any], Any]) -> None:
        self.convert = convert

    def __set_name__(self, _: type, name: str) -> None:
        self.name = name

    def __set__(self, owner: Any, value: Any) -> None:
        vars(owner)[self.name] = self.convert(owner, value)


class LayerPart:
    """The base of `Layer` and `Neuron`, whose activation is chosen when a layer is built."""

    def __init_subclass__(cls) -> None:
        if LayerPart not in cls.__bases__ and "activation" in vars(cls):
            raise TypeError(
                f"{cls.__name__}.activation would be ignored: pass it to the Layer, "
                "or assign it to a layer or a neuron once that is built"
            )


class NeuronBase:
    """A layer takes its shortcut by its neurons' class, so only a class can change a neuron."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, instead in [("forward", "combine"), ("backward", "weight_slopes, input_slopes")]:
            if hasattr(cls, name):
                raise TypeError(f"{cls.__name__}.{name} would never be called: override {instead}")

    def __setattr__(self, name: str, value: Any) -> None:
        if name in {"combine", "weight_slopes", "input_slopes", "__class__"}:
            raise AttributeError(
                f"{name} cannot be assigned to one neuron: subclass Neuron, "
                "and pass the class as Layer(..., neuron=...)"
            )
        object.__setattr__(self, name, value)
