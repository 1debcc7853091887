"""A prompt's parts and sections as one tree with counts. Nothing is worked out until it is read."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from promptsize.base.text.source import Location
from promptsize.model.measuring.never_trim import ProtectedNames
from promptsize.model.measuring.text import MeasuredText
from promptsize.model.prompt import Loads, Part
from promptsize.syntax.markdown.outline import Section
from promptsize.tokenizers import Tokenizer


class MeasuredSection:
    loads: Loads = "always"
    overhead = 0

    def __init__(self, text: MeasuredText, section: Section) -> None:
        self.text = text
        self.section = section
        self.name = section.title
        self.kind = section.kind

    @property
    def tokens(self) -> int:
        return self.text.tokens_between(self.section.start, self.section.end)

    @property
    def never_trim(self) -> bool:
        return self.text.is_protected(self.section)

    @property
    def location(self) -> Location:
        return self.text.passage.locate(self.section.start, self.section.end)

    @property
    def parts(self) -> Sequence["Measured"]:
        return [MeasuredSection(self.text, section) for section in self.section.sections]


class MeasuredPart:
    def __init__(
        self, part: Part, tokenizer: Tokenizer, names: ProtectedNames, inherited: bool = False
    ) -> None:
        self.parsed = part
        self.name = part.name
        self.kind = part.kind
        self.location = part.location
        self.loads = part.loads
        self.overhead = part.overhead
        self.never_trim = inherited or part.protected or names.has_part(part.name, part.kind)
        self.text = None
        if part.passage:
            self.text = MeasuredText(part, part.passage, tokenizer, names, self.never_trim)
        self.children = [
            MeasuredPart(child, tokenizer, names, self._protects(child)) for child in part.parts
        ]

    @property
    def own_tokens(self) -> int:
        return self.overhead + (self.text.tally.total if self.text else 0)

    @cached_property
    def tokens(self) -> int:
        return sum([part.own_tokens for part in self.loaded()])

    @property
    def parts(self) -> Sequence["Measured"]:
        """The sections of its text, then its children."""
        if not self.text:
            return self.children
        return [*MeasuredSection(self.text, self.text.outline.root).parts, *self.children]

    def loaded(self) -> list["MeasuredPart"]:
        """Itself and all below it that loads with it."""
        found = [self]
        for child in self.children:
            if child.loads == "always":
                found += child.loaded() if child.children else [child]
        return found

    def descendants(self) -> Iterator["MeasuredPart"]:
        """Itself and all below it, however they load."""
        yield self
        for child in self.children:
            yield from child.descendants()

    def _protects(self, child: Part) -> bool:
        """What a protected section imports is part of that section."""
        if self.text and child.kind == "import" and not self.never_trim:
            return self.text.passage.offset_of(child.location.start) in self.text.protected
        return self.never_trim


Measured = MeasuredPart | MeasuredSection


def walk(parts: Sequence[Measured]) -> Iterator[Measured]:
    waiting = list(parts)[::-1]
    while waiting:
        part = waiting.pop()
        yield part
        waiting += reversed(part.parts)
