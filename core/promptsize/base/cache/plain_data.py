"""Turns plain data into bytes and back. Nothing in those bytes can run code."""

import io
import pickle
from collections.abc import Callable
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any


def packed(value: object) -> bytes:
    """Takes built-in values, paths, and our own named tuples and enumerations."""
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {type(Path()): lambda path: (Path, (str(path),))}
    pickler.dump(value)
    return buffer.getvalue()


def unpacked(data: bytes | memoryview) -> Any:
    return _Unpickler(io.BytesIO(data)).load()


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Callable[..., object]:
        if (module, name) == (Path.__module__, "Path"):
            return cache(Path)  # Paths are slow to make and to compare, and most come up often.
        if module.startswith("promptsize.") and name.isidentifier():
            found = super().find_class(module, name)
            if isinstance(found, type) and issubclass(found, tuple | Enum):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data.")
