"""Does to known text what a program's string functions do, through its holes and branches."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import count

from promptsize.base.text.source import Location
from promptsize.base.text.spans import Cutter, Span, strip_end, strip_start
from promptsize.formats.code.following.building import generated, holding
from promptsize.formats.code.following.inspecting import hides_text
from promptsize.formats.code.following.values import Choice, Series, Text, Unknown, Value
from promptsize.formats.code.parsing.terms import spelling
from promptsize.syntax.quoting import dedented

PERCENT_FIELDS = re.compile(
    r"%[%n]|%(?:\((?P<path>\w+)\)|\[?(?P<number>\d+)[\]$])?[-+#0]*\d*(?:\.\d+)?[sdifgqrvwxbtT]"
)
DOLLAR_FIELDS = re.compile(r"\$\$|\$(\{)?(?P<path>[^\W\d]\w*)(?(1)\})")
_ESCAPED = {"$$": "$", "{{": "{", "}}": "}", "%%": "%", "%n": "\n"}


class _Blank(Unknown):
    """A field that nothing has filled yet."""


def mapped(value: Value, change: Callable[[Text], Text], *, end: int | None = None) -> Value:
    """Changes each text in a value or, given 0 or -1, only those at that end of it."""
    done: dict[Value, Value] = {}

    def visit(value: Value) -> Value:
        if value.is_text and value not in done:
            done[value] = changed(value)
        return done.get(value, value)

    def changed(value: Value) -> Value:
        if isinstance(value, Choice):
            return replace(value, yes=visit(value.yes), no=visit(value.no))
        if isinstance(value, Series):
            edge = None if end is None else end % len(value.members)
            members = [visit(v) if edge in (None, at) else v for at, v in enumerate(value.members)]
            return replace(value, members=members)
        assert isinstance(value, Text)
        text = change(value)
        spans = text.spans if end is None else [text.spans[end]] if text.spans else []
        starts = (span.start for span in spans if span.variable and span.start in value.fills)
        return replace(text, fills={**text.fills, **{s: visit(text.fills[s]) for s in starts}})

    return visit(value)


def stripped(value: Value, ends: tuple[int, ...], characters: str | None = None) -> Value:
    for end in ends:
        value = _stripped(value, end, characters)
    return value


def _stripped(value: Value, end: int, characters: str | None) -> Value:
    strip = strip_end if end else strip_start
    return mapped(value, lambda text: replace(text, spans=strip(text.spans, characters)), end=end)


def without_margin(value: Value, *, trims: bool) -> Value:
    """Dedents a text. If it `trims`, the first line is exempt and blank ends go."""
    if not isinstance(value, Text):
        return value
    spans, indent = dedented(value.spans, skip_first=trims)
    if trims:
        spans = strip_end(strip_start(spans, "\n"), "\n")
    quoted = [each._replace(quoting=each.quoting._replace(indent=indent)) for each in value.quoted]
    return replace(value, spans=spans, quoted=quoted)


def formatted(
    value: Value, fields: re.Pattern[str], arguments: Mapping[str, tuple[Location, Value]]
) -> Value:
    """Fills the fields of a text. Positional arguments are named 0, 1 and so on."""
    positions = count()

    def fill(match: re.Match[str], at: Location) -> tuple[str, Value]:
        if match[0] in _ESCAPED:
            return match[0], generated(at, _ESCAPED[match[0]])
        number = match.groupdict().get("number")
        name = match["path"] or str(int(number) - 1 if number else next(positions))
        place, argument = arguments.get(name) or (at, _Blank(at))
        if fields is PERCENT_FIELDS and not match["path"] and place is not at:
            name = spelling(place)
        # What can't be followed is reported at the argument, where it can be mended.
        return name, holding(place, argument, name) if hides_text(argument) else argument

    def filled(text: Text) -> Text:
        blanks = ((name, at) for name, at, each in text.holes if isinstance(each, _Blank))
        late = {at.start: arguments[name][1] for name, at in blanks if name in arguments}
        return _with_holes(replace(text, fills={**text.fills, **late}), fields, fill)

    return mapped(value, filled)


def replaced(value: Value, old: str, place: Location, new: Value) -> Value:
    pattern, name = re.compile(re.escape(old)), spelling(place)
    fill = holding(place, new) if hides_text(new) else new
    return mapped(value, lambda text: _with_holes(text, pattern, lambda *_: (name, fill)))


def _with_holes(
    text: Text,
    pattern: re.Pattern[str],
    fill: Callable[[re.Match[str], Location], tuple[str, Value]],
) -> Text:
    """Makes a hole of each match, which keeps its spelling in the text as written."""
    cutter, fills = Cutter(text.spans), dict(text.fills)
    masked = "".join("\0" * len(span.text) if span.variable else span.text for span in text.spans)

    def spans() -> Iterator[Span]:
        done = 0
        for match in pattern.finditer(masked):
            if "\0" not in match[0]:
                inside = [span for span in cutter.cut(*match.span()) if span.text]
                at = Location(text.at.source, inside[0].start, inside[-1].end)
                name, fills[at.start] = fill(match, at)
                yield from cutter.cut(done, match.start())
                yield Span(match[0], at.start, at.end, variable=name)
                done = match.end()
        yield from cutter.cut(done, len(masked))

    return replace(text, spans=list(spans()), fills=fills)
