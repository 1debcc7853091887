"""Tells the guesses that are whole prompts from their pieces, and from other names for them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from promptsize.formats.code import signs
from promptsize.formats.code.composition import Candidate, LiteralKey, literals_in
from promptsize.formats.code.following.values import Text
from promptsize.formats.code.parsing.scopes import Definition
from promptsize.formats.code.parsing.terms import Name, encloses

_MANY_WORDS = 50


class Guess(NamedTuple):
    candidate: Candidate
    definition: Definition | None
    literals: set[LiteralKey]
    """All that it may send, with the places where it adds text that can't be followed."""


def wholes_among(guesses: Sequence[Guess]) -> Iterator[Guess]:
    """Leaves out the guesses that are pieces of others, or other names for them."""
    distinct: dict[frozenset[LiteralKey], Guess] = {}
    for each in sorted(guesses, key=_claim):
        distinct.setdefault(frozenset(each.literals), each)
    holders: dict[LiteralKey, list[Guess]] = {}
    for each in distinct.values():
        for literal in each.literals:
            holders.setdefault(literal, []).append(each)
    sent_alone = {frozenset(each.literals) for each in guesses if _is_handed_over(each, guesses)}
    for literals, each in sorted(distinct.items(), key=lambda pair: pair[1].candidate.at.start):
        others = (holders[literal] for literal in literals)
        wholes = [other for other in min(others, key=len, default=[]) if literals < other.literals]
        if not wholes or literals in sent_alone or _is_a_rival(each, wholes):
            yield each


def _claim(guess: Guess) -> tuple[bool, bool, bool, int]:
    """Ranks the names for one text: where it is written, and there the outermost, comes first."""
    candidate, definition, _ = guess
    texts = (each for each in candidate.composition.counted if isinstance(each, Text))
    holds_it = any(each.quoted and encloses(candidate.at, each.at) for each in texts)
    is_secondary = bool(definition and (definition.kind == "argument" or definition.only_adds))
    return bool(definition), not holds_it, is_secondary, candidate.at.start - candidate.at.end


def _is_handed_over(guess: Guess, guesses: Sequence[Guess]) -> bool:
    """Tells whether a guess is a keyword that passes a named prompt on, as `system=RULES` does."""
    definition = guess.definition
    if not definition or definition.kind != "label" or not isinstance(definition.term, Name):
        return False
    if not re.search(r"(?i)(?:system\w*|instructions|content)$", definition.name):
        return False
    # The keyword may only fill a template's field.
    variables = (each for each in guesses if each.definition and each.definition.kind == "variable")
    around = (each for each in variables if encloses(each.candidate.at, definition.at))
    return not any(guess.literals < each.literals for each in around)


def _is_a_rival(guess: Guess, wholes: Sequence[Guess]) -> bool:
    """Tells whether a guess is a whole prompt that its users count only a costlier one for."""
    places = [each.candidate.at for each in wholes]
    wholes = [w for w in wholes if sum(encloses(at, w.candidate.at) for at in places) == 1]
    counted = guess.candidate.composition.counted
    own = literals_in(counted)
    if any(own & literals_in(each.candidate.composition.counted) for each in wholes):
        return False
    is_inside = any(encloses(each.candidate.at, guess.candidate.at) for each in wholes)
    text = "".join(each.written for each in counted if isinstance(each, Text))
    is_addressed = text.lstrip().startswith("You are") or signs.addresses_a_model(text)
    return not is_inside and (is_addressed or signs.words_in(text) >= _MANY_WORDS)
