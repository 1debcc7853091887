"""Finds the prompts in a source file when nothing selects any."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from promptsize.base.text.source import Source
from promptsize.formats.code import signs
from promptsize.formats.code.clues import Clues, is_renamed, is_said_to_people
from promptsize.formats.code.composition import (
    Candidate,
    LiteralKey,
    literals_in,
    unfollowed_additions,
)
from promptsize.formats.code.following.values import Series, Text, Value
from promptsize.formats.code.naming import numbered_by_size, short_name
from promptsize.formats.code.parsing.scopes import Definition, Scope
from promptsize.formats.code.parsing.terms import Class, encloses
from promptsize.formats.code.program import Program
from promptsize.formats.code.schemas import schemas_of
from promptsize.formats.code.shapes import may_compose_text
from promptsize.formats.code.signatures import is_signature
from promptsize.formats.code.tools import tools_of
from promptsize.formats.code.wholes import Guess, wholes_among

_LEAD = 100
_TRAIL = 200
_SHORT_CODE = 500
_FEW_WORDS = 15


def guessed(program: Program, *, only_unnamed: bool = False) -> list[Candidate]:
    """With `only_unnamed`, leaves out those that `select` can find by their names in the code."""
    guessed_in = cache(partial(_literals_guessed_in, program))
    guesses = [each for each in _Search(program).guesses() if not _only_passes_on(each, guessed_in)]
    guesses += _declarations(program)
    found = [
        candidate
        for candidate, definition, _ in wholes_among(guesses)
        if not only_unnamed or not definition or definition.kind == "argument"
    ]
    return sorted(numbered_by_size(found, program.count), key=lambda each: each.at.start)


def _declarations(program: Program) -> Iterator[Guess]:
    """Yields the file's tools and its schemas, each as one prompt."""
    in_tools: set[LiteralKey] = set()
    if tools := tools_of(program):
        in_tools = literals_in(tools.composition.possible)
        yield Guess(tools, None, in_tools)
    if schemas := schemas_of(program, in_tools):
        yield Guess(schemas, None, literals_in(schemas.composition.possible))


class _Search:
    def __init__(self, program: Program) -> None:
        self._program = program
        source = program.file.source
        root = program.reading.root
        self._path = source.path.relative_to(root).as_posix() if root in source.path.parents else ""
        self._clues = Clues(program.file, self._path)

    def guesses(self) -> Iterator[Guess]:
        if not self._clues.places:
            return
        found: set[str] = set()
        for definition, scope in self._program.definitions(self._clues.lead_into):
            at, name = definition.at, definition.name.rpartition(".")[2]
            is_worth_following = (
                self._clues.places.any_in(at)
                or signs.NAMES_A_PROMPT.search(name)
                or (found and not found.isdisjoint(re.findall(r"\w+", at.text[:_SHORT_CODE])))
            )
            is_worth_following = is_worth_following and (
                may_compose_text(definition.term) or is_renamed(definition)
            )
            if is_worth_following and (guess := self._judged(definition, scope)):
                found.add(name)
                yield guess

    def _judged(self, definition: Definition, scope: Scope) -> Guess | None:
        term = definition.term
        is_declared = isinstance(term, Class) and is_signature(term)
        if isinstance(term, Class) and not (is_declared or self._is_one_of_a_family(term)):
            return None
        if definition.kind == "argument" and is_said_to_people(definition.at):
            return None
        value = self._program.value(definition, scope)
        if not (value.is_text or _is_list_of_texts(value) or definition.kind == "class"):
            return None
        texts = [each for each in self._program.sketch(value).counted if isinstance(each, Text)]
        text = " ".join(each.written for each in texts)
        if not (text and (is_declared or signs.is_prompt(text, self._setting(definition, texts)))):
            return None
        candidate = self._program.candidate(short_name(definition, scope), definition.at, value)
        counted, possible = candidate.composition.counted, candidate.composition.possible
        return Guess(candidate, definition, literals_in(possible) | unfollowed_additions(counted))

    def _setting(self, definition: Definition, texts: Sequence[Text]) -> signs.Setting:
        source, start, end = definition.term.at
        lead, trail = source.text[max(0, start - _LEAD) : start], source.text[end : end + _TRAIL]
        # On so weak a sign, a mere use of a prompt mustn't take the place of its definition.
        own = " ".join(each.written for each in texts if encloses(definition.at, each.at))
        is_near_a_model = self._clues.is_near_a_model and signs.words_in(own) >= _FEW_WORDS
        return signs.Setting(definition.name, self._path, lead, trail, is_near_a_model)

    def _is_one_of_a_family(self, of: Class) -> bool:
        """Tells a class that is a variant of a prompt from one that only keeps unrelated ones."""
        evaluator = self._program.evaluator
        is_data = all(isinstance(each, Class) for each in of.scope.inner)
        return is_data and any(each.scope.names for each in evaluator.ancestors(of)[1:])


def _is_list_of_texts(value: Value) -> bool:
    return isinstance(value, Series) and all(each.is_text for each in value.members)


def _only_passes_on(guess: Guess, guessed_in: Callable[[Source], set[LiteralKey]]) -> bool:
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
