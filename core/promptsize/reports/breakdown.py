"""A prompt's largest parts as a tree, with the others added up."""

import heapq
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from promptsize.model import wording
from promptsize.model.measuring.parts import Measured, MeasuredPart, marked_tokens

_Address = tuple[int, ...]
"""A part's index among its siblings, after those of the parts around it."""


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
        return bool(self.part and not self.part.parts)


def breakdown(parts: Sequence[Measured], most: int | None) -> list[Branch]:
    """Keeps the `most` largest parts at any depth, in their order, and then sums of the others.

    A part that is in the total is kept before any that isn't.
    """
    kept: set[_Address] = set()
    waiting = sorted(_ranked(parts, (), True))
    while waiting and len(kept) != most:
        _, address, part, is_counted = heapq.heappop(waiting)
        kept.add(address)
        for each in _ranked(part.parts, address, is_counted):
            heapq.heappush(waiting, each)
    return _branches(parts, kept, (), True)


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
        Branch([part], counts, _branches(part.parts, kept, (*above, index), counts))
        for index, (part, counts) in enumerate(zip(parts, counted, strict=True))
        # One part takes no more room than a sum would.
        if (*above, index) in kept or len(others[counts]) == 1
    ]
    return branches + [Branch(rest, counts) for counts, rest in others.items() if len(rest) > 1]
