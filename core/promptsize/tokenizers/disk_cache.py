"""Counts that outlive a run. Trouble with the cache costs time and never changes a result.

Entries are spread over sixteen files, so that counting one prompt reads little. Each file is
written whole, so of two runs at once the later one wins.
"""

import marshal
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from promptsize.base.version import VERSION

# The tokens before each character offset that has been asked about. The text's length is one such.
Counts = dict[int, int]
COUNTS_PER_FILE = 16_000
_DIGEST_BYTES = 16


class _File:
    """A cache file: a checksum, then counts by digest with the least recently used first."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._entries: dict[bytes, Counts] = {}
        with suppress(OSError, ValueError, EOFError), open(path, "rb") as file:
            checksum, data = file.read(_DIGEST_BYTES), file.read()
            if checksum == _digest(data):
                self._entries = marshal.loads(data)
        self._saved_size = self._size()

    def use(self, key: bytes) -> Counts:
        counts = self._entries[key] = self._entries.pop(key, {})
        return counts

    def save(self) -> None:
        size = self._size()
        if size == self._saved_size:
            return
        for key, counts in list(self._entries.items()):
            if not counts or size > COUNTS_PER_FILE:
                size -= len(self._entries.pop(key))
        data = marshal.dumps(self._entries)
        # A torn file fails its checksum, so this needs neither a lock nor a temporary file.
        with suppress(OSError):
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            with open(self._path, "wb") as file:
                file.write(_digest(data) + data)

    def _size(self) -> int:
        return sum(map(len, self._entries.values()))


_open_files: dict[int, _File] | None = None


@contextmanager
def count_cache() -> Iterator[None]:
    """Reads counts from the user's cache folder while it is open, and saves them at its end."""
    global _open_files
    files: dict[int, _File] = {}
    outer, _open_files = _open_files, files
    try:
        yield
    finally:
        _open_files = outer
        for file in files.values():
            file.save()


def counts_of(text: str, tokenizer: str) -> Counts:
    """Returns a text's known counts. Inside `count_cache`, what the caller adds is saved too."""
    if _open_files is None:
        return {}
    key = _digest(f"{VERSION} {tokenizer}\0{text}".encode(errors="surrogatepass"))
    number = key[0] % 16
    if number not in _open_files:
        _open_files[number] = _File(os.path.join(_folder(), f"counts-{number:x}"))
    return _open_files[number].use(key)


def _digest(data: bytes) -> bytes:
    import hashlib

    return hashlib.sha256(data).digest()[:_DIGEST_BYTES]


def _folder() -> str:
    # Importing platformdirs would take longer than the count that the cache saves.
    variable, fallback = {
        "win32": ("LOCALAPPDATA", "~/AppData/Local"),
        "darwin": ("XDG_CACHE_HOME", "~/Library/Caches"),
    }.get(sys.platform, ("XDG_CACHE_HOME", "~/.cache"))
    caches = os.environ.get(variable) or os.path.expanduser(fallback)
    return os.environ.get("PROMPTSIZE_CACHE_DIR") or os.path.join(caches, "promptsize")
