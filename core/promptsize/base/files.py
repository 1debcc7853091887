"""The one way to files, so that the disk, unsaved text and a git ref feed the same analysis.

Paths are absolute.
"""

import os
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO, Protocol

from promptsize.base import git
from promptsize.base.errors import Unreadable
from promptsize.base.guards import TEXT_BYTES, require_size

StrPath = str | os.PathLike[str]
_NEVER_WALKED = {".git", ".hg", ".venv", "node_modules", "site-packages", "__pycache__"}


class Files(Protocol):
    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        """Returns a file's bytes, or raises `Unreadable`."""

    def is_file(self, path: Path) -> bool: ...

    def is_folder(self, path: Path) -> bool: ...

    def is_link(self, path: StrPath) -> bool: ...

    def resolve(self, path: Path) -> Path:
        """Returns the path with its symlinks followed."""

    def link_target(self, path: Path) -> str:
        """Returns what a symlink holds, which may name another."""

    def below(self, folder: Path, *, ignored: bool = False) -> list[str]:
        """Lists the files below a folder: sorted, relative, with slashes.

        With `ignored`, those that git ignores or doesn't track are among them.
        """

    def forget_listings(self) -> None:
        """Drops what is remembered about which files exist, since some may have come or gone."""


class Disk:
    """Lists each folder and probes each path once, until it is told to forget."""

    def __init__(self, *, untracked: bool = True) -> None:
        self._untracked = untracked
        self._listings: dict[tuple[Path, bool], list[str]] = {}
        self._modes: dict[str, int] = {}
        self._real_paths: dict[str, Path] = {}

    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        name = str(path)
        try:
            # Opening a pipe or a device could wait for ever.
            if not (stat.S_ISREG(self._mode(name)) or stat.S_ISREG(os.stat(name).st_mode)):
                raise Unreadable("This is not a regular file.")
            with open(name, "rb", buffering=0) as file:
                require_size(os.fstat(file.fileno()).st_size, limit)
                return file.readall()
        except OSError as error:
            raise Unreadable(f"The file can't be read: {error.strerror}.") from None

    def is_file(self, path: Path) -> bool:
        mode = self._mode(str(path))
        return stat.S_ISREG(mode) or (stat.S_ISLNK(mode) and os.path.isfile(path))

    def is_folder(self, path: Path) -> bool:
        return os.path.isdir(path)

    def is_link(self, path: StrPath) -> bool:
        return stat.S_ISLNK(self._mode(str(path)))

    def resolve(self, path: Path) -> Path:
        name = str(path)
        if stat.S_ISREG(self._mode(name)):
            return self.resolve(path.parent) / path.name
        if name not in self._real_paths:
            self._real_paths[name] = Path(os.path.realpath(name))
        return self._real_paths[name]

    def link_target(self, path: Path) -> str:
        return os.readlink(path)

    def below(self, folder: Path, *, ignored: bool = False) -> list[str]:
        if (folder, ignored) not in self._listings:
            self._listings[folder, ignored] = self._list(folder, ignored)
        return self._listings[folder, ignored]

    def forget_listings(self) -> None:
        self._listings.clear()
        self._modes.clear()
        self._real_paths.clear()

    def _mode(self, path: str) -> int:
        mode = self._modes.get(path)
        if mode is None:
            try:
                mode = os.lstat(path).st_mode
            except (OSError, ValueError):
                mode = 0
            self._modes[path] = mode
        return mode

    def _list(self, folder: Path, ignored: bool) -> list[str]:
        # git lists a link to a folder, not what is in it.
        if (real := self.resolve(folder)) != folder:
            return self.below(real, ignored=ignored)
        top = git.top_level(folder)
        if top is None:
            return sorted(self._walk(folder, ignored))
        if top == folder and ignored:
            return git.list_all_files(top, _NEVER_WALKED)
        if top == folder:
            return git.list_files(top, untracked=self._untracked)
        prefix = f"{folder.relative_to(top).as_posix()}/"
        names = self.below(top, ignored=ignored)
        return [name.removeprefix(prefix) for name in names if name.startswith(prefix)]

    def _walk(self, folder: Path, ignored: bool) -> Iterator[str]:
        for parent, folders, names in os.walk(folder):
            here = Path(parent)
            folders[:] = set(folders) - _NEVER_WALKED
            if git.is_top_level(here):
                folders[:], names = [], self.below(here, ignored=ignored)
            prefix = "" if here == folder else f"{here.relative_to(folder).as_posix()}/"
            yield from (prefix + name for name in names)


class Overlay:
    """A wrapper around `Files` that replaces some contents: unsaved text, or a trial edit."""

    def __init__(self, base: Files, contents: Mapping[Path, bytes]) -> None:
        self.base = base
        self._contents = contents

    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        data = self._contents.get(path)
        if data is None:
            data = self._contents.get(self.resolve(path))
        if data is None:
            return self.base.read(path, limit)
        require_size(len(data), limit)
        return data

    def is_file(self, path: Path) -> bool:
        return path in self._contents or self.base.is_file(path)

    def is_folder(self, path: Path) -> bool:
        return self.base.is_folder(path)

    def is_link(self, path: StrPath) -> bool:
        return self.base.is_link(path)

    def resolve(self, path: Path) -> Path:
        return self.base.resolve(path)

    def link_target(self, path: Path) -> str:
        return self.base.link_target(path)

    def forget_listings(self) -> None:
        self.base.forget_listings()

    def below(self, folder: Path, *, ignored: bool = False) -> list[str]:
        unsaved = [
            path.relative_to(folder).as_posix()
            for path in self._contents
            if folder in path.parents and not self.base.is_file(path)
        ]
        saved = self.base.below(folder, ignored=ignored)
        return sorted({*saved, *unsaved}) if unsaved else saved


def absolute(path: StrPath) -> Path:
    """Makes a path absolute. It follows no symlink, since a link's own name decides what it is."""
    return Path(os.path.abspath(path))


def folder_name(path: Path) -> str:
    """Returns the path's folder as a string, far quicker to make and to hash than `parent`."""
    return str(path).rpartition(os.sep)[0]


def open_stream(path: Path) -> BinaryIO:
    """Opens a file that the user named and that may be a pipe, or too large to hold at once."""
    return open(path, "rb")


def is_present(files: Files, path: Path) -> bool:
    """Tells whether a listed path is a file or a broken link.

    git also lists submodules, links to folders and deleted files.
    """
    return files.is_file(path) or (files.is_link(path) and not files.is_folder(path))


def exists(path: Path) -> bool:
    """Tells whether anything is there, even a pipe or a device."""
    return os.path.exists(path)


def is_inside(files: Files, path: Path, root: Path) -> bool:
    return files.resolve(path).is_relative_to(files.resolve(root))


def require_inside(files: Files, path: Path, root: Path) -> None:
    if not is_inside(files, path, root):
        raise Unreadable("The file lies outside the project's root, so it is not read.")


def folders_down_to(folder: Path, root: Path) -> list[Path]:
    depth = len(folder.parts) - len(root.parts)
    is_below = depth > 0 and folder.parents[depth - 1] == root
    return [*reversed(folder.parents[:depth]), folder] if is_below else [folder]
