"""Finds the descriptions of a tool's parameters."""

import re
from collections.abc import Iterator, Sequence

from promptsize.formats.code.following.evaluator import Evaluator
from promptsize.formats.code.following.inspecting import hides_text
from promptsize.formats.code.following.values import Module, Unknown, Value
from promptsize.formats.code.parsing.terms import (
    Call,
    Class,
    Collection,
    Function,
    Item,
    Label,
    Literal,
    Member,
    Name,
    Opaque,
    Sum,
    Term,
    operands_of,
)

DESCRIBING = ("describe", "description", "withdescription", "p", "toolparam", "tooldescription")
_PROPERTY = re.compile(r"add\w+Property")
"""LangChain4j's `addStringProperty(name, description)` and the like."""
SCHEMA = re.compile(r"(?i)^(?:input|args|parameters)_?(?:json)?_?schema$|^parameters$")
_ANNOTATED = re.compile(r"(?:typing\.)?Annotated\[")


def described_parameters(evaluator: Evaluator, terms: Sequence[Term]) -> list[tuple[str, Value]]:
    """Gathers the descriptions in schemas, through the names and models that they use."""
    found, seen = [], set()
    waiting = [("parameter", each) for each in reversed(terms)]
    while waiting:
        key, term = waiting.pop()
        if term in seen:
            continue
        seen.add(term)
        if given := _described_by(term):
            value = evaluator.value(given, evaluator.top)
            if value.is_text or (isinstance(value, Module) and hides_text(value)):
                found.append((key, value))
                waiting += [(key, term.callee)] if isinstance(term, Call) else []
                continue
        key = term.name if isinstance(term, Label) else key
        if isinstance(term, Label) and SCHEMA.match(term.name):
            found += unfollowed_schema(evaluator, key, term.value)
        given_up = evaluator.files.times_given_up
        if bound := evaluator.definition_of(term):
            waiting.append((key, bound))
        elif evaluator.files.times_given_up > given_up:
            found.append((key, Unknown(term.at, stands_for_text=True)))
        else:
            waiting += reversed([*_inside(key, term)])
    return found


def unfollowed_schema(evaluator: Evaluator, key: str, schema: Term) -> Iterator[tuple[str, Value]]:
    """Yields a stand-in for a schema that comes from an import that isn't found."""
    # A call such as `zodToJsonSchema(input)` or `Input.schema()` only converts it.
    while isinstance(schema, Call):
        owner = schema.callee.owner if isinstance(schema.callee, Member) else None
        if not (inner := next(iter(schema.arguments), owner)):
            return
        schema = inner
    value = evaluator.value(schema, evaluator.top)
    if isinstance(value, Module) and hides_text(value):
        yield key, Unknown(schema.at, stands_for_text=True)


def _inside(key: str, term: Term) -> Iterator[tuple[str, Term]]:
    if isinstance(term, Function):
        yield from ((key, each) for each in term.body().signature.annotations)
    elif isinstance(term, Class):
        yield from ((n, t) for n, t in term.scope.names.items() if not isinstance(t, Function))
        yield from term.scope.field_types.items()
        yield from ((key, each) for each in (*term.bases, *term.scope.signature.annotations))
    else:
        yield from ((key, each) for each in operands_of(term))


def labels_in(items: Sequence[Term]) -> dict[str, Term]:
    """Gathers the keywords, and the keys of a table that is passed in their place."""
    tables = (each.items for each in items if isinstance(each, Collection))
    flat = (*(item for table in tables for item in table), *items)
    return {each.name.lower(): each.value for each in flat if isinstance(each, Label)}


def without_results(items: Sequence[Term]) -> list[Term]:
    """Leaves out what describes a tool's result, which isn't sent."""
    flat = (e for each in items for e in (each.items if isinstance(each, Collection) else [each]))
    return [
        each for each in flat if not (isinstance(each, Label) and "output" in each.name.lower())
    ]


def _described_by(term: Term) -> Term | None:
    if isinstance(term, Label) and term.name.lower() == "description":
        return term.value
    if isinstance(term, Call) and term.name.lower() in DESCRIBING and term.arguments:
        labels = labels_in(term.arguments)
        return labels.get("description") or labels.get("value") or term.arguments[0]
    if isinstance(term, Call) and _PROPERTY.fullmatch(term.name) and len(term.arguments) > 1:
        return term.arguments[-1]
    if isinstance(term, Opaque | Item) and _ANNOTATED.match(term.at.source.text, term.at.start):
        last = operands_of(term)[-1:]
        notes = operands_of(last[0])[1:] if last and isinstance(last[0], Opaque) else last
        return next((each for each in notes if isinstance(each, Literal | Sum | Name)), None)
    return None
