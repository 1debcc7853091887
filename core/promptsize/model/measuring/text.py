"""One passage under one tokenizer: what any stretch of it costs, and which are protected."""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from promptsize.base.lazy import cached_property
from promptsize.base.text.edits import OffsetMap, apply_edits
from promptsize.base.text.passage import Passage
from promptsize.base.text.ranges import Range, Ranges
from promptsize.base.text.source import Location
from promptsize.base.text.spans import Span, align
from promptsize.model.measuring.never_trim import NeverTrim, ProtectedNames
from promptsize.model.prompt import Part
from promptsize.syntax.markdown.outline import Outline, Section, outline
from promptsize.tokenizers import Tally, Tokenizer

if TYPE_CHECKING:
    from promptsize.model.measuring.protection import Protection
    from promptsize.syntax.markdown.markers import Markers

_NOTHING = Ranges()


class Measurer(NamedTuple):
    """What all the parts of one prompt are measured with."""

    tokenizer: Tokenizer
    names: ProtectedNames
    protection: "Protection | None"
    """Set only for a prompt that includes text. In any other, each passage speaks for itself."""


class MeasuredText:
    """A passage with its counts. Offsets are in the text as written, unless called sent."""

    def __init__(
        self, part: Part, passage: Passage, measurer: Measurer, wholly_protected: bool
    ) -> None:
        self.parsed = part
        self.passage = passage
        self.sent = apply_edits(passage.text, part.rewrites)
        self._measurer = measurer
        self._wholly_protected = wholly_protected

    @cached_property
    def tally(self) -> Tally:
        return self._measurer.tokenizer.tally(self.sent)

    @cached_property
    def outline(self) -> Outline:
        text = self.passage.text
        return self.parsed.outline(text) if self.parsed.outline else Outline(text, [])

    @property
    def markers(self) -> "Markers":
        return self._never_trim.markers

    @property
    def protected_sections(self) -> set[Section]:
        """The sections protected in their own right, by title or by marker."""
        return self._never_trim.sections

    @property
    def protected_as_written(self) -> Ranges:
        if self._wholly_protected:
            return Ranges([(0, len(self.passage.text))])
        # A lorebook has hundreds of texts with nothing to look for.
        return self._never_trim.ranges if self.parsed.outline else _NOTHING

    @cached_property
    def protected(self) -> Ranges:
        protection = self._measurer.protection
        return protection.in_passage(self.passage) if protection else self.protected_as_written

    @property
    def protected_tokens(self) -> int:
        protection, filled = self._measurer.protection, self.parsed.filled
        if protection and filled:
            before = self.tally.before
            return sum(
                before(end) - before(start) for start, end in protection.in_sent_text(filled)
            )
        return sum(self.tokens_between(*each) for each in self.protected)

    @cached_property
    def included(self) -> list["MeasuredText"]:
        """The passages that a template takes into it, such as partials and constants.

        In each, all but the text that is sent as written is a rewrite.
        """
        spans = self.parsed.filled.spans if self.parsed.filled else ()
        verbatim: dict[Passage, set[Span]] = {}
        for span in spans:
            if span.origin and not span.variable:
                passage, start, end = span.origin
                if passage.text[start:end] == span.text:
                    verbatim.setdefault(passage, set()).add(Span(span.text, start, end, True))
        return [self._inside(passage, each) for passage, each in verbatim.items()]

    @cached_property
    def filled_in(self) -> Counter[Range]:
        """The tokens that each placeholder brings in, such as an include or an interpolation."""
        filled, before = self.parsed.filled, self.tally.before
        tokens: Counter[Range] = Counter()
        if filled is None:
            return tokens
        # The passage may be only one message of the template.
        shift, sent = self.passage.location.start - filled.template.location.start, 0
        for span in filled.spans:
            first, sent = sent, sent + len(span.text)
            if not span.literal and span.start < span.end:
                tokens[span.start - shift, span.end - shift] += before(sent) - before(first)
        return tokens

    def is_protected(self, section: Section) -> bool:
        covered = self.protected.covers(section.start, section.end)
        return covered or section in self.protected_sections

    def tokens_between(self, start: int, end: int) -> int:
        """Counts the tokens in a stretch. A token belongs where its first byte is."""
        before, sent_offset = self.tally.before, self._offsets.forward
        last = self.tally.total if end == len(self.passage.text) else before(sent_offset(end))
        return last - (before(sent_offset(start)) if start else 0)

    def locate_from(self, sent_offset: int) -> Location:
        """Locates the rest of the passage, from a place in the text as sent."""
        return self.passage.locate(self._offsets.back(sent_offset), len(self.passage.text))

    def _inside(self, passage: Passage, verbatim: set[Span]) -> "MeasuredText":
        spans = sorted(verbatim, key=lambda span: span.start)
        rewrites = align(spans, 0, len(passage.text))
        part = Part(self.parsed.name, "template", passage.location, passage, rewrites, outline)
        return MeasuredText(part, passage, self._measurer, self._wholly_protected)

    @cached_property
    def _offsets(self) -> OffsetMap:
        return OffsetMap(self.parsed.rewrites)

    @cached_property
    def _never_trim(self) -> NeverTrim:
        structure = self.outline if self.parsed.outline else Outline("", [])
        return NeverTrim(structure, self._measurer.names)
