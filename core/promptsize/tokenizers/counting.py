"""Counts of a text and of any leading part of it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from promptsize.base.lazy import cached_property
from promptsize.tokenizers import disk_cache
from promptsize.tokenizers.chunks import ChunkCache
from promptsize.tokenizers.engine import Engine


class Tokenizer:
    def __init__(self, name: str, exact: bool, engine: Callable[[], Engine]) -> None:
        self.name = name
        self.exact = exact
        self.openai = exact and name in ("o200k_base", "cl100k_base")
        self._engine = engine
        self._last_counts: dict[str, int] = {}

    def __repr__(self) -> str:
        return f"<Tokenizer {self.name}{'' if self.exact else ', inexact'}>"

    @property
    def markers(self) -> Sequence[str]:
        """The special tokens that its file declares, which `count` takes for ordinary text."""
        return self._cache.engine.markers

    @property
    def identity(self) -> str:
        """Words that change whenever its counts might."""
        return f"{self.name} {self._cache.engine.version}"

    def count(self, text: str) -> int:
        return self.tally(text).total

    def tally(self, text: str) -> "Tally":
        return Tally(text, self._cache, disk_cache.counts_of(text, self.identity))

    def prepare(self, texts: Sequence[str]) -> None:
        """Counts in one batch, which is much faster, texts whose counts are about to be needed."""
        self.prepare_tallies(list(map(self.tally, texts)))

    def counter(self, texts: Iterable[str]) -> Callable[[str], int]:
        """Counts some texts in one batch. Returns a `count` that remembers those, and any other.

        It starts from what the last one counted, since a conversation repeats all that it said.
        """
        counts = _Counts(self._last_counts.copy(), self.count)
        new = {text: self.tally(text) for text in texts if text not in counts.earlier}
        self.prepare_tallies(list(new.values()))
        counts.update((text, tally.total) for text, tally in new.items())
        self._last_counts = counts
        return counts.__getitem__

    def prepare_tallies(self, tallies: Sequence["Tally"]) -> None:
        self._cache.weights([chunk for tally in tallies for chunk in tally.uncounted])

    def warm_up(self, tallies: Sequence["Tally"]) -> None:
        """Given the first of many tallies, starts loading in the background what they will need."""
        self._cache.engine.warm_up(sum(len(chunk) for each in tallies for chunk in each.uncounted))

    @cached_property
    def _cache(self) -> ChunkCache:
        return ChunkCache(self._engine())


class _Counts(dict[str, int]):
    def __init__(self, earlier: dict[str, int], count: Callable[[str], int]) -> None:
        self.earlier = earlier
        self._count = count

    def __missing__(self, text: str) -> int:
        tokens = self[text] = self.earlier.get(text) or self._count(text)
        return tokens


class Tally:
    """Where one text's tokens lie. Nothing is counted until it is asked for."""

    def __init__(self, text: str, cache: ChunkCache, known: disk_cache.Counts) -> None:
        self._text = text
        self._cache = cache
        self._known = known
        self._chunks: list[str] | None = None
        self._totals: tuple[list[int], list[int]] | None = None
        """The characters and the weight before each chunk."""

    @property
    def uncounted(self) -> list[str]:
        """The chunks that `total` has yet to weigh."""
        return [] if len(self._text) in self._known else self._split()

    @property
    def total(self) -> int:
        return self.before(len(self._text))

    def before(self, offset: int) -> int:
        """Counts the tokens whose first byte lies before this character offset."""
        offset = min(offset, len(self._text))
        if offset <= 0:
            return 0
        if offset not in self._known:
            self._known[offset] = self._cache.engine.tokens(self._weight_before(offset))
        return self._known[offset]

    def start_of(self, index: int) -> int:
        """Returns the character offset of token number `index`, counted from 0.

        Past the last token, that is the text's length.
        """
        return bisect_right(range(1, len(self._text) + 1), index, key=self.before)

    def _split(self) -> list[str]:
        if self._chunks is None:
            self._chunks = self._cache.split(self._text)
        return self._chunks

    def _weight_before(self, offset: int) -> int:
        chunks = self._split()
        if len(chunks) == 1 and offset >= len(chunks[0]):
            return self._cache.weight(chunks[0])
        if self._totals is None:
            starts = [0, *accumulate(map(len, chunks))]
            self._totals = starts, [0, *accumulate(self._cache.weights(chunks))]
        starts, weights = self._totals
        if offset >= starts[-1]:
            return weights[-1]
        index = bisect_right(starts, offset) - 1
        inside = offset - starts[index]
        return weights[index] + (self._cache.ruler(chunks[index])(inside) if inside else 0)
