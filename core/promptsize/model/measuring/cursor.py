"""Finds the parts around a place in a file."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from promptsize.base.text.source import Source
from promptsize.model.measuring.parts import Measured, MeasuredPart, MeasuredSection
from promptsize.model.measuring.prompt import MeasuredPrompt


def parts_at(prompt: MeasuredPrompt, offset: int) -> list[Measured]:
    """Lists the parts around an offset, outermost first."""
    return parts_among(prompt.parts, prompt.source, offset)


def parts_among(parts: Sequence[Measured], source: Source, offset: int) -> list[Measured]:
    """Lists those of some parts, and of the parts inside them, that are around a place."""
    offset = min(offset, len(source.text) - 1)
    found: list[Measured] = []
    while around := _last_holding(parts, source, offset):
        found.append(around)
        parts = around.parts
    return found


def is_on_heading(part: Measured, offset: int) -> bool:
    """Tells whether a place in a part is on the heading or the tag that opens a section."""
    if not isinstance(part, MeasuredSection):
        return False
    return part.text.passage.offset_of(offset) < part.section.body


def _last_holding(parts: Sequence[Measured], own: Source, offset: int) -> Measured | None:
    # Sections come first and in order, and there can be thousands.
    sections = bisect_left(parts, True, key=lambda part: isinstance(part, MeasuredPart))
    after = bisect_right(parts, offset, hi=sections, key=lambda part: part.location.start)
    for part in reversed([*parts[max(0, after - 1) : after], *parts[sections:]]):
        source, start, end = part.location
        holds = source is own and start <= offset < end
        # Groups can interleave, so one holds only what its members hold.
        if holds and (part.kind != "group" or _last_holding(part.parts, own, offset)):
            return part
    return None
