"""The comments with which an author protects text, or offers it up."""

import re
from bisect import bisect_right
from typing import NamedTuple

from promptsize.base.spelling import closest, near_miss
from promptsize.base.text.incremental import occurrences
from promptsize.base.text.ranges import Range
from promptsize.syntax.markdown.outline import Outline, Section

NEVER_TRIM = "never-trim"
START = "never-trim:start"
END = "never-trim:end"
TRIM_FIRST = "trim-first"
MARKERS = (NEVER_TRIM, START, END, TRIM_FIRST)

_COMMENTS = occurrences("<!--")
_SHORT_COMMENT = re.compile(r"<!--\s*+([^<>\n]{1,200}?)\s*+(-->|(?<=[^-])-?>|$)", re.MULTILINE)
# Formatters put a blank line below every heading, and a section may have several markers.
_LINE_BELOW = re.compile(r"(?:[ \t]*+(?:<!--[^<>\n]*-->)?[ \t\r]*+\n)*+.*")
_MARKER_LIKE = re.compile(
    r"(?i)\W*(?:(?:end|start)\W+)?(?:never[-_ ]?trim|trim[-_ ]?first)(?![a-z])"
)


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
        """The ranges from each start marker to its end marker, both included."""
        self.faults: list[Fault] = []
        self._outline = outline
        self._opened: list[Marker] = []
        self._reach: dict[Section, int] = {}

        comments = (_SHORT_COMMENT.match(outline.text, at) for at in _COMMENTS.of(outline.text))
        for comment in filter(None, comments):
            word = comment[1]
            meant = word if word in MARKERS else _intended_marker(word)
            if not meant or comment.start() in outline.nearby_code:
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

    @property
    def never_trim_sections(self) -> set[Section]:
        return self._sections(NEVER_TRIM)

    @property
    def trim_first_sections(self) -> set[Section]:
        return self._sections(TRIM_FIRST)

    def _sections(self, word: str) -> set[Section]:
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
            advice = ""
            if marker.word == NEVER_TRIM:
                advice = f", or use <!-- {START} --> and <!-- {END} -->"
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
        if section not in self._reach:
            below = _LINE_BELOW.match(text, section.body)
            self._reach[section] = below.end() if below else section.body
        return section if offset < self._reach[section] else None

    def _fault(self, marker: Marker, message: str) -> None:
        self.faults.append(Fault(marker.start, marker.end, message))


def _intended_marker(word: str) -> str | None:
    if attempt := _MARKER_LIKE.match(word):
        return closest(word[: attempt.end() + len(": start")], MARKERS, 0)
    return near_miss(word, MARKERS) if word[0] in "nNtT" else None
