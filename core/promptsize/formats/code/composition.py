"""What goes into one prompt of a program: what is counted, may be sent, or is left out."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base.lazy import cached_property
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location
from promptsize.formats.code.following.branches import Branches
from promptsize.formats.code.following.building import holding
from promptsize.formats.code.following.inspecting import has_prose, is_empty, reachable
from promptsize.formats.code.following.values import (
    Choice,
    Closure,
    Plain,
    Series,
    Table,
    Text,
    Value,
)
from promptsize.formats.templates.holes import Hole, HoledString
from promptsize.formats.templates.variables import Variables
from promptsize.model.prompt import PAIR_ROLES, Inclusion, Omission

LiteralKey = tuple[Path, int]
_PATH = re.compile(r"([\w-]+)[\w.\[\]-]*")
_LETTERS = re.compile(r"(?<!\\)[^\W\d_]{2}")


class Composition:
    def __init__(self, value: Value, variables: Variables, count: Callable[[str], int]) -> None:
        self.value = value
        self._variables = variables
        self._count = count
        self._holed: dict[Value, HoledString] = {}

    @cached_property
    def branches(self) -> Branches:
        return Branches(self.value, self._variables, self._count)

    @cached_property
    def counted(self) -> Sequence[Value]:
        """The values on the costliest way, in the order sent."""
        return list(self._walk(lambda choice: [self.branches.taken(choice)]))

    @cached_property
    def possible(self) -> Sequence[Value]:
        """The values on any way."""
        return list(self._walk(self.branches.possible))

    def _walk(self, arms_of: Callable[[Choice], Sequence[Value]]) -> Iterator[Value]:
        waiting, seen = [_placed(self.value)], set()
        while waiting:
            if (value := waiting.pop()) in seen:
                continue
            seen.add(value)
            yield value
            if isinstance(value, Choice):
                waiting += map(_placed, reversed(arms_of(value)))
            elif isinstance(value, Text):
                holes = reversed(value.holes)
                waiting += (v for name, _, v in holes if v.is_text and not self._is_given(name))
            elif isinstance(value, Series | Table):
                waiting += map(_placed, reversed(value.inside))

    def _is_given(self, name: str) -> bool:
        return self._variables.describes(name)

    def holed(self, value: Value) -> HoledString:
        """Returns a value as the renderer takes it, with each branch decided."""
        if value not in self._holed:
            self._holed[value] = self._with_holes(value)
        return self._holed[value]

    def _with_holes(self, value: Value) -> HoledString:
        if isinstance(value, Choice):
            return self.holed(self.branches.taken(value))
        if isinstance(value, Series | Plain) and (value.is_text or not _is_list(value)):
            holes = [Hole(0, 0, "", self.holed(each)) for each in value.inside]
            return HoledString(Passage(value.at.source.at(value.at.start)), holes)
        text = value if isinstance(value, Text) else holding(value.at, value)
        holes, offset = [], 0
        for span in text.spans:
            if span.variable:
                fill = text.fills[span.start]
                known = self.holed(fill) if fill.is_text or is_empty(fill) else None
                holes.append(Hole(offset, offset + len(span.text), span.variable, known))
            offset += len(span.text)
        return HoledString(text.passage, holes)

    def open_conditions(self) -> list[str]:
        """Names the conditions that no sample settles."""
        choices = (each for each in self.counted if isinstance(each, Choice))
        return [each.condition.name for each in choices if len(self.branches.possible(each)) > 1]

    def omissions(self) -> list[Omission]:
        """Lists the program's own text that can't be followed, in any branch that may be taken."""
        found: dict[str, Omission] = {}
        for expression, at in _unfollowed(self.possible):
            # One allowance stands for a variable with all its members.
            name = path[1] if (path := _PATH.fullmatch(expression)) else expression
            if not self._is_given(expression) and name not in self._variables.allowances:
                what = f"the text of {expression}, which can't be followed"
                found.setdefault(name, Omission.of_variable(at.first_line(), what, name))
        return list(found.values())

    def inclusions(self) -> Iterator[Inclusion]:
        """Yields each text that may go into another, in any branch and through any function."""
        for each in reachable([self.value]):
            for _, at, fill in each.holes if isinstance(each, Text) else ():
                yield from included(at, fill)


class Candidate(NamedTuple):
    """What may become a prompt."""

    name: str
    at: Location
    composition: Composition
    former_names: tuple[str, ...] = ()
    are_tools: bool = False


def included(at: Location, value: Value) -> Iterator[Inclusion]:
    waiting, seen = [value], {value}
    while waiting:
        each = waiting.pop()
        if isinstance(each, Text):
            yield Inclusion(at, each.passage)
        else:
            waiting += (inner for inner in each.inside if inner not in seen)
            seen.update(each.inside)


def literals_in(values: Sequence[Value]) -> set[LiteralKey]:
    """Identifies the string literals with words in them that some values are written in."""
    return {
        (each.at.source.path, quoted.start)
        for each in values
        if isinstance(each, Text) and _LETTERS.search(each.written)
        if each.written not in PAIR_ROLES
        for quoted in each.quoted
        if _LETTERS.search(each.at.source.text, quoted.inner_start, quoted.inner_end)
    }


def unfollowed_additions(values: Sequence[Value]) -> set[LiteralKey]:
    """Identifies the text that can't be followed and stands beside the literals, not in a field."""
    literals = literals_in(values)
    fields = {
        at: fill
        for each in values
        if isinstance(each, Text)
        for quoted in each.quoted
        if (each.at.source.path, quoted.start) in literals
        for _, at, fill in each.holes
        if quoted.inner_start <= at.start < quoted.inner_end
    }
    fills = set(reachable(fields.values()))
    holes = _unfollowed([each for each in values if each not in fills])
    return {(at.source.path, at.start) for _, at in holes if at not in fields}


def _unfollowed(values: Sequence[Value]) -> Iterator[tuple[str, Location]]:
    holes = (hole for each in values if isinstance(each, Text) for hole in each.holes)
    for expression, at, fill in holes:
        if not fill.is_text and (isinstance(fill, Closure) or has_prose([fill])):
            yield expression, at


def _is_list(value: Value) -> bool:
    return isinstance(value, Series) and value.is_list


def _placed(value: Value) -> Value:
    """Gives an unknown a hole of its own, where it isn't in one."""
    is_known = isinstance(value, Text | Choice | Series | Table | Plain)
    return value if is_known else holding(value.at, value)
