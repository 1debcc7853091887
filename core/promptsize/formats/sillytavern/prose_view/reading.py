"""Reads the view's text into blocks. A mistake is noted, and the rest is still read."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.source import Location, Source, line_end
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
_BLANK_LINE = re.compile(r"[ \t]*\n")
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_ABOVE_ALL = "This text is above the first heading, so it belongs to nothing. Move it below one."
_NO_OPTION = (
    "An entry starts with the lines Keys, Always on and Enabled, and no others. "
    "Leave a blank line above its text."
)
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


class _Read(NamedTuple):
    """What a section's text says. Offsets are from its heading."""

    block: Block
    text_start: int
    text_end: int
    backslashes: list[Edit]
    mistakes: list[tuple[int, int, str]]


class SectionReader:
    def __init__(self, unedited: str) -> None:
        """At any keystroke most sections are as in `unedited`, so those are read only once."""
        self._known = {text: _read(text) for _, text in _split(unedited)}

    def sections(self, source: Source, mistakes: list[Mistake]) -> list[Section]:
        sections = []
        for at, text in _split(source.text):
            block, start, end, backslashes, noted = self._known.get(text) or _read(text)
            place = Location(source, at, at + len(text))
            sections.append(Section(block, place, at + start, at + end, backslashes))
            for first, last, message in noted:
                mistakes.append(Mistake(Location(source, at + first, at + last), message))
        first = sections[0].location.start if sections else len(source.text)
        if stray := re.search(r"\S.*", source.text[:first]):
            mistakes.append(Mistake(Location(source, *stray.span()), _ABOVE_ALL))
        return sections


def _split(text: str) -> Iterator[tuple[int, str]]:
    """Yields each section's start and text."""
    # A pattern that starts with a line break is found far sooner than one that starts with ^.
    lines = re.finditer(r"\n(=== .*)", f"\n{text}")
    starts = [line.start() for line in lines if _heading(line[1])]
    for start, end in pairwise([*starts, len(text)]):
        yield start, text[start:end]


@lru_cache(maxsize=4096)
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


def _read(section: str) -> _Read:
    heading = section.partition("\n")[0]
    block, start = _heading(heading), min(len(section), len(heading) + 1)
    assert block
    mistakes: list[tuple[int, int, str]] = []
    if block.kind == LORE:
        options, start = _options(section, start, mistakes)
        block = block._replace(**options)
    # The text's last line ends, and a blank one follows.
    text = section[start:].removesuffix("\n").removesuffix("\n")
    backslashes = []
    for line in MARKED_LINE.finditer(text):
        if line[0].startswith("\\"):
            backslashes.append(Edit(line.start(), line.start() + 1))
        else:
            cause = _STRAY_OPTION if _OPTION.match(line[0]) else _NO_HEADING
            message = f"{cause} If the line is text, put a backslash in front of it."
            mistakes.append((start + line.start(), start + line.end(), message))
    block = block._replace(text=apply_edits(text, backslashes))
    return _Read(block, start, start + len(text), backslashes, mistakes)


def _options(
    section: str, at: int, mistakes: list[tuple[int, int, str]]
) -> tuple[dict[str, Any], int]:
    """Reads the lines above an entry's text. Also returns where that text starts."""
    options: dict[str, Any] = {}
    while line := _OPTION.match(section, at):
        written, answer = line["name"].rstrip(" :"), line["value"].strip().lower()
        name = written.lower().replace(" ", "_")
        if name in options:
            mistakes.append((*line.span("line"), f'This entry has "{written}" twice. Keep one.'))
        elif answer.endswith(" ==="):
            mistakes.append((*line.span("line"), "A heading needs a line of its own."))
        elif name == "keys":
            options[name] = read_keys(line["value"])
        elif answer in _ANSWERS:
            options[name] = _ANSWERS[answer]
        else:
            mistakes.append((*line.span("line"), f'"{written}" takes yes or no.'))
        at = line.end()
    if blank := _BLANK_LINE.match(section, at):
        return options, blank.end()
    if at < len(section):
        mistakes.append((at, line_end(section, at), _NO_OPTION))
    return options, at
