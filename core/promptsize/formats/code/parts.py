"""Makes a prompt of a value, with a part for each piece that is written in its own definition."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location
from promptsize.base.text.spans import Cutter, Span, text_of
from promptsize.formats.code.composition import Candidate, Composition, included
from promptsize.formats.code.following.building import holding
from promptsize.formats.code.following.inspecting import has_words
from promptsize.formats.code.following.values import Choice, Plain, Series, Table, Text, Value
from promptsize.formats.code.parsing.terms import encloses, spelling
from promptsize.formats.code.strings import numbered
from promptsize.formats.templates.filling import Renderer, filled_part, language_of
from promptsize.model.prompt import Inclusion, Part, Prompt
from promptsize.model.reading import Reading

_MOST_PIECES = 10_000
_TOKEN_START = re.compile(r"(?<=\n)(?=[^\s/])|(?<=\S)(?= \S)")
"""Where every tokenizer that we know of starts a new token."""


class _Piece(NamedTuple):
    key: str
    value: Value
    continues: bool
    """It is appended to the piece before."""


class _Filled(NamedTuple):
    piece: _Piece
    at: Location
    passage: Passage
    spans: list[Span]


class PromptMaker:
    def __init__(self, format: str, reading: Reading) -> None:
        self.renderer = Renderer(reading)
        self._format = format
        self._reading = reading

    def prompt(self, candidate: Candidate) -> Prompt:
        """Text that stands outside the definition is included, and isn't editable."""
        name, at, composition, former_names, are_tools = candidate
        pieces = list(islice(_pieces(composition, composition.value), _MOST_PIECES + 1))
        if len(pieces) > _MOST_PIECES:
            message = f"The prompt has more than the limit of {_MOST_PIECES:,} pieces."
            raise Unreadable(message, at.first_line())
        pieces = pieces or [_Piece("", Series(at), continues=False)]
        filled = _at_token_starts([self._filled(each, at, composition) for each in pieces])
        open_conditions = composition.open_conditions()
        prompt = self.renderer.prompt(
            self._format,
            Part(name, "strings", at),
            name=name,
            unknowns=open_conditions,
            estimates=["the costliest branch"] if open_conditions else [],
            omissions=composition.omissions(),
        )
        others = [
            self._filled(_Piece("", each, continues=False), at, composition)
            for each in _alternatives(composition, pieces, at)
        ]
        # This drops what the renderer noted of them, since they aren't counted.
        self.renderer.prompt(self._format, prompt.body)
        parts = list(_parts(name, filled, others))
        if len(parts) == 1 and not pieces[0].key:
            body = parts[0]._replace(location=at)
        else:
            body = prompt.body._replace(parts=list(_by_tool(parts)) if are_tools else parts)
        inclusions = [*prompt.inclusions, *composition.inclusions(), *_loose(composition, at)]
        return prompt._replace(body=body, inclusions=inclusions, former_names=former_names)

    def _filled(self, piece: _Piece, home: Location, composition: Composition) -> _Filled:
        value = piece.value
        if not encloses(home, value.at):
            name = spelling(home.first_line()) if value.is_text else spelling(value.at)
            value = holding(home.first_line(), value, name)
        passage, holes = composition.holed(value)
        # Where a string interpolates, that is what `variables` is for.
        settings = self._reading.settings
        language = settings.template if holes else language_of(passage.text, self._reading)
        return _Filled(piece, value.at, passage, self.renderer.fill(passage, language, holes))


def _pieces(composition: Composition, value: Value, key: str = "") -> Iterator[_Piece]:
    """Yields the texts and unknowns on the costliest way."""
    prefix = f"{key}." if key else ""
    if isinstance(value, Choice):
        yield from _pieces(composition, composition.branches.taken(value), key)
    elif isinstance(value, Table):
        for name, each in value.fields.items():
            yield from _pieces(composition, each, prefix + name)
    elif isinstance(value, Series) and value.is_list:
        for index, each in enumerate(value.members):
            yield from _pieces(composition, each, f"{prefix}{index}")
    elif isinstance(value, Series):
        inner = (piece for each in value.members for piece in _pieces(composition, each, key))
        yield from (each._replace(continues=at > 0) for at, each in enumerate(inner))
    elif not isinstance(value, Plain):
        yield _Piece(key, value, continues=False)


def _outermost(composition: Composition) -> Iterator[tuple[Value, bool]]:
    """Yields the values that are in no hole, and whether each is a piece of a longer text."""
    waiting, seen = [(composition.value, False)], set()
    while waiting:
        value, is_piece = waiting.pop()
        if value in seen:
            continue
        seen.add(value)
        if isinstance(value, Choice | Series | Table):
            is_piece = is_piece or (isinstance(value, Series) and not value.is_list)
            waiting += ((each, is_piece) for each in reversed(value.inside))
        else:
            yield value, is_piece


def _alternatives(composition: Composition, taken: Sequence[_Piece], home: Location) -> list[Text]:
    """Lists the definition's own texts that only a cheaper way sends."""
    places = {each.value.at for each in taken}
    texts = (each for each, _ in _outermost(composition) if isinstance(each, Text))
    own = (each for each in texts if encloses(home, each.at) and each.at not in places)
    return [each for each in own if has_words(each.written)]


def _loose(composition: Composition, home: Location) -> Iterator[Inclusion]:
    """Ties to the whole definition what has no place of its own in the counted text."""
    counted = set(composition.counted)
    for value, is_piece in _outermost(composition):
        if not encloses(home, value.at) or (is_piece and value not in counted):
            yield from included(home.first_line() if value in counted else home, value)
        elif not value.is_text:
            yield from included(value.at, value)


def _at_token_starts(pieces: Sequence[_Filled]) -> list[_Filled]:
    """Moves each seam in a built text on to a token's start, so that the parts add up to it."""
    kept: list[_Filled] = []
    last = ""
    for each in pieces:
        if not each.piece.continues:
            kept.append(each)
            last = text_of(each.spans)[-1:]
            continue
        cutter, before = Cutter(each.spans), kept[-1]
        start = _TOKEN_START.search(last + cutter.text, len(last))
        seam = start.start() - len(last) if start else len(cutter.text)
        seam = seam if last else 0
        is_whole = seam == len(cutter.text)
        end = len(before.passage.text)
        for span in each.spans if is_whole else cutter.cut(0, seam):
            origin = span.origin_in(each.passage)
            before.spans.append(span._replace(start=end, end=end, literal=False, origin=origin))
        if not is_whole:
            kept.append(each._replace(spans=cutter.cut(seam, len(cutter.text))))
        last = cutter.text[-1:] or last
    return kept


def _parts(name: str, counted: Sequence[_Filled], others: Sequence[_Filled]) -> Iterator[Part]:
    repeats: Counter[str] = Counter()
    for index, (piece, at, passage, spans) in enumerate([*counted, *others]):
        repeats[piece.key] += 1
        label = numbered(piece.key or name, repeats[piece.key])
        part = filled_part(label, "string", at, passage, spans, continues=piece.continues)
        yield part if index < len(counted) else part._replace(loads="alternative")


def _by_tool(parts: Sequence[Part]) -> Iterator[Part]:
    """Gathers parts by the first step of their names."""
    for tool, group in groupby(parts, key=lambda part: part.name.partition(".")[0]):
        own = [part._replace(name=part.name.partition(".")[2] or tool) for part in group]
        yield Part(tool, "strings", own[0].location, parts=own, loads=own[0].loads)
