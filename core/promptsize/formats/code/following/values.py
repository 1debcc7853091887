"""What is known of an expression's value without running it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from promptsize.base.lazy import cached_property
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location
from promptsize.base.text.spans import Span
from promptsize.formats.code.parsing.terms import Class, Function, Parameter, Term
from promptsize.syntax.quoting import Quoted, QuotedText


@dataclass(eq=False)
class Value:
    at: Location

    is_text = False
    """Some of it is known to be text."""

    @property
    def inside(self) -> Sequence["Value"]:
        """The values that it is made of."""
        return ()


class Later:
    """Values that are worked out when first gone through.

    Most of a program only goes into what we can't follow, and matters only if that is in a prompt.
    """

    def __init__(self, work_out: Callable[[], Sequence[Value]]) -> None:
        self._work_out = work_out

    @cached_property
    def _values(self) -> Sequence[Value]:
        return self._work_out()

    def __iter__(self) -> Iterator[Value]:
        return iter(self._values)


@dataclass(eq=False)
class Unknown(Value):
    stands_for_text: bool = False
    """It is the program's own text, and no run-time value, whatever went into it."""
    ingredients: Iterable[Value] = ()
    """What went into it. It hides any prose among them."""
    namesakes: Iterable[Value] = ()
    """What it may be, going by its name alone."""

    @property
    def inside(self) -> Sequence[Value]:
        return [*self.ingredients, *self.namesakes]


@dataclass(eq=False)
class Plain(Value):
    """A number, a truth value or the like."""

    truth: bool | None = None


@dataclass(eq=False)
class Text(Value):
    """Text that is written in one place. A span with a variable is a hole for another value."""

    spans: Sequence[Span]
    quoted: Sequence[Quoted] = ()
    """The string literals that it stands in. With none, it can't be edited."""
    fills: Mapping[int, Value] = field(default_factory=dict)
    """The value of each hole, under the start of its span."""

    is_text = True

    @property
    def inside(self) -> Sequence[Value]:
        return [fill for _, _, fill in self.holes]

    @cached_property
    def holes(self) -> Sequence[tuple[str, Location, Value]]:
        """Lists the name, the place and the value of each hole."""
        return [
            (span.variable, Location(self.at.source, span.start, span.end), self.fills[span.start])
            for span in self.spans
            if span.variable
        ]

    @cached_property
    def written(self) -> str:
        return "".join([span.text for span in self.spans if not span.variable])

    @cached_property
    def passage(self) -> Passage:
        spans = self.spans or [Span("", self.at.end, self.at.end)]
        return QuotedText(self.at.source, spans, self.quoted)


class Condition(NamedTuple):
    name: str
    """How it is spelt, which is how a sample can settle it."""
    scope: Hashable
    """Tells apart conditions that are only spelt alike."""


@dataclass(eq=False)
class Choice(Value):
    condition: Condition
    yes: Value
    no: Value

    def __post_init__(self) -> None:
        self.is_text = self.yes.is_text or self.no.is_text
        self.has_list = is_list(self.yes) or is_list(self.no)

    @property
    def inside(self) -> Sequence[Value]:
        return self.yes, self.no


@dataclass(eq=False)
class Series(Value):
    """The items of a list, or the pieces of a text that is built up."""

    members: Sequence[Value] = ()
    is_list: bool = False

    def __post_init__(self) -> None:
        self.is_text = not self.is_list and any(each.is_text for each in self.members)

    @property
    def inside(self) -> Sequence[Value]:
        return self.members


@dataclass(eq=False)
class Table(Value):
    fields: Mapping[str, Value]

    @property
    def inside(self) -> Sequence[Value]:
        return list(self.fields.values())


@dataclass(eq=False)
class Instance(Value):
    """A class, or an object of it. The class is None if it isn't the project's."""

    of: Class | None
    arguments: Mapping[str, Callable[[], Value]] = field(default_factory=dict)
    """Each is worked out only when it is asked for."""

    @property
    def inside(self) -> Sequence[Value]:
        return [each() for each in self.arguments.values()]


@dataclass(eq=False)
class Module(Value):
    """A module, or any other name from outside the file that isn't found in the project."""

    name: str
    importer: Path
    is_library: bool = False


@dataclass(eq=False)
class Frame:
    """One call of a function."""

    arguments: Mapping[Parameter, "Argument"] = field(default_factory=dict)
    receiver: Instance | None = None
    callers: tuple[Function, ...] = ()
    values: dict[Term, Value] = field(default_factory=dict)


Argument = tuple[Term, Frame] | Value
"""An argument is worked out only if the function's text depends on it."""


@dataclass(eq=False)
class Closure(Value):
    function: Function
    frame: Frame
    receiver: Instance | None = None


def is_list(value: Value) -> bool:
    if isinstance(value, Choice):
        return value.has_list
    return isinstance(value, Series) and value.is_list
