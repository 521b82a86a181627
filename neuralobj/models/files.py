"""Versioned JSON files that are written whole or not at all, and that hold no code."""

import json
import os
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from neuralobj.validation import Array, exactly_shaped, look_up

FORMAT_VERSION = 2

FilePath = str | os.PathLike[str]


def write_file(path: FilePath, kind: str, content: dict[str, Any]) -> None:
    document = {"format": f"neuralobj {kind}", "version": FORMAT_VERSION, **content}
    text = json.dumps(document, allow_nan=False, default=lambda array: array.tolist())
    write_whole(path, text.encode())


def write_whole(path: FilePath, content: bytes) -> None:
    """Write beside the file and then rename, so that a crash leaves the old one whole."""
    target = require_writable(path)
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def require_writable(path: FilePath) -> Path:
    """The file that the path leads to. A rename would replace even a read-only one."""
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot save {path}: there is no folder {target.parent}")
    if target.exists() and not target.is_file():
        raise OSError(f"cannot save {path}: it exists, and is not an ordinary file")
    for place in filter(Path.exists, [target, target.parent]):
        if not (os.access(place, os.W_OK) and place.stat().st_mode & 0o222):
            raise PermissionError(f"cannot save {path}: {place} is read-only")
    return target


def read_file[T](path: FilePath, kind: str, build: Callable[[dict[str, Any]], T]) -> T:
    try:
        document = json.loads(Path(path).read_bytes())
    except ValueError, RecursionError:
        raise ValueError(f"{path} is not a neuralobj {kind} file, or it was cut short") from None
    found = document.get("format") if isinstance(document, dict) else None
    if found != f"neuralobj {kind}":
        other = f" but a {found} file" if str(found).startswith("neuralobj ") else ""
        raise ValueError(f"{path} is not a neuralobj {kind} file{other}")
    version = document.get("version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise ValueError(f"{path} has the newer format {version}: upgrade neuralobj to read it")
    try:
        require(version in range(1, FORMAT_VERSION + 1), "its version is unknown")
        return build(document)
    except KeyError as error:
        raise ValueError(f"{path} is damaged: {error} is missing") from None
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError) as error:
        raise ValueError(f"{path} is damaged: {error}") from None


def require(condition: Any, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


def read_numbers(values: Any, shape: tuple[int, ...], name: str) -> Array:
    require(np.asarray(values).dtype.kind in "fi", f"{name} must be numbers")
    numbers = exactly_shaped(values, shape, name)
    require(np.isfinite(numbers).all(), f"{name} must be finite")
    return numbers


def describe(thing: Any, known: dict[str, Any]) -> dict[str, Any] | None:
    """A built-in activation or loss as its name and settings; None for a user's own."""
    for name, kind in known.items():
        if type(thing) is kind:
            return {"name": name, **(attrs.asdict(thing) if attrs.has(kind) else {})}
    return None


def rebuild(description: dict[str, Any], known: dict[str, Any], kind: str) -> Any:
    settings = dict(description)
    return look_up(settings.pop("name"), known, kind)(**settings)
