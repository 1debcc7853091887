"""The way to a value in a document, whatever its syntax."""

from collections.abc import Iterable
from typing import Any

KeyPath = tuple[str | int, ...]


def dotted(path: KeyPath) -> str:
    """Writes a path as code would, such as `messages[1].content`."""
    steps = (f"[{key}]" if isinstance(key, int) else f".{key}" for key in path)
    return "".join(steps).removeprefix(".")


def value_at(value: Any, keys: Iterable[str | int]) -> Any:
    """Follows the keys of objects. Returns None if nothing is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
