"""Finds the prompts in a source file when nothing selects any."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from promptsize.base.text.source import Location, Source
from promptsize.formats.code import signs
from promptsize.formats.code.composition import (
    Candidate,
    LiteralKey,
    literals_in,
    unfollowed_additions,
)
from promptsize.formats.code.following.values import Series, Text, Value
from promptsize.formats.code.naming import numbered_by_size, short_name
from promptsize.formats.code.parsing.scopes import Definition, Scope
from promptsize.formats.code.parsing.terms import Class, Member, Name, encloses
from promptsize.formats.code.program import Program
from promptsize.formats.code.schemas import schemas_of
from promptsize.formats.code.searching import AnyOf, Places
from promptsize.formats.code.shapes import may_compose_text
from promptsize.formats.code.signatures import is_signature
from promptsize.formats.code.tools import tools_of

_SHORTEST = 16
_LEAD = 100
_TRAIL = 200
_SHORT_CODE = 500
_FEW_WORDS = 15
_MANY_WORDS = 50
_ASSEMBLED = AnyOf(
    r"""(?i:prompt)\w*(?:[^=\n]{0,20}= *(?:[\w.]+|"[^"\n]{0,40}") *\+"""
    r"""| *= *(?:f"[^"{\n]{0,40}\{|`[^`{\n]{0,40}\{))""",
    r"Signature\)",
)
_RENAMED = AnyOf(
    *(
        rf"(?i:{name})(?:: *\w+)? *[=:] *(?:\w+\.)*(?!\w*PROMPT)[A-Z][A-Z\d_]+\b"
        for name in ("prompt", "instructions", "system")
    )
)
"""A constant that gets its telling name where it is used."""


class _Guess(NamedTuple):
    candidate: Candidate
    definition: Definition | None
    literals: set[LiteralKey]
    """All that it may send, with the places where it adds text that can't be followed."""


def guessed(program: Program, *, only_unnamed: bool = False) -> list[Candidate]:
    """With `only_unnamed`, leaves out those that `select` can find by their names in the code."""
    guessed_in = cache(partial(_literals_guessed_in, program))
    guesses = [each for each in _Search(program).guesses() if not _only_passes_on(each, guessed_in)]
    guesses += _declarations(program)
    found = [
        candidate
        for candidate, definition, _ in _wholes(guesses)
        if not only_unnamed or not definition or definition.kind == "argument"
    ]
    return sorted(numbered_by_size(found, program.count), key=lambda each: each.at.start)


def _declarations(program: Program) -> Iterator[_Guess]:
    """Yields the file's tools and its schemas, each as one prompt."""
    in_tools: set[LiteralKey] = set()
    if tools := tools_of(program):
        in_tools = literals_in(tools.composition.possible)
        yield _Guess(tools, None, in_tools)
    if schemas := schemas_of(program, in_tools):
        yield _Guess(schemas, None, literals_in(schemas.composition.possible))


class _Search:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._source = source = program.file.source
        root = program.reading.root
        self._path = source.path.relative_to(root).as_posix() if root in source.path.parents else ""
        self._is_near_a_model = signs.talks_to_a_model(source)
        self._prompt_words = signs.PROMPT_WORDS.places(source.text)
        self._roles = signs.ROLE.places(source.text)
        self._likely = Places(self._likely_places())

    def _likely_places(self) -> Iterator[int]:
        """Yields the places of the strings that have any sign of a prompt."""
        for at, leads in self._program.file.strings(_SHORTEST):
            text = _roughly_decoded(at)
            if signs.words_in(text[:300]) < 3 and len(text) < 300:
                continue
            if self._is_led_to(leads) or signs.has_a_sign(
                text, self._path, is_near_a_model=self._is_near_a_model
            ):
                yield at.start
        for pattern in (_ASSEMBLED, _RENAMED):
            yield from (each.end() - 1 for each in pattern.matches(self._source.text))

    def _is_led_to(self, leads: Iterator[Location]) -> bool:
        telling = [each for each in (self._prompt_words, self._roles) if each]
        return bool(telling) and any(each.any_in(lead) for lead in leads for each in telling)

    def _is_wanted(self, function: Location) -> bool:
        return self._likely.any_in(function) or self._prompt_words.any_in(function)

    def guesses(self) -> Iterator[_Guess]:
        if not self._likely:
            return
        found: set[str] = set()
        for definition, scope in self._program.definitions(self._is_wanted):
            at, name = definition.at, definition.name.rpartition(".")[2]
            is_worth_following = (
                self._likely.any_in(at)
                or signs.NAMES_A_PROMPT.search(name)
                or (found and not found.isdisjoint(re.findall(r"\w+", at.text[:_SHORT_CODE])))
            )
            is_worth_following = is_worth_following and (
                may_compose_text(definition.term) or _is_renamed(definition)
            )
            if is_worth_following and (guess := self._judged(definition, scope)):
                found.add(name)
                yield guess

    def _judged(self, definition: Definition, scope: Scope) -> _Guess | None:
        term = definition.term
        is_declared = isinstance(term, Class) and is_signature(term)
        if isinstance(term, Class) and not (is_declared or self._is_one_of_a_family(term)):
            return None
        if definition.kind == "argument" and self._is_said_to_people(definition):
            return None
        value = self._program.value(definition, scope)
        if not (value.is_text or _is_list_of_texts(value) or definition.kind == "class"):
            return None
        candidate = self._program.candidate(definition.name, definition.at, value)
        counted, possible = candidate.composition.counted, candidate.composition.possible
        texts = [each for each in counted if isinstance(each, Text)]
        text = " ".join(each.written for each in texts)
        if not (text and (is_declared or signs.is_prompt(text, self._setting(definition, texts)))):
            return None
        candidate = candidate._replace(name=short_name(definition, scope))
        return _Guess(candidate, definition, literals_in(possible) | unfollowed_additions(counted))

    def _is_said_to_people(self, argument: Definition) -> bool:
        """Tells an error or a line of a log by its own words, without following what it quotes."""
        setting = self._setting(argument, [])._replace(name=argument.name.rpartition(".")[2])
        return signs.is_for_people(_roughly_decoded(argument.at), setting)

    def _setting(self, definition: Definition, texts: Sequence[Text]) -> signs.Setting:
        source, start, end = definition.term.at
        lead, trail = source.text[max(0, start - _LEAD) : start], source.text[end : end + _TRAIL]
        # On so weak a sign, a mere use of a prompt mustn't take the place of its definition.
        own = " ".join(each.written for each in texts if encloses(definition.at, each.at))
        is_near_a_model = self._is_near_a_model and signs.words_in(own) >= _FEW_WORDS
        return signs.Setting(definition.name, self._path, lead, trail, is_near_a_model)

    def _is_one_of_a_family(self, of: Class) -> bool:
        """Tells a class that is a variant of a prompt from one that only keeps unrelated ones."""
        evaluator = self._program.evaluator
        is_data = all(isinstance(each, Class) for each in of.scope.inner)
        return is_data and any(each.scope.names for each in evaluator.ancestors(of)[1:])


