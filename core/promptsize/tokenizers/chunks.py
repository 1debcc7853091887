"""Long texts are counted in chunks, which are remembered, so an edit recounts only its own."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, filterfalse, pairwise

from promptsize.base.text.incremental import Change, Incremental
from promptsize.tokenizers.engine import Engine, Ruler

# No token crosses the end of one of these: a paragraph, a line, a clause. The slash is excepted
# because o200k_base lets punctuation run on through newlines and slashes.
_CUTS = (r"\n\n(?=[^\s/])", r"\n(?=[^\s/]|[ \t]+\S)", r"[.,;:!?](?= )")
LONGEST_CHUNK = 8192
_SPARE_ROOM = 1_000_000


def split(text: str, cuts: Sequence[str] = _CUTS) -> list[str]:
    """Cuts a text into chunks.

    Cuts depend on the text around them and not on their offset, so an edit moves no other.
    """
    ends = [0, *map(re.Match.end, re.finditer(cuts[0], text)), len(text)]
    chunks = []
    for start, end in pairwise(ends):
        if end - start > LONGEST_CHUNK and len(cuts) > 1:
            chunks += split(text[start:end], cuts[1:])
        else:
            chunks.append(text[start:end])
    return chunks


def _split_again(old: list[str], change: Change) -> list[str]:
    """Keeps the old chunks at both ends, which spares finding, copying and hashing them again."""
    ends = list(accumulate(map(len, old)))
    # A cut depends on the chunks on both sides of it, so one unchanged chunk goes at each end.
    first = max(bisect_right(ends, change.start) - 1, 0)
    last = min(bisect_left(ends, change.old_end) + 1, len(ends) - 1)
    middle = change.new[ends[first] - len(old[first]) : ends[last] + change.growth]
    return [*old[:first], *split(middle), *old[last + 1 :]]


CHUNKS = Incremental(split, _split_again)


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
        if len(text) <= LONGEST_CHUNK or not self.engine.additive:
            return [text] if text else []
        return CHUNKS.of(text)

    def weights(self, chunks: Sequence[str]) -> list[int]:
        known = self._weights
        if missing := list(dict.fromkeys(filterfalse(known.__contains__, chunks))):
            known.update(zip(missing, self.engine.weigh(missing), strict=True))
            self._size += _size_of(missing)
            self._trim_to(chunks, known)
        return list(map(known.__getitem__, chunks))

    def weight(self, chunk: str) -> int:
        return self._weights.get(chunk) or self.weights([chunk])[0]

    def ruler(self, chunk: str) -> Ruler:
        rulers = self._rulers
        if chunk not in rulers:
            rulers[chunk] = self.engine.ruler(chunk)
        return rulers[chunk]

    def _trim_to(self, chunks: Sequence[str], known: dict[str, int]) -> None:
        """Replaces the tables instead of emptying them, as another thread may be reading."""
        if self._size <= _SPARE_ROOM + 2 * self._largest_batch:
            return
        size = _size_of(chunks)
        self._largest_batch = max(self._largest_batch, size)
        if self._size > _SPARE_ROOM + 2 * self._largest_batch:
            rulers = self._rulers
            self._weights = {chunk: known[chunk] for chunk in chunks}
            self._rulers = {chunk: rulers[chunk] for chunk in chunks if chunk in rulers}
            self._size = size


def _size_of(chunks: Sequence[str]) -> int:
    """Estimates the bytes that remembering the chunks takes."""
    return sum(map(len, chunks)) + 100 * len(chunks)
