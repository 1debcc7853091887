"""The comments with which an author protects text, or offers it up."""

import re
from bisect import bisect_right
from typing import NamedTuple

from promptsize.markdown.outline import Outline, Section, after_blank_lines
from promptsize.ranges import Range
from promptsize.source import line_end
from promptsize.spelling import closest, near_miss

NEVER_TRIM = "never-trim"
START = "never-trim:start"
END = "never-trim:end"
TRIM_FIRST = "trim-first"
MARKERS = (NEVER_TRIM, START, END, TRIM_FIRST)

_SHORT_COMMENT = re.compile(r"<!--\s*+([^<>\n]{1,60}?)\s*+(-->|(?<=[^-])-?>|$)", re.MULTILINE)
_ATTEMPT = re.compile(r"(?i)/?(?:(?:end|start)\W+)?(?:never[-_ ]?trim|trim[-_ ]?first)(?:\W*\w+)?")


class Marker(NamedTuple):
    word: str
    start: int
    end: int
    section: Section | None = None


class Fault(NamedTuple):
    start: int
    end: int
    message: str
    correction: str | None = None


class Markers:
    def __init__(self, outline: Outline) -> None:
        self.found: list[Marker] = []
        self.regions: list[Range] = []
        """From each start marker to its end marker, both included."""
        self.faults: list[Fault] = []
        self._outline = outline
        self._opened: list[Marker] = []

        for comment in _SHORT_COMMENT.finditer(outline.text):
            word = comment[1]
            meant = word if word in MARKERS else _meant(word)
            if not meant or comment.start() in outline.code:
                continue
            if word == meant and comment[2] == "-->":
                self._add(Marker(word, *comment.span()))
            else:
                message = f"This is not a marker. Did you mean <!-- {meant} -->?"
                self.faults.append(Fault(*comment.span(), message, f"<!-- {meant} -->"))
        for marker in self._opened:
            # Protecting too much is the safer guess.
            self.regions.append((marker.start, len(outline.text)))
            self._fault(marker, f"This marker is never closed. Add <!-- {END} -->.")

    def sections(self, word: str) -> set[Section]:
        return {each.section for each in self.found if each.word == word and each.section}

    def _add(self, marker: Marker) -> None:
        if marker.word == START:
            self._opened.append(marker)
        elif marker.word == END and self._opened:
            self.regions.append((self._opened.pop().start, marker.end))
        elif marker.word == END:
            self._fault(marker, f"This marker closes nothing. Add <!-- {START} --> above it.")
        elif section := self._section_headed_at(marker.start):
            marker = marker._replace(section=section)
        else:
            advice = f", or use <!-- {START} --> and <!-- {END} -->" * (marker.word == NEVER_TRIM)
            self._fault(
                marker, f"This marks no section. Put it on a heading's line or the next{advice}."
            )
        self.found.append(marker)

    def _section_headed_at(self, offset: int) -> Section | None:
        text, sections = self._outline.text, self._outline.sections
        index = bisect_right(sections, offset, key=lambda section: section.start)
        if not index or sections[index - 1].kind == "front-matter":
            return None
        section = sections[index - 1]
        # Formatters put a blank line below every heading.
        return section if offset < line_end(text, after_blank_lines(text, section.body)) else None

    def _fault(self, marker: Marker, message: str) -> None:
        self.faults.append(Fault(marker.start, marker.end, message))


def _meant(word: str) -> str | None:
    if _ATTEMPT.fullmatch(word) or word.startswith(f"{NEVER_TRIM}:"):
        return closest(word, MARKERS, 0)
    return near_miss(word, MARKERS) if word[0] in "nNtT" else None
