"""Trims that leave the meaning as it is."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from promptsize.base.text.edits import Edit
from promptsize.base.text.ranges import Ranges
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.trims.trimmable import Trimmable

_TRAILING_SPACE = re.compile(r"[ \t](?<![ \t\\].)[ \t]*+(?=\r?\n)")
_EXTRA_BLANK_LINES = re.compile(r"\n[ \t]*+\r?\n((?:[ \t]*+\r?\n)+)")
_LONG_RULE = re.compile(r"^ {0,3}(([-=*_─━═])\2{7,}+)[ \t\r]*$", re.MULTILINE)
_RUN = re.compile(r"([-=*_─━═])\1{7,}")
_PADDING = re.compile(r"(?<=\|) {2,}+|(?<=[^ \n]) {2,}+(?=\|)")
_DELIMITER_ROW = re.compile(r"\n[-|: \t>]+(?=\r?\n|\Z)")
_LONG_DASHES = re.compile(r"-{4,}")
_SHORTEST_RULE = 3


def safe_trims(texts: Sequence[Trimmable]) -> list[Proposal]:
    """Returns one proposal for each kind of trim that has anything to do."""
    trims = []
    for title, find in _KINDS.items():
        edits = {text.passage: found for text in texts if (found := text.in_prose(find(text)))}
        if edits:
            trims.append(Proposal(title, text_edits=edits))
    return trims


def _trailing_spaces(text: Trimmable) -> Iterator[Edit]:
    if " \n" not in text.text and "\t\n" not in text.text and "\r" not in text.text:
        return
    line_breaks = Ranges(each.range for each in text.elements["HardBreak"])
    # Inside raw HTML the parser reports no line breaks, but the author may still mean one.
    raw = Ranges(each.range for each in text.elements["HtmlBlock"])
    for match in _TRAILING_SPACE.finditer(text.text):
        is_break = match.end() in line_breaks or (match.start() in raw and match[0].endswith("  "))
        if not is_break:
            yield Edit(*match.span())


def _blank_lines(text: Trimmable) -> Iterator[Edit]:
    return (Edit(*match.span(1)) for match in _EXTRA_BLANK_LINES.finditer(text.text))


def _table_padding(text: Trimmable) -> Iterator[Edit]:
    for table in text.elements["Table"]:
        yield from (
            Edit(m.start() + 1, m.end()) for m in _PADDING.finditer(text.text, *table.range)
        )
        if row := _DELIMITER_ROW.search(text.text, *table.range):
            for dashes in _LONG_DASHES.finditer(text.text, *row.span()):
                yield Edit(dashes.start() + _SHORTEST_RULE, dashes.end())


def _long_rules(text: Trimmable) -> Iterator[Edit]:
    rules = list(_LONG_RULE.finditer(text.text))
    # A run that the text also mentions is a delimiter, and must stay as it is described.
    mentioned = Counter(run[0] for run in _RUN.finditer(text.text)) - Counter(m[1] for m in rules)
    for rule in rules:
        # Three dashes on the first line would open front matter.
        if rule[1] not in mentioned and rule.start():
            yield Edit(rule.start(1) + _SHORTEST_RULE, rule.end(1))


_KINDS: dict[str, Callable[[Trimmable], Iterator[Edit]]] = {
    "Remove trailing spaces": _trailing_spaces,
    "Remove extra blank lines": _blank_lines,
    "Remove table padding": _table_padding,
    "Shorten rule lines": _long_rules,
}
