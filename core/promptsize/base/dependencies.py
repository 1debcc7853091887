"""What a result depends on, and whether a change to the files touches that."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from promptsize.base import git
from promptsize.base.files import Files, StrPath
from promptsize.base.guards import TEXT_BYTES, require_content
from promptsize.base.listing import Lister
from promptsize.base.patterns import NameIndex, Patterns, composed

Reach = Literal["content", "entry", "tree"]


class Dependency(NamedTuple):
    """One question that was put to the files."""

    kind: Literal["content", "presence", "route", "role", "ignoring", "listing", "full listing"]
    """A path's route is where it leads. To ask for a file's role is to read it only to see whether
    it is a budget file. A full listing has the files that git ignores too."""
    path: str
    patterns: tuple[str, ...] = ()
    """The only names in a listing that mattered. With none, all did."""


class FileChange(NamedTuple):
    path: Path
    reach: Reach = "tree"
    """How much may have changed: only what a file holds; also whether the path is there and where
    it leads; or also which files lie below it."""


class RecordingFiles:
    """A wrapper around `Files` that notes every read, probe and listing."""

    def __init__(self, base: Files) -> None:
        self.base = base
        self.noted: set[Dependency] = set()
        self.guard: Callable[[RecordingFiles, Path], None] | None = None
        """It is asked before each read, and raises `Unreadable` for a file that must stay shut."""
        self.witness: Callable[[Path, int, bytes | None], None] | None = None
        """It is shown each read: the path, the limit, and the bytes unless it failed."""
        self._indexes: dict[Path, tuple[NameIndex, set[Dependency]]] = {}

    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        if self.guard:
            self.guard(self, path)
        self.noted.add(Dependency("content", str(path)))
        data = None
        try:
            data = self.base.read(path, limit)
        finally:
            if self.witness:
                self.witness(path, limit, data)
        require_content(data)
        return data

    def read_unrecorded(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        if self.guard:
            self.guard(RecordingFiles(self.base), path)
        return self.base.read(path, limit)

    def is_file(self, path: StrPath) -> bool:
        self.noted.add(Dependency("presence", str(path)))
        return self.base.is_file(path)

    def is_folder(self, path: StrPath) -> bool:
        self.noted.add(Dependency("presence", str(path)))
        return self.base.is_folder(path)

    def is_link(self, path: StrPath) -> bool:
        self.noted.add(Dependency("presence", str(path)))
        return self.base.is_link(path)

    def resolve(self, path: Path) -> Path:
        self.noted.add(Dependency("route", str(path)))
        return self.base.resolve(path)

    def link_target(self, path: Path) -> str:
        self.noted.add(Dependency("route", str(path)))
        return self.base.link_target(path)

    def is_top_level(self, folder: Path) -> bool:
        """Tells whether a folder is the top of a repository."""
        self.noted.add(Dependency("presence", str(folder)))
        return git.is_top_level(folder)

    def is_ignored(self, path: Path) -> bool:
        self.noted.add(Dependency("ignoring", str(path)))
        return git.ignores(path)

    def below(self, folder: Path, *, ignored: bool = False) -> list[str]:
        self.noted.add(Dependency("full listing" if ignored else "listing", str(folder)))
        return self.base.below(folder, ignored=ignored)

    def matching(self, folder: Path, pattern: Patterns, root: Path) -> Iterable[str]:
        """Lists the files below a folder that match a line. Others come and go without effect."""
        self.noted.add(Dependency("listing", str(folder), tuple(pattern.lines)))
        if folder not in self._indexes:
            inner = RecordingFiles(self.base)
            names = Lister(inner, root).completed(folder, self.base.below(folder))
            self._indexes[folder] = NameIndex(names), inner.noted
        index, behind_links = self._indexes[folder]
        self.noted |= behind_links
        return index.matching(pattern)

    def named(self, folder: Path, names: tuple[str, ...]) -> list[str]:
        """Lists the files below a folder that have one of these names, at any depth."""
        self.noted.add(Dependency("listing", str(folder), names))
        likely = (each for each in self.base.below(folder) if each.endswith(names))
        return [each for each in likely if each.rpartition("/")[2] in names]

    def present_in(self, folder: str, names: Sequence[str]) -> list[str]:
        """Lists those of some names that a folder has, as a first step to finding their roles."""
        base, present = self.base, []
        for name in names:
            path = os.path.join(folder, name)
            self.noted.add(Dependency("role", path))
            if base.is_file(path) or base.is_link(path):
                present.append(name)
        return present

    def note_as_role(self, path: Path) -> None:
        """Says that all that was just asked about a file was to find its role."""
        self.noted -= {Dependency("content", str(path)), Dependency("presence", str(path))}
        self.noted.add(Dependency("role", str(path)))

    def forget_listings(self) -> None:
        self.base.forget_listings()
        self._indexes.clear()


class Routes:
    """The folders and links that each path passes through. A change to any may change the path."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._routes: dict[str, tuple[str, ...]] = {}
        self._real_folders: dict[str, str] = {}

    def of(self, path: str) -> tuple[str, ...]:
        route = self._routes.get(path)
        if route is None:
            # Stands in while the route is followed, which ends a loop of links.
            self._routes[path] = (_folded(path),)
            route = self._routes[path] = (_folded(path), *self._beyond(path))
        return route

    def real_folder(self, folder: str) -> str:
        if folder not in self._real_folders:
            self._real_folders[folder] = str(self._files.resolve(Path(folder)))
        return self._real_folders[folder]

    def _beyond(self, path: str) -> Iterable[str]:
        folder, name = os.path.split(path)
        if not name:
            return ()
        real_folder = self.real_folder(folder)
        if real_folder != folder:
            onward = os.path.join(real_folder, name)
        elif name == "..":
            onward = os.path.dirname(folder)
        elif self._files.is_link(path):
            onward = str(Path(folder, self._files.link_target(Path(path))))
        else:
            return self.of(folder)
        return {*self.of(folder), *self.of(onward)}


