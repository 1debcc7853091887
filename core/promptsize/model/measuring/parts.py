"""A prompt's parts and sections as one tree with counts. Nothing is worked out until it is read."""

from collections.abc import Iterator, Sequence

from promptsize.base.lazy import cached_property
from promptsize.base.text.source import Location
from promptsize.model.measuring.text import MeasuredText, Measurer
from promptsize.model.prompt import Loads, Part
from promptsize.syntax.markdown.outline import Section, SectionKind


class MeasuredSection:
    __slots__ = ("name", "section", "text")

    loads: Loads = "always"
    overhead = 0
    state = ""

    def __init__(self, text: MeasuredText, section: Section) -> None:
        self.text = text
        self.section = section
        self.name = section.title

    @property
    def kind(self) -> SectionKind:
        return self.section.kind

    @property
    def tokens(self) -> int:
        return self.text.tokens_between(self.section.start, self.section.end)

    @property
    def written(self) -> str:
        return self.text.passage.text[self.section.body : self.section.end]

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
    def __init__(self, part: Part, measurer: Measurer, inherited: bool = False) -> None:
        self.parsed = part
        self.name = part.name
        self.kind = part.kind
        self.location = part.location
        self.loads = part.loads
        self.overhead = part.overhead
        self._protection = measurer.protection
        self._is_named = named = inherited or measurer.names.has_part(part.name, part.kind)
        self.text = MeasuredText(part, part.passage, measurer, named) if part.passage else None
        self.children = [MeasuredPart(child, measurer, named) for child in part.parts]

    @property
    def state(self) -> str:
        return self.parsed.state

    @property
    def written(self) -> str:
        return self.text.passage.text if self.text else ""

    @property
    def never_trim(self) -> bool:
        if self._protection and self.kind == "import":
            return self._is_named or self._protection.touches(self.location)
        return self._is_named

    @property
    def protected_tokens(self) -> int:
        """The protected tokens in its own text and overhead."""
        if self.never_trim:
            return self.own_tokens
        return self.text.protected_tokens if self.text else 0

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
        """Lists this part and all below it that load with it."""
        found = [self]
        for child in self.children:
            if child.loads == "always":
                found += child.loaded() if child.children else [child]
        return found

    def descendants(self) -> Iterator["MeasuredPart"]:
        """Yields this part and all below it, however they load."""
        yield self
        for child in self.children:
            yield from child.descendants()


Measured = MeasuredPart | MeasuredSection


def walk(parts: Sequence[Measured]) -> Iterator[Measured]:
    waiting = list(parts)[::-1]
    while waiting:
        part = waiting.pop()
        yield part
        waiting += reversed(part.parts)


def marked_tokens(part: Measured) -> int:
    """Counts the protected tokens in the own text of a part that isn't protected as a whole."""
    if not part.text or part.never_trim:
        return 0
    text = part.text
    section = part.section if isinstance(part, MeasuredSection) else text.outline.root
    marked = (each for gap in section.gaps() for each in text.protected.within(*gap))
    return sum(text.tokens_between(start, end) for start, end in marked if start < end)
