"""Remembers what was worked out from files, until a file that it came from changes."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence, Set
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar, TypeVarTuple

from promptsize.base.dependencies import (
    Dependency,
    FileChange,
    Invalidation,
    RecordingFiles,
    Routes,
)
from promptsize.base.files import Files, Overlay, Without
from promptsize.base.progress import checkpoint

_Value = TypeVar("_Value")
_Arguments = TypeVarTuple("_Arguments")
_MANY = 1000
"""Dependencies take less room in a tuple, but each keystroke would hash all of them again."""


Key = tuple[Hashable, tuple[Any, ...]]
"""A function, and its arguments."""


class Entry(NamedTuple):
    value: Any
    dependencies: Collection[Dependency]


class Memo:
    """Values that were worked out from files, each kept with its dependencies.

    Those are all that `files` was asked while the value was worked out, so a value must not keep
    `files` to read later. One thread at a time may use a memo.
    """

    def __init__(self, files: Files) -> None:
        self.files = RecordingFiles(files)
        self._entries: dict[Key, Entry] = {}
        self._routes = Routes(files)
        self._inherited: Callable[[Key], Entry | None] | None = None

    def get(
        self, key: Key, work_out: Callable[[*_Arguments], _Value], *arguments: *_Arguments
    ) -> _Value:
        checkpoint()
        entry = self._entries.get(key)
        if entry is None and self._inherited and (entry := self._inherited(key)):
            self._entries[key] = entry
        if entry is None:
            entry = self._entries[key] = Entry(*self.record(work_out, *arguments))
        else:
            self.files.noted.update(entry.dependencies)
        value: _Value = entry.value
        return value

    def record(
        self, work_out: Callable[[*_Arguments], _Value], *arguments: *_Arguments
    ) -> tuple[_Value, Collection[Dependency]]:
        """Returns a value with what it depends on."""
        outer, noted = self.files.noted, set[Dependency]()
        self.files.noted = noted
        try:
            value = work_out(*arguments)
            return value, frozenset(noted) if len(noted) > _MANY else tuple(noted)
        finally:
            outer |= noted
            self.files.noted = outer

    def knows(self, function: Callable[..., object], *arguments: Hashable) -> bool:
        """Tells whether a `@stored` function's value is at hand."""
        return (_full_name(function), arguments) in self._entries

    @property
    def storable(self) -> dict[Key, Entry]:
        """The entries of `@stored` functions, which go by names that another process knows."""
        return {key: entry for key, entry in self._entries.items() if isinstance(key[0], str)}

    def adopt(self, entries: Mapping[Key, Entry]) -> None:
        """Takes entries that another process worked out from the same files."""
        self._entries.update(entries)

    def touched_by(
        self, changes: Sequence[FileChange], among: Iterable[Dependency]
    ) -> Set[Dependency]:
        return set(filter(Invalidation(changes, self._routes).touches, among))

    def forget(self, changes: Sequence[FileChange]) -> None:
        """Drops the values that these changes make stale. Call it after the files have changed."""
        if any(reach != "content" or path.name == ".gitignore" for path, reach in changes):
            self.files.forget_listings()
            self._routes = Routes(self.files.base)
        if stale := self.touched_by(changes, self.files.noted):
            self.files.noted -= stale
            self._entries = {
                key: entry
                for key, entry in self._entries.items()
                if stale.isdisjoint(entry.dependencies)
            }

    def edited(self, contents: Mapping[Path, bytes]) -> "Memo":
        """Makes a memo for other contents, which takes from this one all that still holds."""
        changes = [FileChange(p, "content" if self.files.is_file(p) else "entry") for p in contents]
        return self._derived(Overlay(self.files, contents), changes)

    def without(self, paths: Collection[Path]) -> "Memo":
        """Makes a memo in which some files aren't there, likewise."""
        return self._derived(Without(self.files, paths), [FileChange(p, "entry") for p in paths])

    def _derived(self, files: Files, changes: Sequence[FileChange]) -> "Memo":
        touches = Invalidation(changes, self._routes).touches

        def inherited(key: Key) -> Entry | None:
            entry = self._entries.get(key)
            if entry is None or any(map(touches, entry.dependencies)):
                return None
            self.files.noted.update(entry.dependencies)
            return entry

        memo = Memo(files)
        memo._inherited = inherited
        return memo


class _HasMemo(Protocol):
    @property
    def memo(self) -> Memo: ...


_Owner = TypeVar("_Owner", bound=_HasMemo)


def remembered(
    function: Callable[[_Owner, *_Arguments], _Value],
) -> Callable[[_Owner, *_Arguments], _Value]:
    """Keeps a function's results in the memo of its first argument, by its other arguments."""
    return _recalled(function, function)


def stored(
    function: Callable[[_Owner, *_Arguments], _Value],
) -> Callable[[_Owner, *_Arguments], _Value]:
    """Remembers a function whose arguments and value are plain data, which a cache may keep."""
    return _recalled(function, _full_name(function))


def _full_name(function: Callable[..., object]) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def _recalled(
    function: Callable[[_Owner, *_Arguments], _Value], name: Hashable
) -> Callable[[_Owner, *_Arguments], _Value]:
    @wraps(function)
    def recall(owner: _Owner, *arguments: *_Arguments) -> _Value:
        return owner.memo.get((name, arguments), function, owner, *arguments)

    return recall
