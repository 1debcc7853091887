"""The disk, able to say which of the paths that were looked at have changed since.

Editors watch only their own folders, if anything, and a budget file may lie above those.
"""

import os
import stat
from pathlib import Path
from typing import NamedTuple

from promptsize.base.dependencies import FileChange
from promptsize.base.disk import Disk
from promptsize.base.files import StrPath
from promptsize.base.guards import TEXT_BYTES


class _Stamp(NamedTuple):
    inode: int | None = None
    modified: int = 0
    size: int = 0


class WatchedDisk(Disk):
    def __init__(self) -> None:
        super().__init__()
        self._stamps: dict[Path, _Stamp] = {}

    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        return super().read(self._watched(path), limit)

    def is_file(self, path: StrPath) -> bool:
        return super().is_file(self._watched(Path(path)))

    def is_folder(self, path: StrPath) -> bool:
        return super().is_folder(self._watched(Path(path)))

    def changes(self) -> list[FileChange]:
        """Lists the changes since the last call, so that each is told once."""
        changes = []
        for path, old in self._stamps.items():
            if (new := _stamp(path)) != old:
                self._stamps[path] = new
                is_same_file = new.inode == old.inode and new.modified and old.modified
                changes.append(FileChange(path, "content" if is_same_file else "tree"))
        return changes

    def arrivals(self) -> list[FileChange]:
        """Lists the folders again, which is slow, to find the files that have come or gone."""
        fresh = Disk()
        return [
            FileChange(folder / name, "entry")
            for (folder, ignored), names in self._listings.items()
            if fresh.is_folder(folder)
            for name in set(fresh.below(folder, ignored=ignored)).symmetric_difference(names)
        ]

    def _watched(self, path: Path) -> Path:
        if path not in self._stamps:
            self._stamps[path] = _stamp(path)
        return path


def _stamp(path: Path) -> _Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return _Stamp()
    if stat.S_ISDIR(status.st_mode):
        return _Stamp(status.st_ino)
    return _Stamp(status.st_ino, status.st_mtime_ns, status.st_size)
