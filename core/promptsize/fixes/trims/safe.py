"""Trims that leave the meaning as it is. They save little, so they skip whatever may be data."""

import re
from collections.abc import Callable, Iterator, Sequence

from promptsize.base.text.edits import Edit
from promptsize.base.text.source import line_start
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.trims.trimmable import Trimmable

# Two spaces above more text may be a line break.
_TRAILING_SPACE = re.compile(r" (?<![ \\] )(?:(?=\r?\n)| ++(?=\r?\n *+(?:\r?\n|\Z)))")
_WORD = re.compile(r"[^\W_]")
_EXTRA_BLANK_LINES = re.compile(r"\n *+\r?\n((?: *+\r?\n)+)")
_PADDING = re.compile(r"(?<=\|)(?<!\\\|) {2,}+|(?<=[^ \n]) {2,}+(?=\|)")
_DELIMITER_ROW = re.compile(r"\n[-|: \t>]+(?=\r?\n|\Z)")
_SPARE_DASHES = re.compile(r"---(-+)")


def safe_trims(texts: Sequence[Trimmable]) -> list[Proposal]:
    """Returns one proposal for each kind of trim that has anything to do."""
    trims = []
    for title, find in _KINDS.items():
        edits = {text.passage: found for text in texts if (found := _in_prose(text, find(text)))}
        if edits:
            trims.append(Proposal(title, text_edits=edits))
    return trims


def _in_prose(text: Trimmable, edits: Iterator[Edit]) -> list[Edit]:
    return [edit for edit in text.in_prose(edits) if not text.data.overlaps(*edit[:2])]


def _trailing_spaces(text: Trimmable) -> Iterator[Edit]:
    for match in _TRAILING_SPACE.finditer(text.text):
        line = text.text[line_start(text.text, match.start()) : match.start()]
        # A line with a tab may be a row of data, and one with no word a delimiter.
        if "\t" not in line and (not line or _WORD.search(line)):
            yield Edit(*match.span())


def _blank_lines(text: Trimmable) -> Iterator[Edit]:
    return (Edit(*match.span(1)) for match in _EXTRA_BLANK_LINES.finditer(text.text))


def _table_padding(text: Trimmable) -> Iterator[Edit]:
    for table in text.elements["Table"]:
        yield from (
            Edit(m.start() + 1, m.end()) for m in _PADDING.finditer(text.text, *table.range)
        )
        if row := _DELIMITER_ROW.search(text.text, *table.range):
            yield from (Edit(*m.span(1)) for m in _SPARE_DASHES.finditer(text.text, *row.span()))


_KINDS: dict[str, Callable[[Trimmable], Iterator[Edit]]] = {
    "Remove trailing spaces": _trailing_spaces,
    "Remove extra blank lines": _blank_lines,
    "Remove table padding": _table_padding,
}
