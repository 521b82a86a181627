"""What makes a trainer safe to subclass: a setting or a hook is honoured or refused, never ignored.

Nothing here is about learning, and a reader can skip it.
"""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar

import attrs


def unused(value: Any = None) -> Any:
    """Switch off an inherited setting, for the constructor and for assignment alike."""

    def refuse(trainer: Any, field: Any, _: Any) -> None:
        raise AttributeError(f"{type(trainer).__name__} has no use for {field.name}: leave it out")

    return attrs.field(default=value, init=False, repr=False, on_setattr=refuse)


def state(start: Callable[[Any], Any]) -> Any:
    """Something that a trainer keeps from epoch to epoch, set to `start(trainer)` before `reset`.

    A subclass's own `reset` therefore cannot drop it.
    """
    return attrs.field(init=False, repr=False, metadata={"start": start})


def reset_state(trainer: Any) -> None:
    for field in attrs.fields(type(trainer)):
        if "start" in field.metadata:
            setattr(trainer, field.name, field.metadata["start"](trainer))


class Subclassable:
    unused_hooks: ClassVar[dict[str, str]] = {}  # inherited hook -> what to override instead
    _given: set[str]

    def __init_subclass__(cls) -> None:
        for hook, instead in cls.unused_hooks.items():
            if hook in vars(cls):
                raise TypeError(f"{cls.__name__}.{hook} would never be called: override {instead}")
        # attrs gives a slotted class pickling methods that keep only the fields, unless the class
        # has its own. So make the inherited ones its own.
        for method in ("__getstate__", "__setstate__"):
            setattr(cls, method, getattr(cls, method))

    def __new__(cls, *_: Any, **settings: Any) -> Any:
        trainer = super().__new__(cls)
        trainer._given = set(settings)
        return trainer

    def __attrs_post_init__(self) -> None:
        """Let `learning_rate = 0.5` in the body of a plain subclass be that subclass's default."""
        for name in self._setting_names():
            if name in self._given or not hasattr(type(self), name):
                continue
            default = inspect.getattr_static(type(self), name)
            if inspect.isfunction(default):
                setattr(self, name, default.__get__(self))
            elif not inspect.ismemberdescriptor(default):  # a slot is no default
                setattr(self, name, getattr(type(self), name))

    def _setting_names(self) -> list[str]:
        cls: Any = type(self)
        return [field.name for field in attrs.fields(cls)]

    def __getstate__(self) -> dict[str, Any]:
        settings = {n: getattr(self, n) for n in self._setting_names() if hasattr(self, n)}
        return {**vars(self), **settings, "run": None}  # a run in progress holds the data

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)