def _roughly_decoded(string: Location) -> str:
    return string.text[:5000].replace("\\n", "\n").lstrip("fr@$#").strip("\"'`")


def _is_renamed(definition: Definition) -> bool:
    return isinstance(definition.term, Name | Member) and _RENAMED.is_in(definition.at)


def _is_list_of_texts(value: Value) -> bool:
    return isinstance(value, Series) and all(each.is_text for each in value.members)


def _only_passes_on(guess: _Guess, guessed_in: Callable[[Source], set[LiteralKey]]) -> bool:
    """Tells whether a guess is a prompt that another file lists, with a few words around it."""
    source, composition = guess.candidate.at.source, guess.candidate.composition
    texts = [each for each in composition.counted if isinstance(each, Text)]
    imported = [each for each in texts if each.at.source is not source]
    own = " ".join(each.written for each in texts if each.at.source is source)
    if not imported or signs.words_in(own) >= _FEW_WORDS or signs.addresses_a_model(own):
        return False
    value = composition.value
    joined = value.inside if value.at.source is source else ()
    if sum(each.is_text and each.at.source is not source for each in joined) > 1:
        return False
    if any(path == source.path for path, _ in unfollowed_additions(composition.counted)):
        return False
    # A prompt's own pieces may come from yet other files, which needn't list them.
    listed: set[LiteralKey] = set()
    for each in imported:
        if not literals_in([each]) <= listed:
            listed |= guessed_in(each.at.source)
    return literals_in(imported) <= listed


def _literals_guessed_in(program: Program, source: Source) -> set[LiteralKey]:
    if not signs.may_hold_prompts(source.text.encode()):
        return set()
    return {key for each in _Search(program.beside(source)).guesses() for key in each.literals}


def _wholes(guesses: Sequence[_Guess]) -> Iterator[_Guess]:
    """Leaves out the guesses that are pieces of others, or other names for them."""
    distinct: dict[frozenset[LiteralKey], _Guess] = {}
    for each in sorted(guesses, key=_claim):
        distinct.setdefault(frozenset(each.literals), each)
    holders: dict[LiteralKey, list[_Guess]] = {}
    for each in distinct.values():
        for literal in each.literals:
            holders.setdefault(literal, []).append(each)
    sent_alone = {frozenset(each.literals) for each in guesses if _is_handed_over(each, guesses)}
    for literals, each in sorted(distinct.items(), key=lambda pair: pair[1].candidate.at.start):
        others = (holders[literal] for literal in literals)
        wholes = [other for other in min(others, key=len, default=[]) if literals < other.literals]
        if not wholes or literals in sent_alone or _is_a_rival(each, wholes):
            yield each


def _claim(guess: _Guess) -> tuple[bool, bool, bool, int]:
    """Ranks the names for one text: where it is written, and there the outermost, comes first."""
    candidate, definition, _ = guess
    texts = (each for each in candidate.composition.counted if isinstance(each, Text))
    holds_it = any(each.quoted and encloses(candidate.at, each.at) for each in texts)
    is_secondary = bool(definition and (definition.kind == "argument" or definition.only_adds))
    return bool(definition), not holds_it, is_secondary, candidate.at.start - candidate.at.end


def _is_handed_over(guess: _Guess, guesses: Sequence[_Guess]) -> bool:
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


def _is_a_rival(guess: _Guess, wholes: Sequence[_Guess]) -> bool:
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
