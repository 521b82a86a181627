"""What makes a trainer safe to subclass: a setting or a hook is honoured or refused, never ignored.

Nothing here is about learning, and a reader can skip it.
"""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar

import attrs

from neuralobj.runs.hooks import refuse_stray_hooks
from neuralobj.validation import Validator


def unused(value: Any = None) -> Any:
    """Switch off an inherited setting, for the constructor and for assignment alike."""

    def refuse(trainer: Any, field: Any, _: Any) -> None:
        raise AttributeError(f"{type(trainer).__name__} has no use for {field.name}: leave it out")

    return attrs.field(default=value, init=False, repr=False, on_setattr=refuse)


def state(start: Callable[[Any], Any]) -> Any:
    """Something that a trainer keeps from epoch to epoch, set to `start(trainer)` before `reset`.

    A subclass's own `reset` therefore cannot drop it.
    """
    unchecked = attrs.setters.NO_OP
    return attrs.field(init=False, repr=False, on_setattr=unchecked, metadata={"start": start})


def reset_state(trainer: Any) -> None:
    for field in attrs.fields(type(trainer)):
        if "start" in field.metadata:
            setattr(trainer, field.name, field.metadata["start"](trainer))


def scheduled(default: float | None, validator: Validator) -> Any:
    """A setting that may be a function of the epoch. Hooks see that epoch's number."""

    def validate(trainer: Any, field: Any, value: Any) -> None:
        if not callable(value):
            validator(trainer, field, value)

    return attrs.field(default=default, validator=validate, metadata={"scheduled": True})


class ForHooks:
    """A read-out of the trainer's, which a subclass may shadow with an attribute of its own."""

    def __init__(self, read: Callable[[Any], Any]) -> None:
        self.read, self.__doc__ = read, read.__doc__

    def __get__(self, trainer: Any, _: Any = None) -> Any:
        return self if trainer is None else self.read(trainer)


class Subclassable:
    hook_names: ClassVar[str] = ""  # those that this family of trainers calls
    run: Any
    _given: set[str]

    def __init_subclass__(cls) -> None:
        refuse_stray_hooks(cls)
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
            elif not (inspect.ismemberdescriptor(default) or isinstance(default, ForHooks)):
                setattr(self, name, getattr(type(self), name))

    def _setting_names(self) -> list[str]:
        cls: Any = type(self)
        return [field.name for field in attrs.fields(cls)]

    def __getstate__(self) -> dict[str, Any]:
        settings = {n: getattr(self, n) for n in self._setting_names() if hasattr(self, n)}
        schedules = self.run.schedules.functions if self.run else {}
        return {**vars(self), **settings, **schedules, "run": None}  # a run holds the data

    def __copy__(self) -> Any:
        """A method that serves as a setting must serve the copy."""
        twin = object.__new__(type(self))
        twin.__setstate__({k: _rebound(v, self, twin) for k, v in self.__getstate__().items()})
        return twin

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)


def _rebound(value: Any, old: Any, new: Any) -> Any:
    if type(value) is tuple:  # the callbacks
        return tuple(_rebound(one, old, new) for one in value)
    is_own = inspect.ismethod(value) and value.__self__ is old
    return value.__func__.__get__(new) if is_own else value
