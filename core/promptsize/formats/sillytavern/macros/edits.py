"""A text's expansion as edits, so that what is sent keeps its place in what is written."""

import re
from collections.abc import Iterator

from promptsize.base.text.edits import Edit
from promptsize.formats.sillytavern.macros.expanding import Macros
from promptsize.formats.sillytavern.macros.spacing import TRIM, trimmed
from promptsize.formats.sillytavern.macros.syntax import find_macros

_LINE_ENDS = re.compile(r"[\r\n]*")


def expansion_edits(macros: Macros, text: str, start: int = 0) -> list[Edit]:
    """Returns the edits that expand `text` from `start` on and drop its carriage returns."""
    found = find_macros(text, start) if "{{" in text or "<" in text else []
    edits: list[Edit] = []
    done, trimming = start, False
    for macro in found:
        value = macros.evaluate(text, macro)
        if trimming and macro.start == done:
            value = TRIM + value
        edits += _carriage_returns(text, done, macro.start)
        first, done = macro.start, macro.end
        if value.lstrip("\r\n").startswith(TRIM):
            first = _take_line_ends_before(text, start, first, edits)
        trimming = value.rstrip("\r\n").endswith(TRIM)
        if trimming and (line_ends := _LINE_ENDS.match(text, done)):
            done = line_ends.end()
        edits.append(Edit(first, done, trimmed(value).replace("\r", "")))
    return [*edits, *_carriage_returns(text, done, len(text))]


def _take_line_ends_before(text: str, start: int, at: int, edits: list[Edit]) -> int:
    """Returns where the line ends before `at` start, and takes out those that `edits` make."""
    while at > start:
        if edits and edits[-1].end == at:
            previous = edits.pop()
            if kept := previous.text.rstrip("\n"):
                edits.append(previous._replace(text=kept))
                break
            at = previous.start
        elif text[at - 1] in "\r\n":
            at -= 1
        else:
            break
    return at


def _carriage_returns(text: str, start: int, end: int) -> Iterator[Edit]:
    while (at := text.find("\r", start, end)) >= 0:
        start = at + 1
        yield Edit(at, start)
