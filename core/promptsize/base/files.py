"""The one way to files, so that the disk, unsaved text and a git ref feed the same analysis.

Paths are absolute.
"""

import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import BinaryIO, Protocol

from promptsize.base.errors import Unreadable
from promptsize.base.guards import TEXT_BYTES, require_size

StrPath = str | os.PathLike[str]
_MOST_LINKS_FOLLOWED = 40


class Files(Protocol):
    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        """Returns a file's bytes, or raises `Unreadable`."""

    def is_file(self, path: StrPath) -> bool: ...

    def is_folder(self, path: StrPath) -> bool: ...

    def is_link(self, path: StrPath) -> bool: ...

    def resolve(self, path: Path) -> Path:
        """Returns the path with its symlinks followed."""

    def link_target(self, path: Path) -> str:
        """Returns what a symlink holds, which may name another."""

    def below(self, folder: Path, *, ignored: bool = False) -> list[str]:
        """Lists the files below a folder: sorted, relative, with slashes.

        With `ignored`, those that git ignores or doesn't track are among them. A name that ends in
        a slash is a folder that wasn't entered: a link, a submodule, or one that can't be listed.
        """

    def forget_listings(self) -> None:
        """Drops what is remembered about which files exist, since some may have come or gone."""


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

    def is_file(self, path: StrPath) -> bool:
        return Path(path) in self._contents or self.base.is_file(path)

    def is_folder(self, path: StrPath) -> bool:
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


class Without(Overlay):
    """A wrapper around `Files` in which some files can't be found."""

    def __init__(self, base: Files, paths: Collection[Path]) -> None:
        super().__init__(base, {})
        self._hidden = paths

    def is_file(self, path: StrPath) -> bool:
        return Path(path) not in self._hidden and self.base.is_file(path)

    def is_link(self, path: StrPath) -> bool:
        return Path(path) not in self._hidden and self.base.is_link(path)


def absolute(path: StrPath) -> Path:
    """Makes a path absolute. It follows no symlink, since a link's own name decides what it is."""
    return Path(os.path.abspath(path))


def path_order(path: Path) -> tuple[str, ...]:
    """Sorts paths alike on every system. Windows would compare them without regard to case."""
    return path.parts


def folder_name(path: Path) -> str:
    """Returns the path's folder as a string, far quicker to make and to hash than `parent`."""
    return str(path).rpartition(os.sep)[0]


def folder_path(name: str) -> Path:
    """Turns a `folder_name` into a path. That of the file system's root has lost its slash."""
    return Path(f"{name}/")


def open_stream(path: Path) -> BinaryIO:
    """Opens a file that the user named and that may be a pipe, or too large to hold at once."""
    return open(path, "rb")


def is_present(files: Files, path: Path) -> bool:
    """Tells whether a listed path is a file or a broken link. git also lists deleted files."""
    return files.is_file(path) or (files.is_link(path) and not files.is_folder(path))


def exists(path: Path) -> bool:
    """Tells whether anything is there, even a pipe or a device."""
    return os.path.exists(path)


def is_inside(files: Files, path: Path, root: Path) -> bool:
    return files.resolve(path).is_relative_to(files.resolve(root))


def require_inside(files: Files, path: Path, root: Path) -> None:
    if is_inside(files, path, root):
        return
    if files.is_link(path) and files.is_folder(path):
        raise Unreadable(
            "This folder lies outside the project's root, so its prompts go unchecked. "
            "Name it on the command line, or add it to exclude."
        )
    raise Unreadable("The file lies outside the project's root, so it is not read.")


def folders_down_to(folder: Path, root: Path) -> list[Path]:
    depth = len(folder.parts) - len(root.parts)
    is_below = depth > 0 and folder.parents[depth - 1] == root
    return [*reversed(folder.parents[:depth]), folder] if is_below else [folder]


def way_down(folder: Path, above: Path) -> str:
    """Spells the steps from `above` down to a folder, each with a slash after it."""
    return "/".join((*folder.parts[len(above.parts) :], ""))


def follow_links(path: Path, target_of: Callable[[Path], str | None]) -> Path:
    """Resolves a path as the system would, for links that the system doesn't know of."""
    done, waiting, followed = Path(path.anchor), list(path.parts[:0:-1]), 0
    while waiting:
        step = waiting.pop()
        done = done.parent if step == ".." else done / step
        if followed < _MOST_LINKS_FOLLOWED and (target := target_of(done)) is not None:
            waiting += Path(target).parts[::-1]
            done, followed = done.parent, followed + 1
    return done