class Invalidation:
    """Tells which dependencies some changes touch, going by the files as they are afterwards."""

    def __init__(self, changes: Sequence[FileChange], routes: Routes) -> None:
        self._routes = routes
        self._changed: set[str] = set()
        self._entries: set[str] = set()
        self._arrivals: dict[str, bool] = {}
        """The paths that came or went, as they are spelt, each with whether files lie below it."""
        for path, reach in changes:
            spellings = str(path), os.path.join(routes.real_folder(str(path.parent)), path.name)
            self._changed.update(map(_folded, spellings))
            if reach != "content":
                self._entries.update(map(_folded, spellings))
                for each in spellings:
                    self._arrivals[each] = reach == "tree" or self._arrivals.get(each, False)
        self._gitignore_changed = any(path.name == ".gitignore" for path, _ in changes)

    def touches(self, dependency: Dependency) -> bool:
        kind, path, patterns = dependency
        changed = self._changed if kind in ("content", "role") else self._entries
        if changed and not changed.isdisjoint(self._routes.of(path)):
            return True
        if kind in ("listing", "full listing"):
            return self._gitignore_changed or self._alters_listing(path, patterns)
        return kind == "ignoring" and self._gitignore_changed

    def _alters_listing(self, folder: str, patterns: Sequence[str]) -> bool:
        prefix = os.path.join(self._routes.real_folder(folder), "")
        inside = [path for path in self._arrivals if path.startswith(prefix)]
        if not inside or not patterns or any(self._arrivals[path] for path in inside):
            return bool(inside)
        wanted = Patterns(patterns)
        return any(path.removeprefix(prefix).replace(os.sep, "/") in wanted for path in inside)


def _folded(path: str) -> str:
    """Some disks ignore case. On the others, this only makes a change touch a little more."""
    return path.lower() if path.isascii() else composed(path).casefold()
