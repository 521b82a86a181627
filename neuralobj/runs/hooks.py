"""One rule: a hook that a trainer's family never calls is refused, unless the subclass calls it."""

import difflib
import inspect
from collections.abc import Iterator, Mapping
from types import CodeType
from typing import Any

_ALL_HOOKS: set[str] = set()  # each built-in family adds its own


def refuse_stray_hooks(cls: Any, assigned: Mapping[str, Any] | None = None) -> None:
    """Look at a class, and at what has been `assigned` to one of its objects."""
    own = cls.hook_names.split()
    if assigned is None and _is_built_in(cls):
        _ALL_HOOKS.update(own)
        return
    for name in _uncalled(cls, assigned or {}, _ALL_HOOKS.difference(own)):
        raise TypeError(
            f"{cls.__name__}.{name} would never be called: it is a hook of other trainers. "
            f"Call it yourself, or override one of {', '.join([*own, 'reset', 'prepare'])}"
        )


def misspelt_hooks(cls: Any) -> Iterator[tuple[str, str]]:
    """Each new method that nothing calls and that is nearly a hook's name, with that hook."""
    hooks = [*cls.hook_names.split(), "reset", "prepare", "train", "callbacks"]
    inherited = dir(next(filter(_is_built_in, cls.__mro__)))
    for name in _uncalled(cls, {}, set(dir(cls)).difference(inherited, hooks)):
        yield from ((name, hook) for hook in difflib.get_close_matches(name, hooks, 1, 0.8))


def _uncalled(cls: Any, assigned: Mapping[str, Any], names: set[str]) -> Iterator[str]:
    """Those of the names that the user has defined as methods, and no other method mentions."""
    bodies = [vars(one) for one in cls.__mro__[:-1] if not _is_built_in(one)] + [assigned]
    defined = {name for body in bodies for name in names & body.keys() if callable(body[name])}
    for name in sorted(defined):
        others = (member for body in bodies for key, member in body.items() if key != name)
        if not any(name in _names_used(member) for member in others):
            yield name


def _is_built_in(cls: type) -> bool:
    return cls.__module__.startswith("neuralobj.")


def _names_used(member: Any) -> Iterator[str]:
    """The attributes that a method mentions, in any function or comprehension within it too."""
    for holder in ("fget", "func", "__func__"):  # a property, or the like
        member = getattr(member, holder, member)
    code = getattr(inspect.unwrap(member), "__code__", member)
    if isinstance(code, CodeType):
        yield from code.co_names
        for constant in code.co_consts:
            yield from _names_used(constant)
