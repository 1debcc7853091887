"""Makes values out of others."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from promptsize.base.text.source import Location
from promptsize.base.text.spans import Span
from promptsize.formats.code.following.values import (
    Choice,
    Condition,
    Module,
    Plain,
    Text,
    Unknown,
    Value,
)
from promptsize.formats.code.parsing.terms import encloses, hole
from promptsize.syntax.quoting import Quoted


def derived(at: Location, ingredients: Iterable[Value], *, hides: bool = False) -> Unknown:
    """Makes the result of something that we can't do. It hides whatever prose went into it."""
    return Unknown(at, hides, ingredients)


def choice(at: Location, condition: Condition, yes: Value, no: Value) -> Value:
    """Makes a choice, unless neither arm has anything to count."""
    if all(isinstance(each, Unknown | Plain | Module) for each in (yes, no)):
        return derived(at, [yes, no])
    return yes if yes is no else Choice(at, condition, yes, no)


def through_choices(value: Value, change: Callable[[Value], Value]) -> Value:
    """Changes each value that a choice may come to."""

    @cache
    def changed(each: Value) -> Value:
        if isinstance(each, Choice):
            return choice(each.at, each.condition, changed(each.yes), changed(each.no))
        return change(each)

    return changed(value)


def any_of(at: Location, name: str, values: Sequence[Value]) -> Value:
    """Makes a choice among values, as a tree that stays shallow."""
    if len(values) <= 1:
        return values[0] if values else Unknown(at)
    half = len(values) // 2
    yes, no = any_of(at, name, values[:half]), any_of(at, name, values[half:])
    return choice(at, Condition(name, object()), yes, no)


def holding(at: Location, value: Value, name: str = "") -> Text:
    """Makes a text that is one hole."""
    return Text(at, [hole(at, name)], fills={at.start: value})


def generated(at: Location, text: str) -> Text:
    """Makes a text that something at a place gives rise to."""
    return Text(at, [Span(text, at.start, at.end)])


def concatenated(at: Location, pieces: Sequence[tuple[Location, Value]], between: str = "") -> Text:
    """Joins the values at some places. Those that are written there stay editable."""
    spans: list[Span] = []
    quoted: list[Quoted] = []
    fills: dict[int, Value] = {}
    for place, value in pieces:
        is_inline = isinstance(value, Text) and value.quoted and encloses(place, value.at)
        text = value if is_inline and isinstance(value, Text) else holding(place, value)
        if between and spans and text.spans:
            spans.append(Span(between, spans[-1].end, text.spans[0].start))
        spans += text.spans
        quoted += text.quoted
        fills.update(text.fills)
    return Text(at, spans, quoted, fills)
