"""What a host takes out of a file before the model sees it."""

import re
from collections.abc import Iterator

from promptsize.base.text.edits import Edit
from promptsize.base.text.ranges import Range
from promptsize.base.text.source import line_end
from promptsize.model.hosts.catalogue import FileKind
from promptsize.syntax.front_matter import front_matter_end
from promptsize.syntax.markdown.outline import Outline

_BLOCK_START = re.compile(r"^ {0,3}\Z", re.MULTILINE)


def stripped(kind: FileKind, outline: Outline) -> list[Edit]:
    start = 0 if kind.sends_front_matter else front_matter_end(outline.text)
    edits = [Edit(0, start)] if start else []
    if kind.strips_comments:
        edits += _block_comments(outline, start)
    return edits


def comments(outline: Outline, start: int = 0) -> Iterator[Range]:
    """Finds the HTML comments that are closed and outside code."""
    text = outline.text
    while (opening := text.find("<!--", start)) >= 0:
        start = opening + len("<!--")
        if opening not in outline.nearby_code:
            if (closing := text.find("-->", start)) < 0:
                return
            start = closing + len("-->")
            yield opening, start


def _block_comments(outline: Outline, start: int) -> Iterator[Edit]:
    """Removes each comment that begins a line. The line goes too, if it holds nothing else."""
    text = outline.text
    for opening, closing in comments(outline, start):
        if margin := _BLOCK_START.search(text, max(0, opening - 3), opening):
            end = line_end(text, closing)
            if text[closing:end].strip():
                yield Edit(opening, closing)
            else:
                yield Edit(margin.start(), min(end + 1, len(text)))
