"""A prompt with its counts, and a bundle of them with their sum."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from promptsize.base.guards import NESTING
from promptsize.base.text.source import Location
from promptsize.model.measuring.never_trim import protected_names
from promptsize.model.measuring.parts import Measured, MeasuredPart, MeasuredSection
from promptsize.model.measuring.text import MeasuredText
from promptsize.model.measuring.units import PERMANENT_TOKENS, TOKENS, Limit, Unit, limits_of
from promptsize.model.prompt import Part, Prompt
from promptsize.model.settings.prompt import Settings
from promptsize.syntax.markdown.outline import Section


class MeasuredPrompt:
    def __init__(self, prompt: Prompt, settings: Settings, own_model: str | None = None) -> None:
        self.parsed = prompt
        self.settings = settings
        self.source = prompt.body.location.source
        self.path: Path = self.source.path
        self.name = prompt.name
        self.model = settings.model or own_model
        self.format = prompt.format
        self.tokenizer = prompt.tokenizer.name
        self.exact = prompt.tokenizer.exact and not (prompt.unknowns or prompt.estimates)
        self._limiting = settings if prompt.sent_whole else settings._replace(max_context=0)
        self.budget = self._limiting.budget
        self._names = protected_names(*settings.never_trim)
        self.body = MeasuredPart(prompt.body, prompt.tokenizer, self._names)

    @property
    def tokens(self) -> int:
        return self.body.tokens

    @cached_property
    def permanent_tokens(self) -> int | None:
        return self.size(PERMANENT_TOKENS) if self._counted(PERMANENT_TOKENS) else None

    @cached_property
    def never_trim_tokens(self) -> int:
        total = 0
        for part in self._loaded:
            if part.never_trim:
                total += part.own_tokens
            elif part.text:
                total += sum(part.text.tokens_between(*each) for each in part.text.protected)
        return total

    @property
    def limits(self) -> list[Limit]:
        return [limit for limit in limits_of(self._limiting) if self._counted(limit.unit)]

    @cached_property
    def parts(self) -> Sequence[Measured]:
        """The top level of the tree. Those that always load add up to `tokens`."""
        body, text = self.body, self.body.text
        parts: list[Measured] = []
        if text:
            root = text.outline.root
            loose = [Section("(text)", "text", start, start, end) for start, end in root.gaps()]
            sections = sorted([*loose, *root.sections], key=lambda section: section.start)
            parts += (MeasuredSection(text, section) for section in sections)
        parts += body.children
        if body.overhead:
            place = body.location._replace(end=body.location.start)
            framing = Part("(framing)", "framing", place, overhead=body.overhead)
            parts.append(MeasuredPart(framing, self.parsed.tokenizer, self._names, body.never_trim))
        return parts

    def texts(self) -> Iterator[MeasuredText]:
        return (part.text for part in self.body.descendants() if part.text)

    def require_readable(self) -> None:
        """Outlines wait until they are read, but one that nests too deep must be refused now."""
        for text in self.texts():
            # Each tag can hold six levels of headings.
            written = text.passage.text
            if "<" in written and (written.count("</") + 1) * 7 > NESTING:
                text.outline  # noqa: B018

    def largest(self, count: int) -> list[Measured]:
        """The costliest unprotected parts, looking inside any that is nearly all the text."""
        parts = list(self.parts)
        while dominant := next((p for p in parts if p.tokens > 0.8 * self.tokens), None):
            if sum(part.tokens for part in dominant.parts) * 2 < dominant.tokens:
                break
            parts = [part for part in parts if part is not dominant] + list(dominant.parts)
        free = (p for p in parts if p.loads == "always" and not p.never_trim and p.tokens)
        return heapq.nlargest(count, free, key=lambda part: part.tokens)

    def size(self, unit: Unit) -> int:
        return self.tokens if unit is TOKENS else sum(_size(p, unit) for p in self._counted(unit))

    def beyond(self, unit: Unit, allowed: int) -> Location:
        """From the first unit past `allowed` to the end of its text, in the prompt's own file."""
        place = self.body.location
        for part in self._counted(unit):
            if part.location.source is self.source:
                place = part.location
            if allowed < _size(part, unit):
                if part.text and part.text.passage.location.source is self.source:
                    index = max(0, allowed - part.overhead * unit.is_tokens)
                    return part.text.locate_from(unit.start_of(part.text, index))
                break
            allowed -= _size(part, unit)
        return place

    def parts_at(self, offset: int) -> list[Measured]:
        """The parts around a place in the prompt's own file, outermost first."""
        offset = min(offset, len(self.source.text) - 1)
        found: list[Measured] = []
        parts = self.parts
        while around := self._last_holding(parts, offset):
            found.append(around)
            parts = around.parts
        return found

    def _last_holding(self, parts: Sequence[Measured], offset: int) -> Measured | None:
        """Sections come first and in order, and there can be thousands."""
        sections = bisect_left(parts, True, key=lambda part: isinstance(part, MeasuredPart))
        after = bisect_right(parts, offset, hi=sections, key=lambda part: part.location.start)
        for part in reversed([*parts[max(0, after - 1) : after], *parts[sections:]]):
            source, start, end = part.location
            holds = source is self.source and start <= offset < end
            # Groups can interleave, so one holds only what its members hold.
            if holds and (part.kind != "group" or self._last_holding(part.parts, offset)):
                return part
        return None

    def _counted(self, unit: Unit) -> list[MeasuredPart]:
        if unit is PERMANENT_TOKENS:
            return [part for part in self._loaded if part.parsed.permanent]
        return self._loaded

    @cached_property
    def _loaded(self) -> list[MeasuredPart]:
        return self.body.loaded()


class Bundle:
    permanent_tokens = None

    def __init__(
        self, name: str, settings: Settings, members: Sequence[MeasuredPrompt], path: Path
    ) -> None:
        self.name = name
        self.settings = settings
        self.members = members
        self.path = path
        """Of the budget file that declares it."""
        self.tokenizer = ", ".join(dict.fromkeys(member.tokenizer for member in members))
        self.exact = all(member.exact for member in members)
        self.budget = settings.budget
        self.limits = limits_of(settings)

    @property
    def tokens(self) -> int:
        return self.size(TOKENS)

    @property
    def fits(self) -> bool:
        return all(self.size(unit) <= most for unit, most in self.limits)

    @property
    def never_trim_tokens(self) -> int:
        return sum(member.never_trim_tokens for member in self.members)

    def size(self, unit: Unit) -> int:
        return sum(member.size(unit) for member in self.members)

    def beyond(self, unit: Unit, allowed: int) -> Location:
        for member in self.members:
            if allowed < member.size(unit):
                return member.beyond(unit, allowed)
            allowed -= member.size(unit)
        return Location.of_file(self.path)


Budgeted = MeasuredPrompt | Bundle


def _size(part: MeasuredPart, unit: Unit) -> int:
    return part.overhead * unit.is_tokens + (unit.size(part.text) if part.text else 0)
