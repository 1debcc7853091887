"""The counts in a card's prose view, which has headings of its own."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from promptsize.api import (
    MeasuredPart,
    MeasuredPrompt,
    MeasuredSection,
    line_end,
)
from promptsize.api.editor import paragraphs, walk
from promptsize_server.summary import part_facts

if TYPE_CHECKING:
    from promptsize.api.cards import ProseView, Section


def counted_sections(
    prose: "ProseView", prompt: MeasuredPrompt
) -> Iterator[tuple["Section", MeasuredPart | None]]:
    """Yields each section with the part that it shows. An empty or unsent field may have none."""
    parts = {part.location.start: part for part in prompt.body.descendants() if part.text}
    for section in prose.sections:
        place = prose.place_at(section.location.start)
        yield section, parts.get(place.member.start) if place else None


def labels(prose: "ProseView", prompt: MeasuredPrompt, start: int, end: int) -> dict[int, str]:
    """Gives the counts to show in a stretch of the view, by their offsets."""
    found = {}
    for section, part in counted_sections(prose, prompt):
        if part and part.text and section.location.start <= end and start <= section.location.end:
            if part.tokens:
                found[section.heading.end] = part_facts(part, prompt)
            precision = prompt.precision._replace(floor=False)
            for location, tokens in paragraphs(part.text):
                found[prose.in_view(*location[1:])[1]] = precision.counted(tokens, "token")
            # A heading's count covers all below it, so it wins over that of its own line.
            for inner in walk(part.parts):
                if isinstance(inner, MeasuredSection) and inner.tokens:
                    at = prose.in_view(*inner.location[1:])[0]
                    found[line_end(prose.source.text, at)] = part_facts(inner, prompt)
    return found
