"""A program's expressions, in no particular language.

There are no statements. A variable stands for the term that it holds at that point, so `+=` has
become an `Appended`, an `if` a `Branch` and a loop a `Repeated`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from promptsize.base.lazy import cached_property
from promptsize.base.text.source import Location
from promptsize.base.text.spans import Span
from promptsize.syntax.quoting import Quoted

if TYPE_CHECKING:
    from promptsize.formats.code.parsing.scopes import Scope

_USED_AS_TARGET = re.compile(r"(?<![\w$.])([\w$]++)(?: *+\+?=(?![=>])|[.\[,])")


@dataclass(eq=False)
class Term:
    at: Location


@dataclass(eq=False)
class Opaque(Term):
    """An expression of which we know only what goes into it."""

    operands: Sequence[Term] = ()


@dataclass(eq=False)
class Textless(Term):
    """A number, a truth value or the like."""


@dataclass(eq=False)
class Literal(Term):
    spans: Sequence[Span]
    """A span with a variable is an interpolation."""
    quoted: Sequence[Quoted] = ()
    interpolations: Mapping[int, Term] = field(default_factory=dict)
    """Each is under the start of its span."""


@dataclass(eq=False)
class Sum(Term):
    operands: Sequence[Term]


@dataclass(eq=False)
class Appended(Term):
    """A string, a builder or a list, and then what other statements add to it."""

    pieces: Sequence[Term] = ()


@dataclass(eq=False)
class Negation(Term):
    operand: Term


@dataclass(eq=False)
class Equality(Term):
    left: Term
    right: Term


@dataclass(eq=False)
class Branch(Term):
    condition: Term
    yes: Term
    no: Term


@dataclass(eq=False)
class Parameter(Term):
    """A parameter of a function, or the variable of a loop."""

    name: str
    default: Term | None = None
    among: Term | None = None
    """What the loop goes through."""


@dataclass(eq=False)
class Repeated(Term):
    variable: Parameter
    items: Term
    body: Term


@dataclass(eq=False)
class Label(Term):
    """A key or a keyword, with its value."""

    name: str
    value: Term


@dataclass(eq=False)
class Spread(Term):
    value: Term


@dataclass(eq=False)
class Collection(Term):
    """A list or, if its items are labels, a table."""

    items: Sequence[Term]


@dataclass(eq=False)
class Name(Term):
    name: str
    scope: "Scope"
    local: Term | None
    """What its own scope has bound it to so far."""


@dataclass(eq=False)
class Member(Term):
    owner: Term
    name: str


@dataclass(eq=False)
class Item(Term):
    owner: Term
    key: Term


@dataclass(eq=False)
class Call(Term):
    callee: Term
    arguments: Sequence[Term]

    @property
    def name(self) -> str:
        return self.callee.name if isinstance(self.callee, Name | Member) else ""


@dataclass(eq=False)
class AddedBy(Term):
    """What a call appends to the builder or the list that is one of its arguments."""

    call: Call
    position: int


@dataclass(eq=False)
class AddedInside(Term):
    """What a call of an inner function adds to a variable around it."""

    call: Call
    added: Term


@dataclass(eq=False)
class AddedByMethods(Term):
    """What the other methods of a class add to an attribute that one of them sets."""

    name: str
    setter: "Scope"


@dataclass(eq=False)
class Change(Term):
    """Something that is done to a variable and that we don't follow, with what goes into it."""

    operands: Sequence[Term]


@dataclass(eq=False)
class Stored(Term):
    """A value that is put into a table."""

    key: str
    value: Term


@dataclass(eq=False)
class Import(Term):
    module: str
    member: str = ""


@dataclass(eq=False)
class Function(Term):
    name: str
    body: "Callable[[], Scope]"
    """Reads the body when first called, since few of a file's functions matter."""

    @cached_property
    def targets(self) -> set[str]:
        """The names that it may change, going by its text."""
        return set(_USED_AS_TARGET.findall(self.at.text))


@dataclass(eq=False)
class Class(Term):
    name: str
    scope: "Scope"
    bases: Sequence[Term] = ()
    is_partial: bool = False
    """Other files may declare more of its members."""


def operands_of(term: Term) -> Sequence[Term]:
    """Lists the terms that are written inside a term."""
    match term:
        case Opaque(_, operands) | Sum(_, operands) | Appended(_, operands):
            return operands
        case Collection(_, items):
            return items
        case Label(_, _, value) | Spread(_, value) | Member(_, value):
            return [value]
        case Branch(_, _, first, second) | Repeated(_, _, first, second) | Item(_, first, second):
            return [first, second]
        case Call(_, callee, arguments):
            return [callee, *arguments]
    return []


def encloses(outer: Location, inner: Location) -> bool:
    return outer.source is inner.source and outer.start <= inner.start and inner.end <= outer.end


def spelling(at: Location) -> str:
    """Spells an expression on one short line, to name the variable that stands for it."""
    text = " ".join(at.source.text[at.start : min(at.end, at.start + 200)].split()) or "?"
    return text if len(text) <= 60 else f"{text[:59]}…"


def hole(at: Location, name: str = "") -> Span:
    """Makes the span that keeps the place of an expression's text."""
    name = name or spelling(at)
    return Span(f"{{{name}}}", at.start, at.end, variable=name)
