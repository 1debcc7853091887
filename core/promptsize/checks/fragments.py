"""Guesses that are only fragments of a prompt in another file. One file alone can't tell."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.sources import SourceLines


class Extent(NamedTuple):
    """Where the text that a prompt counts stands."""

    path: Path
    name: str | None
    sources: Sequence[SourceLines]
    is_guess: bool

    @property
    def lines(self) -> set[tuple[Path, int]]:
        return {(path, n) for path, first, last in self.sources for n in range(first, last + 1)}


def extents_of(prompts: Sequence[MeasuredPrompt], *, are_guesses: bool) -> list[Extent]:
    """Gives the extents of the prompts that could be a fragment, or hold one."""
    return [
        Extent(each.path, each.name, each.sources, are_guesses)
        for each in prompts
        if are_guesses or _includes_another_file(each)
    ]


def fragments_among(extents: Sequence[Extent]) -> set[tuple[Path, str | None]]:
    """Finds the guessed prompts all of whose text another counts, each by path and name."""
    takers: defaultdict[Path, list[Extent]] = defaultdict(list)
    for extent in extents:
        for path in {each.path for each in extent.sources} - {extent.path}:
            takers[path].append(extent)
    return {
        (each.path, each.name)
        for each in extents
        if each.is_guess and any(each.lines < taker.lines for taker in takers[each.path])
    }


def _includes_another_file(prompt: MeasuredPrompt) -> bool:
    places = (each.passage.location for each in prompt.parsed.inclusions)
    return any(place.source.path != prompt.path for place in places)
