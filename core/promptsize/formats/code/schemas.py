"""Finds the schemas that tell a model how to answer, whose descriptions are sent to it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from promptsize.base.text.source import Location
from promptsize.formats.code import signs
from promptsize.formats.code.composition import Candidate, LiteralKey, literals_in
from promptsize.formats.code.following.inspecting import hides_text, reachable
from promptsize.formats.code.following.values import Table, Text, Value
from promptsize.formats.code.parsing.files import scopes_in
from promptsize.formats.code.parsing.terms import Call, Class, Name, Term, operands_of
from promptsize.formats.code.program import Program
from promptsize.formats.code.searching import AnyOf
from promptsize.formats.code.strings import numbered
from promptsize.formats.code.tool_parameters import (
    described_parameters,
    labels_in,
    unfollowed_schema,
)

_NAME = "(schemas)"
_ASKING_CALL = AnyOf(
    *("with_?structured_?output", "(?:generate|stream)_?object", "zod(?:response|text)format"),
    any_case=True,
)
# Web frameworks have a `response_model` too.
_ASKING_KEY = AnyOf(
    "(?:response|text)_?format", "(?:output|result)_type", "response_?schema", any_case=True
)
_DESCRIBES = AnyOf(r"Field\([^()]*description ?=", r"\.describe\(")

_Descriptions = Sequence[tuple[str, Value]]


def schemas_of(program: Program, in_tools: set[LiteralKey]) -> Candidate | None:
    """Makes one prompt of a file's schemas, with a part for each description."""
    taken = set(in_tools)
    places_taken: set[Location] = set()
    places: list[Location] = []
    fields: dict[str, Value] = {}
    repeats: Counter[str] = Counter()
    for schema, at, descriptions in (*_worded_for_a_model(program), *_asked_for(program)):
        for key, value in descriptions:
            literals = literals_in(_texts(value))
            if not literals <= taken or (hides_text(value) and value.at not in places_taken):
                taken |= literals
                places_taken.add(value.at)
                repeats[name := f"{schema}.{key}"] += 1
                fields[numbered(name, repeats[name])] = value
                places += (each for each in (at, value.at) if each.source is at.source)
    if taken == in_tools:
        return None
    at = places[0]._replace(start=min(e.start for e in places), end=max(e.end for e in places))
    return program.candidate(_NAME, at, Table(at, fields))


def _worded_for_a_model(program: Program) -> Iterator[tuple[str, Location, _Descriptions]]:
    """Yields the schemas that give orders. Those of an API only say what each field is."""
    code = program.file.source
    if not _DESCRIBES.is_in(code.whole):
        return
    schemas = [
        (name, term.at, described_parameters(program.evaluator, [term]))
        for name, term in program.file.scope.names.items()
        if isinstance(term, Class | Call) and _DESCRIBES.is_in(term.at)
    ]
    # One schema that is plainly for a model speaks for its neighbours.
    is_near = signs.talks_to_a_model(code) or any(
        signs.instructs_a_model(_wording(descriptions), is_near_a_model=False)
        for _, _, descriptions in schemas
    )
    for name, at, descriptions in schemas if is_near else ():
        if signs.instructs_a_model(_wording(descriptions), is_near_a_model=True):
            yield name, at, descriptions


def _asked_for(program: Program) -> Iterator[tuple[str, Location, _Descriptions]]:
    """Yields the schemas that the file hands to a model, wherever they are written."""
    if not _may_ask(program.file.source.whole):
        return
    for scope in scopes_in(program.file.scope, _may_ask):
        for term in (schema for each in scope.labelled for schema in _schemas_in(each)):
            name = term.name if isinstance(term, Name) else "schema"
            described = described_parameters(program.evaluator, [term])
            yield name, term.at, described or [*unfollowed_schema(program.evaluator, name, term)]


def _may_ask(code: Location) -> bool:
    return _ASKING_CALL.is_in(code) or _ASKING_KEY.is_in(code)


def _schemas_in(term: Term) -> Sequence[Term]:
    items = term.arguments if isinstance(term, Call) else operands_of(term)
    labels = labels_in(items)
    if isinstance(term, Call) and _ASKING_CALL.joined.fullmatch(term.name):
        return [labels["schema"]] if "schema" in labels else items[:1]
    return [value for key, value in labels.items() if _ASKING_KEY.joined.fullmatch(key)]


def _wording(descriptions: _Descriptions) -> str:
    return "\n".join(each.written for _, value in descriptions for each in _texts(value))


def _texts(value: Value) -> list[Text]:
    return [each for each in reachable([value]) if isinstance(each, Text)]
