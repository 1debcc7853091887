"""The user's cache folder. Each file in it is a row of records, each with a checksum.

A torn record fails its checksum, so writing needs neither a lock nor a temporary file.
"""

import os
import sys
from contextlib import suppress

_DIGEST_BYTES = 16
_LENGTH_BYTES = 4
_MOST_FILES = 200
_ENDING = ".promptsize-cache"


class CacheFile:
    def __init__(self, name: str) -> None:
        self._path = os.path.join(_folder(), name + _ENDING)

    def records(self) -> list[memoryview]:
        """Reads the records. A file that is missing or damaged anywhere has none."""
        try:
            with open(self._path, "rb") as file:
                rest = memoryview(file.read())
        except OSError:
            return []
        found = []
        while rest:
            checksum, rest = rest[:_DIGEST_BYTES], rest[_DIGEST_BYTES:]
            length, rest = int.from_bytes(rest[:_LENGTH_BYTES]), rest[_LENGTH_BYTES:]
            record, rest = rest[:length], rest[length:]
            if checksum != digest(record):
                return []
            found.append(record)
        return found

    def append(self, record: bytes) -> None:
        self._write(record, "ab")

    def replace(self, record: bytes) -> None:
        self._write(record, "wb")

    def _write(self, record: bytes, mode: str) -> None:
        with suppress(OSError):
            if not os.path.exists(self._path):
                _make_room(os.path.dirname(self._path))
            with open(self._path, mode, opener=_for_owner_only) as file:
                file.write(digest(record) + len(record).to_bytes(_LENGTH_BYTES) + record)


def digest(data: bytes | memoryview) -> bytes:
    import hashlib

    return hashlib.sha256(data).digest()[:_DIGEST_BYTES]


def _for_owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _make_room(folder: str) -> None:
    """Removes the files that were written longest ago, so that one more fits."""
    os.makedirs(folder, exist_ok=True)
    with os.scandir(folder) as entries:
        # The user may have named a folder that holds other things.
        own = [each.path for each in entries if each.name.endswith(_ENDING)]
    if len(own) >= _MOST_FILES:
        for path in sorted(own, key=os.path.getmtime, reverse=True)[_MOST_FILES - 1 :]:
            os.remove(path)


def _folder() -> str:
    # Importing platformdirs would take longer than the count that the cache saves.
    variable, fallback = {
        "win32": ("LOCALAPPDATA", "~/AppData/Local"),
        "darwin": ("XDG_CACHE_HOME", "~/Library/Caches"),
    }.get(sys.platform, ("XDG_CACHE_HOME", "~/.cache"))
    caches = os.environ.get(variable) or os.path.expanduser(fallback)
    return os.environ.get("PROMPTSIZE_CACHE_DIR") or os.path.join(caches, "promptsize")
