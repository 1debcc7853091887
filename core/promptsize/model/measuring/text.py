"""One passage under one tokenizer: what any stretch of it costs, and which are protected."""

from functools import cached_property
from typing import TYPE_CHECKING

from promptsize.base.text.edits import OffsetMap, apply_edits
from promptsize.base.text.passage import Passage
from promptsize.base.text.ranges import Ranges
from promptsize.base.text.source import Location
from promptsize.model.measuring.never_trim import ProtectedNames
from promptsize.model.prompt import Part
from promptsize.syntax.markdown.outline import Outline, Section
from promptsize.tokenizers import Tally, Tokenizer

if TYPE_CHECKING:
    from promptsize.syntax.markdown.markers import Markers

_NOTHING = Ranges()


class MeasuredText:
    """Offsets are in the passage as written, except where they are called sent."""

    def __init__(
        self,
        part: Part,
        passage: Passage,
        tokenizer: Tokenizer,
        names: ProtectedNames,
        wholly_protected: bool,
    ) -> None:
        self.parsed = part
        self.passage = passage
        self.sent = apply_edits(passage.text, part.rewrites)
        self._tokenizer = tokenizer
        self._names = names
        self._wholly_protected = wholly_protected

    @cached_property
    def tally(self) -> Tally:
        return self._tokenizer.tally(self.sent)

    @cached_property
    def outline(self) -> Outline:
        text = self.passage.text
        return self.parsed.outline(text) if self.parsed.outline else Outline(text, [])

    @cached_property
    def markers(self) -> "Markers":
        from promptsize.syntax.markdown.markers import Markers

        return Markers(self.outline if self.parsed.outline else Outline("", []))

    @cached_property
    def protected_sections(self) -> set[Section]:
        """Those protected in their own right, by title or by marker."""
        has_section = self._names.has_section
        named = {section for section in self.outline.sections if has_section(section.title)}
        return named | self.markers.protecting

    @cached_property
    def protected(self) -> Ranges:
        if self._wholly_protected:
            return Ranges([(0, len(self.passage.text))])
        # A lorebook has hundreds of texts with nothing to look for.
        if not self.parsed.outline:
            return _NOTHING
        ranges = list(self.markers.regions)
        marked = self.markers.protecting
        for section in self.protected_sections:
            if section is self.outline.title and section not in marked:
                ranges += section.gaps()
            else:
                ranges.append((section.start, section.end))
        return Ranges(ranges)

    def is_protected(self, section: Section) -> bool:
        covered = self.protected.covers(section.start, section.end)
        return covered or section in self.protected_sections

    def tokens_between(self, start: int, end: int) -> int:
        """A token belongs where its first byte is."""
        before, sent_offset = self.tally.before, self._offsets.forward
        last = self.tally.total if end == len(self.passage.text) else before(sent_offset(end))
        return last - (before(sent_offset(start)) if start else 0)

    def locate_from(self, sent_offset: int) -> Location:
        """The rest of the passage, from a place in the text as sent."""
        return self.passage.locate(self._offsets.back(sent_offset), len(self.passage.text))

    @cached_property
    def _offsets(self) -> OffsetMap:
        return OffsetMap(self.parsed.rewrites)
