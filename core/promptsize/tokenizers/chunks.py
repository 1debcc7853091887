"""Long texts are counted in chunks, which are remembered, so an edit recounts only its own."""

import re
from collections.abc import Sequence
from itertools import pairwise

from promptsize.tokenizers.engine import Engine, Ruler

# No token crosses the end of one of these: a paragraph, a line, a clause. The slash is excepted
# because o200k_base lets punctuation run on through newlines and slashes.
CUTS = (r"\n\n(?=[^\s/])", r"\n(?=[^\s/]|[ \t]+\S)", r"[.,;:!?](?= )")
LONGEST_CHUNK = 8192
_SPARE_ROOM = 1_000_000


def split(text: str, cuts: Sequence[str]) -> list[str]:
    """Cuts depend on the text around them and not on their offset, so an edit moves no other."""
    if len(text) <= LONGEST_CHUNK or not cuts:
        return [text]
    ends = [0, *map(re.Match.end, re.finditer(cuts[0], text)), len(text)]
    chunks = [text[start:end] for start, end in pairwise(ends)]
    if max(map(len, chunks)) <= LONGEST_CHUNK:
        return chunks
    finer = cuts[1:]
    return [piece for chunk in chunks for piece in split(chunk, finer)]


class ChunkCache:
    """An engine's answers, in memory that is bounded by the largest batch it has been asked for."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._weights: dict[str, int] = {}
        self._rulers: dict[str, Ruler] = {}
        self._size = 0
        self._largest_batch = 0

    def split(self, text: str) -> list[str]:
        text = self.engine.trimmed(text)
        return split(text, CUTS if self.engine.additive else ()) if text else []

    def weights(self, chunks: Sequence[str]) -> list[int]:
        known = self._weights
        if missing := list(dict.fromkeys(chunk for chunk in chunks if chunk not in known)):
            known.update(zip(missing, self.engine.weigh(missing), strict=True))
            self._size += _size_of(missing)
            self._trim_to(chunks, known)
        return list(map(known.__getitem__, chunks))

    def ruler(self, chunk: str) -> Ruler:
        rulers = self._rulers
        if chunk not in rulers:
            rulers[chunk] = self.engine.ruler(chunk)
        return rulers[chunk]

    def _trim_to(self, chunks: Sequence[str], known: dict[str, int]) -> None:
        """Replaces the tables instead of emptying them, as another thread may be reading."""
        size = _size_of(chunks)
        self._largest_batch = max(self._largest_batch, size)
        if self._size > _SPARE_ROOM + 2 * self._largest_batch:
            rulers = self._rulers
            self._weights = {chunk: known[chunk] for chunk in chunks}
            self._rulers = {chunk: rulers[chunk] for chunk in chunks if chunk in rulers}
            self._size = size


def _size_of(chunks: Sequence[str]) -> int:
    """Roughly the bytes that remembering them takes."""
    return sum(map(len, chunks)) + 100 * len(chunks)
