"""One rendering of a template, whatever its language: what it writes, asks and spends."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from promptsize.base.errors import Unreadable
from promptsize.base.guards import EXPANDED_BYTES, MIB
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location
from promptsize.base.text.spans import Origin, Span
from promptsize.formats.templates.unknown import Unknown
from promptsize.formats.templates.variables import Variables
from promptsize.model.prompt import Omission

STEPS = 250_000
CHARACTERS_PER_STEP = 256


class Work:
    """The work that a file may take: in steps, not seconds, so that every machine agrees."""

    def __init__(self, file_size: int = 0) -> None:
        self.limit = STEPS + file_size
        self.spent = 0


class Run:
    def __init__(
        self, passage: Passage, variables: Variables, work: Work, answers: Mapping[str, bool] = {}
    ) -> None:
        self.passage = passage
        self.variables = variables
        self.work = work
        self.answers = answers
        """The answers to questions about unknown values. Any other is answered with yes."""
        self.asked: Counter[str] = Counter()
        self.spans: list[Span] = []
        self.unknowns: dict[str, None] = {}
        self.estimates: dict[str, None] = {}
        self.omissions: dict[str, Omission] = {}
        """The first place of each, by its name."""
        self.has_just_stood_in = False
        """Whether the current tag has printed an unknown value."""
        self._equals: dict[str, str] = {}
        self._sample_copies: dict[str, Any] = {}
        self._charged_in_part: set[str] = set()
        self._size = 0
        self._outer_tag = 0, 0
        self._place = passage, 0, 0

    @property
    def tag(self) -> Origin:
        """The tag that is being worked on, in whichever file."""
        return Origin(*self._place)

    @property
    def location(self) -> Location:
        return self.tag.location.first_line()

    def visit(self, passage: Passage, start: int, end: int) -> None:
        self._place = passage, start, end
        self.has_just_stood_in = False
        if passage is self.passage:
            self._outer_tag = start, end
        self.spend(1)

    def spend(self, steps: int) -> None:
        self.work.spent += steps
        if self.work.spent > self.work.limit:
            message = (
                f"The template is still running after the limit of {STEPS:,} steps. "
                "Look for a loop that doesn't end, or a value that keeps growing."
            )
            raise Unreadable(message, self.location)

    def require_room(self, size: int) -> None:
        if size > EXPANDED_BYTES:
            message = f"The template expands past the limit of {EXPANDED_BYTES // MIB} MiB."
            raise Unreadable(message, self.location)

    def copy(self, passage: Passage, start: int, end: int) -> None:
        """Writes a stretch of a template as it stands."""
        text = passage.text[start:end]
        if passage is self.passage:
            self.add(Span(text, start, end, literal=True))
        else:
            self.add(Span(text, *self._outer_tag, origin=Origin(passage, start, end)))

    def note_copy(self, origin: Origin) -> None:
        """Records a stretch whose text is written later, inside other text."""
        self.spans.append(Span("", *self._outer_tag, origin=origin))

    def span(self, text: str, variable: str = "") -> Span:
        """Makes a span of what the current tag writes."""
        origin = None if self._place[0] is self.passage else self.tag
        return Span(text, *self._outer_tag, variable=variable, origin=origin)

    def add(self, span: Span) -> None:
        self._size += len(span.text)
        self.require_room(self._size)
        self.spend(1 + len(span.text) // CHARACTERS_PER_STEP)
        self.spans.append(span)

    def indent_from(self, first: int, indent: str) -> None:
        """Indents each line written since there were `first` spans."""
        spans = self.spans[first:]
        del self.spans[first:]
        self.spend(len(spans))
        at_margin = True
        for span in spans:
            self._size -= len(span.text)
            self.require_room(span.text.count("\n") * len(indent))
            text = indent + span.text if at_margin and span.text else span.text
            at_margin = text.endswith("\n") if text else at_margin
            text = text[:-1].replace("\n", f"\n{indent}") + text[-1:]
            self.add(span._replace(text=text, literal=False))

    def value(self, name: str) -> Any:
        if name not in self.variables.samples:
            return self.unknown(name)
        if name not in self._sample_copies:
            # A template can change a list, which the next run must not see.
            self._sample_copies[name] = deepcopy(self.variables.samples[name])
        return self._sample_copies[name]

    def unknown(self, name: str) -> Unknown | None:
        return Unknown(self, name)

    def stand_in(self, name: str, *, in_part: bool = False) -> None:
        """Marks the place of a value that isn't known, with its allowance if it has one."""
        allowance = self.variables.allowances.get(name)
        if allowance is None:
            self.unknowns[name] = None
        else:
            self.estimates[f"{name} by its allowance"] = None
        self.has_just_stood_in = True
        if in_part:
            if name in self._charged_in_part:
                allowance = 0
            self._charged_in_part.add(name)
        self.add(self.span("", name)._replace(allowance=allowance or 0))

    def omit(self, name: str, what: str) -> None:
        """Notes that the current tag sends uncounted text, unless `name` has an allowance."""
        if name not in self.omissions and name not in self.variables.allowances:
            self.omissions[name] = Omission.of_variable(self.location, what, name)

    def omit_included_file(self) -> None:
        """Notes that the value which has just stood in names a file that the tag includes."""
        name = self.spans[-1].variable
        if name not in self.variables.allowances:
            message = (
                "The count leaves out what this includes, as its name isn't known. "
                f"Give {json.dumps(name, ensure_ascii=False)} a sample in variables."
            )
            self.omissions.setdefault(name, Omission(self.location, message))

    def decide(self, value: Unknown, question: str = "") -> bool:
        question = value.expression + question
        self.spend(1 + len(question) // CHARACTERS_PER_STEP)
        self.asked[question] += 1
        if value.name not in self.variables.allowances:
            self.unknowns[value.name] = None
        self.estimates["the costliest branch"] = None
        return self.answers.get(question, True)

    def decide_equal(self, value: Unknown, other: str) -> bool:
        """Decides whether a value equals `other`. Once it equals one thing it equals no other."""
        if value.expression not in self._equals and self.decide(value, f" == {other}"):
            self._equals[value.expression] = other
        return self._equals.get(value.expression) == other


@contextmanager
def stopping_recursion(run: Run) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        message = "The template nests too deep. Look for an include or a macro that repeats itself."
        raise Unreadable(message, run.location) from None
