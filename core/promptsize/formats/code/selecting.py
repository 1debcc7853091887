"""Finds the prompts that `select` names in a source file."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from promptsize.formats.code.composition import Candidate
from promptsize.formats.code.following.inspecting import hides_text, leaves
from promptsize.formats.code.following.values import Choice, Series, Table, Text
from promptsize.formats.code.guessing import guessed
from promptsize.formats.code.naming import short_name
from promptsize.formats.code.parsing.scopes import Definition
from promptsize.formats.code.parsing.terms import Appended, Call, Function, Name, Term, encloses
from promptsize.formats.code.program import Program
from promptsize.formats.code.strings import matcher, numbered, written_name


class _Match(NamedTuple):
    definition: Definition
    candidate: Candidate
    is_written: bool
    """Its text is written there, rather than got from a call."""


def selected(program: Program, patterns: Sequence[str]) -> list[Candidate]:
    """There may be none. `unused-pattern` speaks up if no other file has any either."""
    found = list(_numbered(_without_additions(list(_matches(program, patterns)))))
    names = {each.name for each in found}
    found = [e._replace(former_names=tuple(sorted({*e.former_names} - names))) for e in found]
    # Tools and bare arguments have no name in the code, so only a guess gives them one.
    unnamed = guessed(program, only_unnamed=True)
    for each in (each for each in unnamed if matcher(*patterns)(written_name(each.name))):
        if each.name not in names and not _is_covered(each, found):
            found = [*(old for old in found if not _is_covered(old, [each], patterns)), each]
    return sorted(found, key=lambda each: each.at.start)


def _is_covered(each: Candidate, others: Sequence[Candidate], patterns: Sequence[str] = ()) -> bool:
    """Tells whether other prompts hold all its text, and no pattern names it outright."""
    if (naming := _naming(patterns)) and matcher(*naming)(written_name(each.name)):
        return False
    theirs = {v.at for other in others for v in other.composition.possible if isinstance(v, Text)}
    own = {v.at for v in each.composition.possible if isinstance(v, Text) and v.written}
    return bool(own) and own <= theirs


def may_end(patterns: Sequence[str], name: str) -> bool:
    """Tells whether the last step of any pattern matches that of a name."""
    return bool(matcher(*(each.rpartition(".")[2] for each in patterns))(name))


def _naming(patterns: Sequence[str]) -> list[str]:
    # Wildcards alone match every value in a program, and say nothing of which are prompts.
    return [each for each in patterns if re.search(r"\w", each)]


def _matches(program: Program, patterns: Sequence[str]) -> Iterator[_Match]:
    matches, naming = matcher(*patterns), _naming(patterns)
    outer: list[Definition] = []
    for definition, scope in program.definitions(lambda _: True):
        name = definition.name
        if definition.kind == "label" and not matches(name) and may_end(patterns, name):
            # A pattern may be copied from the name that a guess got.
            name = short_name(definition, scope)
        if definition.kind == "argument" or not matches(name):
            continue
        is_named = bool(naming and matcher(*naming)(name))
        outer = [each for each in outer if each.at.end > definition.at.start]
        if any(_is_part_of(definition, each) for each in outer):
            continue
        if definition.kind == "class" and not is_named:
            continue
        value = program.value(definition, scope)
        ends = list(leaves([value], Choice, Series, Table))
        if any(each.is_text for each in ends) or (is_named and any(map(hides_text, ends))):
            outer.append(definition)
            is_written = isinstance(_as_assigned(definition), Name) or any(
                each.is_text and encloses(definition.at, each.at) for each in ends
            )
            is_written = is_written and any(each.is_text for each in ends)
            yield _Match(definition, program.candidate(name, definition.at, value), is_written)


def _without_additions(matches: Sequence[_Match]) -> list[_Match]:
    """Leaves out what only adds to another match, which takes over its ceilings."""
    wholes = [each for each in matches if not each.definition.only_adds]
    for each in (each for each in matches if each.definition.only_adds):
        holders = (at for at, w in enumerate(wholes) if _adds_to(each, w))
        if (index := next(holders, None)) is None:
            wholes.append(each)
        else:
            whole = wholes[index].candidate
            whole = whole._replace(former_names=(*whole.former_names, each.candidate.name))
            wholes[index] = wholes[index]._replace(candidate=whole)
    return sorted(wholes, key=lambda each: each.definition.at.start)


def _adds_to(addition: _Match, whole: _Match) -> bool:
    own, theirs = (each.definition.name.rpartition(".")[2] for each in (addition, whole))
    return own == theirs and _is_covered(addition.candidate, [whole.candidate])


def _as_assigned(definition: Definition) -> Term:
    """Returns a definition's term without what is added to it later."""
    term = definition.term
    return term.pieces[0] if isinstance(term, Appended) and term.pieces else term


def _is_part_of(inner: Definition, outer: Definition) -> bool:
    """Tells whether a definition is a key or a keyword in the value of another."""
    if len(inner.path) > len(outer.path):
        return inner.path[: len(outer.path)] == outer.path
    is_keyword = inner.kind == "label" and inner.name.startswith(f"{outer.name}.")
    is_call = isinstance(_as_assigned(outer), Call)
    return is_keyword and is_call and encloses(outer.term.at, inner.at)


def _numbered(matches: Sequence[_Match]) -> Iterator[Candidate]:
    """Numbers the namesakes. Baselines go by name, so a call takes no written string's number."""
    repeats: Counter[str] = Counter()
    for definition, each, _ in sorted(matches, key=lambda match: not match.is_written):
        repeats[each.name] += 1
        returns = definition.term.body().returns if isinstance(definition.term, Function) else ()
        # Each `return` was once a prompt with a number of its own.
        former = tuple(numbered(each.name, number) for number in range(2, len(returns) + 1))
        name = numbered(each.name, repeats[each.name])
        yield each._replace(name=name, former_names=(*each.former_names, *former))
