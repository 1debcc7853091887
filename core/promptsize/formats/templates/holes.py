"""The interpolations of a string in source code, which are filled before any template sees it."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.passage import Passage
from promptsize.formats.templates.placeholders import write_variable
from promptsize.formats.templates.run import Run, Work
from promptsize.formats.templates.unknown import Unknown
from promptsize.formats.templates.variables import Variables
from promptsize.model.prompt import Inclusion


class Hole(NamedTuple):
    start: int
    end: int
    expression: str
    options: Sequence["HoledString"] = ()
    """A constant's text or, where `expression` is a condition, the text for yes and for no."""
    hides_text: bool = False
    """It stands for the program's own text, as a call does, and not for a run-time value."""


class HoledString(NamedTuple):
    passage: Passage
    holes: Sequence[Hole]


def constants_in(string: HoledString) -> Iterator[Inclusion]:
    """Yields all that may fill a string's holes, at any depth and in any branch."""
    waiting, seen = [string], {string.passage}
    while waiting:
        passage, holes = waiting.pop()
        for hole in holes:
            for option in hole.options:
                yield Inclusion(passage.locate(hole.start, hole.end), option.passage)
                if option.passage not in seen:
                    seen.add(option.passage)
                    waiting.append(option)


def masked(text: str, holes: Sequence[Hole]) -> str:
    return apply_edits(text, [Edit(start, end, "_" * (end - start)) for start, end, *_ in holes])


class RunWithHoles(Run):
    def __init__(
        self,
        passage: Passage,
        variables: Variables,
        work: Work,
        answers: Mapping[str, bool],
        holes: Sequence[Hole],
    ) -> None:
        super().__init__(passage, variables, work, answers)
        self._holes = holes

    def copy(self, passage: Passage, start: int, end: int) -> None:
        holes = self._holes if passage is self.passage else ()
        first, last = (bisect_left(holes, at, key=lambda hole: hole.start) for at in (start, end))
        for hole in holes[first:last]:
            super().copy(passage, start, hole.start)
            self.visit(passage, hole.start, hole.end)
            self._fill(hole)
            start = hole.end
        super().copy(passage, start, end)

    def _fill(self, hole: Hole) -> None:
        self.spend(1)
        is_constant = len(hole.options) == 1
        if not hole.options or (is_constant and self.variables.describes(hole.expression)):
            first = len(self.spans)
            write_variable(self, hole.expression)
            if hole.hides_text and self.has_just_stood_in:
                what = f"the text of {hole.expression}, which can't be followed"
                self.omit(self.spans[first].variable, what)
            return
        is_first = is_constant or self._holds(hole.expression)
        passage, holes = hole.options[0 if is_first else 1]
        done = 0
        for inner in holes:
            super().copy(passage, done, inner.start)
            self.visit(passage, inner.start, inner.end)
            self._fill(inner)
            done = inner.end
        super().copy(passage, done, len(passage.text))

    def _holds(self, condition: str) -> bool:
        return bool(self.variables.samples.get(condition, Unknown(self, condition)))
