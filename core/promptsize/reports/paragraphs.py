"""What each paragraph of a long text costs."""

import re
from collections.abc import Iterator

from promptsize.base.text.source import Location
from promptsize.model.measuring.text import MeasuredText

_LEAST_TOKENS = 150
"""A shorter text is taken in at a glance."""
# Many authors end a paragraph with a single line break, so a long line is one by itself.
_PARAGRAPH = re.compile(r"^(?:.{160,}+|(?:(?=.*\S).{1,159}+(?:\n|\Z))++)", re.MULTILINE)
_HEADING = re.compile(r"#+ .*\s*")
_GAP = re.compile(r"\s*")


def paragraphs(text: MeasuredText) -> Iterator[tuple[Location, int]]:
    """Yields each paragraph with its tokens, which add up to the text's."""
    written = text.passage.text
    found = list(_PARAGRAPH.finditer(written)) if text.tally.total >= _LEAST_TOKENS else []
    # Beside a heading, a count would seem to be that of all below it.
    found = [each for each in found if not _HEADING.fullmatch(each[0])]
    if len(found) < 2:
        return
    following = (_GAP.match(written, each.end()) for each in found[:-1])
    starts = [0, *(each.end() for each in following if each), len(written)]
    for at, each in enumerate(found):
        place = text.passage.locate(each.start(), each.start() + len(each[0].rstrip()))
        yield place, text.tokens_between(starts[at], starts[at + 1])
