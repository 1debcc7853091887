"""The one way to files, so that the disk, unsaved text and a git ref feed the same analysis.

Paths are absolute.
"""

import os
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Protocol

from promptsize.base import git
from promptsize.base.errors import Unreadable
from promptsize.base.guards import TEXT_BYTES, require_size

_NEVER_WALKED = {".git", ".hg", ".venv", "node_modules", "site-packages", "__pycache__"}


class Files(Protocol):
    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        """Raises `Unreadable`."""

    def is_file(self, path: Path) -> bool: ...

    def is_folder(self, path: Path) -> bool: ...

    def is_link(self, path: Path) -> bool: ...

    def resolve(self, path: Path) -> Path:
        """The path with its symlinks followed."""

    def below(self, folder: Path) -> list[str]:
        """The files below a folder, less what git ignores: sorted, relative, with slashes."""


class Disk:
    """Lists each folder once, so a long-lived user makes a new one when files come or go."""

    def __init__(self, *, untracked: bool = True) -> None:
        self._untracked = untracked
        self._listings: dict[Path, list[str]] = {}

    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        try:
            status = os.stat(path)
            # Opening a pipe or a device could wait for ever.
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("This is not a regular file.")
            require_size(status.st_size, limit)
            with open(path, "rb", buffering=0) as file:
                return file.readall()
        except OSError as error:
            raise Unreadable(f"The file can't be read: {error.strerror}.") from None

    def is_file(self, path: Path) -> bool:
        return os.path.isfile(path)

    def is_folder(self, path: Path) -> bool:
        return os.path.isdir(path)

    def is_link(self, path: Path) -> bool:
        return os.path.islink(path)

    def resolve(self, path: Path) -> Path:
        return Path(os.path.realpath(path))

    def below(self, folder: Path) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def _list(self, folder: Path) -> list[str]:
        # git lists a link to a folder, not what is in it.
        if (real := self.resolve(folder)) != folder:
            return self.below(real)
        top = git.top_level(folder)
        if top is None:
            return sorted(self._walk(folder))
        if top == folder:
            return git.list_files(top, untracked=self._untracked)
        prefix = f"{folder.relative_to(top).as_posix()}/"
        return [name.removeprefix(prefix) for name in self.below(top) if name.startswith(prefix)]

    def _walk(self, folder: Path) -> Iterator[str]:
        for parent, folders, names in os.walk(folder):
            here = Path(parent)
            folders[:] = set(folders) - _NEVER_WALKED
            if git.is_top_level(here):
                folders[:], names = [], self.below(here)
            prefix = "" if here == folder else f"{here.relative_to(folder).as_posix()}/"
            yield from (prefix + name for name in names)


class Overlay:
    """Other files, with some contents replaced: unsaved text, or an edit being tried out."""

    def __init__(self, base: Files, contents: Mapping[Path, bytes]) -> None:
        self.base = base
        self._contents = contents

    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        data = self._contents.get(path)
        if data is None and self.base.is_link(path):
            data = self._contents.get(self.resolve(path))
        if data is None:
            return self.base.read(path, limit)
        require_size(len(data), limit)
        return data

    def is_file(self, path: Path) -> bool:
        return path in self._contents or self.base.is_file(path)

    def is_folder(self, path: Path) -> bool:
        return self.base.is_folder(path)

    def is_link(self, path: Path) -> bool:
        return self.base.is_link(path)

    def resolve(self, path: Path) -> Path:
        return self.base.resolve(path)

    def below(self, folder: Path) -> list[str]:
        unsaved = [
            path.relative_to(folder).as_posix()
            for path in self._contents
            if folder in path.parents and not self.base.is_file(path)
        ]
        saved = self.base.below(folder)
        return sorted({*saved, *unsaved}) if unsaved else saved


def is_inside(files: Files, path: Path, root: Path) -> bool:
    return files.resolve(path).is_relative_to(files.resolve(root))


def require_inside(files: Files, path: Path, root: Path) -> None:
    if not is_inside(files, path, root):
        raise Unreadable("The file lies outside the project's root, so it is not read.")


def folders_down_to(folder: Path, root: Path) -> list[Path]:
    return [*(each for each in reversed(folder.parents) if each.is_relative_to(root)), folder]
