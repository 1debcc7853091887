"""Text that a prompt takes in inside a fence, a tag or quotes, where it may be code or data."""

from collections.abc import Iterator

from promptsize.base.text.ranges import Ranges
from promptsize.base.text.source import Location
from promptsize.base.text.spans import text_of
from promptsize.fixes.tags import Tags
from promptsize.fixes.unfenced_data import unfenced_data
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.syntax.markdown.blocks import scan


def quoted_by(prompt: MeasuredPrompt) -> Iterator[Location]:
    """Yields the places that a prompt with inclusions encloses, as written or as sent."""
    inclusions = prompt.parsed.inclusions
    if not inclusions:
        return
    texts = list(prompt.texts())
    for passage in {*(text.passage for text in texts), *(each.passage for each in inclusions)}:
        yield from (passage.locate(*each) for each in _enclosed(passage.text))

    # A fence can open in one string and close in another.
    filled = filter(None, (text.parsed.filled for text in texts))
    spans = [span for each in filled for span in each.spans]
    enclosed, offset = _enclosed(text_of(spans)), 0
    for span in spans:
        if span.origin and span.text and enclosed.covers(offset, offset + len(span.text)):
            yield span.origin.location
        offset += len(span.text)


def _enclosed(text: str) -> Ranges:
    fences = Ranges((block.start, block.end) for block in scan(text) if block.kind == "fence")
    return Ranges([*fences, *Tags(text, fences).inside, *unfenced_data(text, fences)])
