"""Reads the view's text into blocks. A mistake is noted, and the rest is still read."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.source import Location, Source, line_end, line_start
from promptsize.formats.sillytavern.prose_view.blocks import (
    FIELD_TITLES,
    GREETING,
    LORE,
    MARKED_LINE,
    OPTION,
    Block,
)
from promptsize.formats.sillytavern.prose_view.keys import read_keys

_HEADING = re.compile(
    r"=== ++(?:(?P<greeting>Greeting(?: ++\d++)?) *"
    r"|Lore(?: *+#(?P<label>\w++))? *(?::(?P<title>.*))?"
    r"|(?P<field>.*)) ===[ \t]*",
    re.IGNORECASE,
)
_FIELDS = {title.lower(): name for name, title in FIELD_TITLES.items()}
_OPTION = re.compile(rf"(?:[ \t]*\n)*+(?P<line>(?P<name>{OPTION})(?P<value>.*))\n?")
_MARK = re.compile(rf"==|\n\\*+{OPTION}")
_BLANK_LINE = re.compile(r"[ \t]*\n")
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_STRAY_OPTION = "This belongs right below the heading of a lore entry."
_NO_HEADING = (
    "This is no heading of a card. A new one reads === Greeting === or === Lore: its title ===."
)


class Mistake(NamedTuple):
    """Text that has no place in the card."""

    location: Location
    message: str

    def __str__(self) -> str:
        return f"Line {self.location.line}: {self.message}"


class Section(NamedTuple):
    """A block, and where it stands in the view."""

    block: Block
    location: Location
    """From its heading to the next."""
    text_start: int
    text_end: int
    backslashes: list[Edit]
    """The edits that turn that stretch into the block's text."""

    @property
    def heading(self) -> Location:
        return self.location.first_line()

    @property
    def name(self) -> str:
        """Names it in an outline. An entry goes by its title, or else by its keys."""
        block = self.block
        return block.title or ", ".join(block.keys).strip() or self.heading.text.strip("= \t")


def read_sections(source: Source, mistakes: list[Mistake]) -> list[Section]:
    marked = list(_marked_lines(source.text))
    headings = {line.start(): block for line in marked if (block := _heading(line[0]))}
    starts = [*headings, len(source.text)]
    if stray := re.search(r"\S.*", source.text[: starts[0]]):
        message = (
            "This text is above the first heading, so it belongs to nothing. Move it below one."
        )
        mistakes.append(Mistake(Location(source, *stray.span()), message))
    others = [line for line in marked if line.start() not in headings]
    sections = []
    for start, end in pairwise(starts):
        first, last = (bisect_left(others, at, key=re.Match.start) for at in (start, end))
        location = Location(source, start, end)
        sections.append(_section(headings[start], location, others[first:last], mistakes))
    return sections


def _marked_lines(text: str) -> Iterator[re.Match[str]]:
    # Trying the pattern at every line would take most of a keystroke in a large book.
    end = 0
    while mark := _MARK.search(text, end):
        end = line_end(text, mark.end())
        if line := MARKED_LINE.match(text, line_start(text, mark.end()), end):
            yield line


def _heading(line: str) -> Block | None:
    if not (match := _HEADING.fullmatch(line)):
        return None
    if match["greeting"]:
        return Block(GREETING)
    if match["field"] is None:
        return Block(
            LORE, label=match["label"] or "", title=" ".join((match["title"] or "").split())
        )
    name = _FIELDS.get(match["field"].strip().lower().replace("\u2019", "'"))
    return Block(name) if name else None


def _section(
    block: Block, location: Location, marked: Sequence[re.Match[str]], mistakes: list[Mistake]
) -> Section:
    source, _, end = location
    start = min(end, location.first_line().end + 1)
    if block.kind == LORE:
        options, start = _options(Location(source, start, end), mistakes)
        block = block._replace(**options)
    # The text's last line ends, and a blank one follows.
    text = source.text[start:end].removesuffix("\n").removesuffix("\n")
    backslashes = []
    for line in (each for each in marked if each.start() >= start):
        if line[0].startswith("\\"):
            backslashes.append(Edit(line.start() - start, line.start() - start + 1))
        else:
            cause = _STRAY_OPTION if _OPTION.match(line[0]) else _NO_HEADING
            message = f"{cause} If the line is text, put a backslash in front of it."
            mistakes.append(Mistake(Location(source, *line.span()), message))
    block = block._replace(text=apply_edits(text, backslashes))
    return Section(block, location, start, start + len(text), backslashes)


def _options(body: Location, mistakes: list[Mistake]) -> tuple[dict[str, Any], int]:
    """Reads the lines above an entry's text. Also returns where that text starts."""
    source, at, end = body
    options: dict[str, Any] = {}
    while line := _OPTION.match(source.text, at, end):
        written, answer = line["name"].rstrip(" :"), line["value"].strip().lower()
        name, place = written.lower().replace(" ", "_"), Location(source, *line.span("line"))
        if name in options:
            mistakes.append(Mistake(place, f'This entry has "{written}" twice. Keep one.'))
        elif line[0].rstrip().endswith(" ==="):
            mistakes.append(Mistake(place, "A heading needs a line of its own."))
        elif name == "keys":
            options[name] = read_keys(line["value"])
        elif answer in _ANSWERS:
            options[name] = _ANSWERS[answer]
        else:
            mistakes.append(Mistake(place, f'"{written}" takes yes or no.'))
        at = line.end()
    if blank := _BLANK_LINE.match(source.text, at, end):
        return options, blank.end()
    if at < end:
        message = (
            "An entry starts with the lines Keys, Always on and Enabled, and no others. "
            "Leave a blank line above its text."
        )
        mistakes.append(Mistake(Location(source, at, end).first_line(), message))
    return options, at
