"""Data that a prompt sets apart with neither a fence nor a tag."""

import re
from collections.abc import Iterator

from promptsize.base.text.ranges import Range, Ranges

# The counts in a hunk's header are often made up, so it runs while its lines look like a patch's.
_PATCH = re.compile(r"^ *+(?:@@|--- .*\n *\+\+\+ ).*+(?:\n(?:[-+ \\@\r].*+)?)*+", re.MULTILINE)
_TRIPLE_QUOTES = ('"' * 3, "'" * 3)


def unfenced_data(text: str, code: Ranges) -> Iterator[Range]:
    """Yields the patches, and what stands between triple quotes."""
    yield from (patch.span() for patch in _PATCH.finditer(text) if patch.start() not in code)
    for quotes in _TRIPLE_QUOTES:
        marks = [mark.start() for mark in re.finditer(quotes, text) if mark.start() not in code]
        # A sentence may mention the marks, so which of them open and which close is unsure.
        if marks:
            yield marks[0], len(text) if len(marks) % 2 else marks[-1]
