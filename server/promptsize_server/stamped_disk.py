"""The disk, able to say which of the files that were looked at have changed since.

Editors watch only their own folders, if anything, and a budget file may lie above those.
"""

import os
from pathlib import Path

from promptsize.base.files import Disk
from promptsize.base.guards import TEXT_BYTES

Stamp = tuple[int, int] | None


class StampedDisk(Disk):
    def __init__(self) -> None:
        super().__init__()
        self._stamps: dict[Path, Stamp] = {}

    def read(self, path: Path, limit: int = TEXT_BYTES) -> bytes:
        self._note(path)
        return super().read(path, limit)

    def is_file(self, path: Path) -> bool:
        self._note(path)
        return super().is_file(path)

    def has_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def _note(self, path: Path) -> None:
        if path not in self._stamps:
            self._stamps[path] = _stamp(path)


def _stamp(path: Path) -> Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
