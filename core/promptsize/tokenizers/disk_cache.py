"""Counts that outlive a run, for the texts that a run has to read all the same.

Entries are spread over sixteen files, so that counting one prompt reads little. Each file is
written whole, so of two runs at once the later one wins.
"""

import marshal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from promptsize.base.cache.folder import CacheFile, digest
from promptsize.base.version import VERSION

# The tokens before each character offset that has been asked about. The text's length is one such.
Counts = dict[int, int]
COUNTS_PER_FILE = 16_000


class _File:
    """Counts by digest, with the least recently used first."""

    def __init__(self, number: int) -> None:
        self._file = CacheFile(f"counts-{number:x}")
        self._entries: dict[bytes, Counts] = {}
        with suppress(ValueError, EOFError):
            for record in self._file.records():
                self._entries = marshal.loads(record)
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
        self._file.replace(marshal.dumps(self._entries))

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
    key = digest(f"{VERSION} {tokenizer}\0{text}".encode(errors="surrogatepass"))
    number = key[0] % 16
    if number not in _open_files:
        _open_files[number] = _File(number)
    return _open_files[number].use(key)
