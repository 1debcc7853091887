"""The disk, able to say which of the paths that were looked at have changed since.

Editors watch only their own folders, if anything, and a budget file may lie above those.
"""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from promptsize.base.dependencies import FileChange
from promptsize.base.disk import Disk
from promptsize.base.files import StrPath
from promptsize.base.guards import TEXT_BYTES
from promptsize.base.progress import checkpoint


class _Stamp(NamedTuple):
    inode: int | None = None
    modified: int = 0
    size: int = 0


class WatchedDisk(Disk):
    """`changes` and `arrivals` may run in another thread than the one that reads."""

    def __init__(self) -> None:
        super().__init__()
        self._stamps: dict[str, _Stamp] = {}
        self._last_seen: dict[tuple[Path, bool], list[str]] = {}
        """Each listing as of the last look. Results rest on it after the disk has forgotten it."""

    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        self._watch(str(path))
        return super().read(path, limit)

    def is_file(self, path: StrPath) -> bool:
        self._watch(str(path))
        return super().is_file(path)

    def is_folder(self, path: StrPath) -> bool:
        self._watch(str(path))
        return super().is_folder(path)

    def below(self, folder: Path, *, ignored: bool = False) -> list[str]:
        names = super().below(folder, ignored=ignored)
        self._last_seen.setdefault((folder, ignored), names)
        return names

    def changes(self) -> Iterator[FileChange]:
        """Yields the changes since the last call, so that each is told once."""
        for path, old in self._stamps.copy().items():
            checkpoint()
            if (new := _stamp(path)) != old:
                self._stamps[path] = new
                is_same_file = new.inode == old.inode and new.modified and old.modified
                yield FileChange(Path(path), "content" if is_same_file else "tree")

    def arrivals(self) -> Iterator[FileChange]:
        """Lists the folders again, which is slow, to find the files that have come or gone."""
        fresh = Disk()
        for (folder, ignored), seen in self._last_seen.copy().items():
            checkpoint()
            if not fresh.is_folder(folder):
                continue
            now = self._last_seen[folder, ignored] = fresh.below(folder, ignored=ignored)
            in_use = self._listings.get((folder, ignored), seen)
            if not now == seen == in_use:
                for name in (set(now) ^ set(seen)) | (set(now) ^ set(in_use)):
                    yield FileChange(folder / name, "entry")

    def note_rewritten(self, path: Path) -> None:
        """Takes in that a file has other content, so that `changes` needn't tell.

        Many editors save by putting a new file in its place, which would pass for a new path.
        """
        old, new = self._stamps.get(str(path)), _stamp(str(path))
        may_lead_elsewhere = self.is_link(path) or os.path.islink(path)
        if old and old.modified and new.modified and not may_lead_elsewhere:
            self._stamps[str(path)] = new

    def _watch(self, path: str) -> None:
        if path not in self._stamps:
            self._stamps[path] = _stamp(path)


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return _Stamp()
    if stat.S_ISDIR(status.st_mode):
        return _Stamp(status.st_ino)
    return _Stamp(status.st_ino, status.st_mtime_ns, status.st_size)
