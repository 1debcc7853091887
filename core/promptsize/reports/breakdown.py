"""A prompt's largest parts as a tree, with the others added up."""

import heapq
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from promptsize.model import wording
from promptsize.model.measuring.parts import Measured, MeasuredPart, MeasuredSection, marked_tokens
from promptsize.model.measuring.text import MeasuredText
from promptsize.syntax.markdown.outline import Section

_SMALLEST_PLACEHOLDER = 100
"""A placeholder that brings in fewer tokens gets no row."""
_Address = tuple[int, ...]
"""A part's index among its siblings, after those of the parts around it."""


class _Placeholder(MeasuredSection):
    """An include or an interpolation, which goes by how it is written."""

    def __init__(self, text: MeasuredText, start: int, end: int) -> None:
        written = " ".join(text.passage.text[start:end].split())
        super().__init__(text, Section(wording.title(written), "text", start, start, end))

    @property
    def tokens(self) -> int:
        return self.text.filled_in[self.section.start, self.section.end]


class Branch(NamedTuple):
    parts: Sequence[Measured]
    """One part, or several smaller ones that it is the sum of."""
    is_counted: bool
    """Whether its tokens are in the prompt's total."""
    branches: Sequence["Branch"] = ()

    @property
    def part(self) -> Measured | None:
        return self.parts[0] if len(self.parts) == 1 else None

    @property
    def name(self) -> str:
        return wording.part_name(self.part) if self.part else f"({len(self.parts):,} more)"

    @property
    def tokens(self) -> int:
        return sum(part.tokens for part in self.parts)

    @property
    def never_trim_tokens(self) -> int:
        return sum(map(_never_trim_tokens, self.parts))

    @property
    def is_whole(self) -> bool:
        """Whether it names every part that it holds."""
        if self.branches:
            return all(each.is_whole for each in self.branches)
        return bool(self.part and not parts_in(self.part))


def breakdown(parts: Sequence[Measured], most: int | None) -> list[Branch]:
    """Keeps the `most` largest parts at any depth, in their order, and then sums of the others.

    A part that is in the total is kept before any that isn't.
    """
    kept: set[_Address] = set()
    waiting = sorted(_ranked(parts, (), True))
    while waiting and len(kept) != most:
        _, address, part, is_counted = heapq.heappop(waiting)
        kept.add(address)
        for each in _ranked(parts_in(part), address, is_counted):
            heapq.heappush(waiting, each)
    return _branches(parts, kept, (), True)


def parts_in(part: Measured) -> Sequence[Measured]:
    """Lists a part's own parts after its large placeholders, whose text has no sections here."""
    text = part.text
    if not (text and text.parsed.filled) or isinstance(part, _Placeholder):
        return part.parts
    gaps = list((part.section if isinstance(part, MeasuredSection) else text.outline.root).gaps())
    large = (place for place, tokens in text.filled_in.items() if tokens >= _SMALLEST_PLACEHOLDER)
    own = (place for place in large if any(start <= place[0] < end for start, end in gaps))
    return [*(_Placeholder(text, *place) for place in own), *part.parts]


def _ranked(
    parts: Sequence[Measured], above: _Address, is_counted: bool
) -> Iterator[tuple[tuple[bool, int], _Address, Measured, bool]]:
    for index, part in enumerate(parts):
        counts, tokens = is_counted and part.loads == "always", part.tokens
        rank = (False, -tokens) if counts and tokens else (True, -_bulk(part))
        yield rank, (*above, index), part, counts


def _bulk(part: Measured) -> int:
    """Counts all that a part holds, however it loads."""
    if isinstance(part, MeasuredPart):
        return sum(each.own_tokens for each in part.descendants())
    return part.tokens


def _never_trim_tokens(part: Measured) -> int:
    if part.never_trim:
        return part.tokens
    loaded = (each for each in part.parts if each.loads == "always")
    return marked_tokens(part) + sum(map(_never_trim_tokens, loaded))


def _branches(
    parts: Sequence[Measured], kept: Container[_Address], above: _Address, is_counted: bool
) -> list[Branch]:
    counted = [is_counted and part.loads == "always" for part in parts]
    others: dict[bool, list[Measured]] = {True: [], False: []}
    for index, counts in enumerate(counted):
        if (*above, index) not in kept:
            others[counts].append(parts[index])
    # A sum of all that a part holds would only repeat its size.
    if above and sum(map(len, others.values())) == len(parts):
        return []
    branches = [
        Branch([part], counts, _branches(parts_in(part), kept, (*above, index), counts))
        for index, (part, counts) in enumerate(zip(parts, counted, strict=True))
        # One part takes no more room than a sum would.
        if (*above, index) in kept or len(others[counts]) == 1
    ]
    return branches + [Branch(rest, counts) for counts, rest in others.items() if len(rest) > 1]
