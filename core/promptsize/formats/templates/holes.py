"""The interpolations of a string in source code, which are filled before any template sees it."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.passage import Passage
from promptsize.formats.templates.placeholders import write_variable
from promptsize.formats.templates.run import Run, Work
from promptsize.formats.templates.unknown import Unknown
from promptsize.formats.templates.variables import Variables


class Hole(NamedTuple):
    start: int
    end: int
    expression: str
    options: Sequence["Text"] = ()
    """A constant's text or, where `expression` is a condition, the text for yes and for no."""


class Text(NamedTuple):
    text: str
    holes: Sequence[Hole]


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
            write_variable(self, hole.expression)
            return
        is_first = is_constant or self._holds(hole.expression)
        text, holes = hole.options[not is_first]
        done = 0
        for inner in holes:
            self.add(self.span(text[done : inner.start]))
            self._fill(inner)
            done = inner.end
        self.add(self.span(text[done:]))

    def _holds(self, condition: str) -> bool:
        return bool(self.variables.samples.get(condition, Unknown(self, condition)))
