"""Reads a sentence as terms: words, numbers and literals, each in its phrase and its clause."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from promptsize.base.lazy import cached_property
from promptsize.fixes.comparing.numbers import number_at
from promptsize.fixes.comparing.sentences import Sentence
from promptsize.fixes.comparing.vocabulary import (
    HAN,
    HIRAGANA,
    TOKEN,
    Entry,
    Vocabulary,
    folded,
    stem,
)
from promptsize.fixes.comparing.words.english import SYMBOLS
from promptsize.fixes.comparing.words.language import Role

LITERALS = frozenset({"block", "code", "placeholder", "path"})
CONDITIONS = frozenset({"when", "if", "unless", "only"})
_CONTENT = LITERALS | {"word", "number", "negative"}
_OPENS_CLAUSE = frozenset({"but", "because", "when", "if", "unless"})
_SIGNS: dict[str, Role] = {
    **dict.fromkeys(",，、/|", "and"),
    **dict.fromkeys(";；:：()（）—–.!?", "but"),
}
_SHORT_UNITS = {sign: unit for unit, signs in SYMBOLS.units.items() for sign in signs.split()}
_IS_HAN = re.compile(f"[{HAN}]").match
_IS_HIRAGANA = re.compile(f"[{HIRAGANA}]").match
_LONGEST_CLAUSE = 60
_KEY_LETTERS = 5
"""Words that agree this far count as one, such as "approve" and "approval"."""


@dataclass(eq=False, slots=True)
class Term:
    role: Role
    key: str
    start: int
    end: int
    statement: "Statement"
    index: int
    phrase: int
    """Commas and "and" part phrases."""
    clause: int
    """Semicolons, brackets, "but" and "if" part clauses, and phrases too."""
    opposite: str
    is_unit: bool

    @property
    def written(self) -> str:
        return self.statement.sentence.plain[self.start : self.end]

    @property
    def is_content(self) -> bool:
        return self.role in _CONTENT

    @property
    def weight(self) -> float:
        """A Chinese character is about half a word."""
        return 0.5 if len(self.key) == 1 and _IS_HAN(self.key) else 1

    @property
    def is_in_reason(self) -> bool:
        """Tells whether a "because" comes before it, with no comma between."""
        for other in reversed(self.statement.terms[: self.index + 1]):
            if other.role in ("because", "but") or other.key in (",", "，"):
                return other.role == "because"
        return False

    @property
    def in_phrase(self) -> list["Term"]:
        return self.statement.phrases[self.phrase]

    @property
    def in_clause(self) -> list["Term"]:
        return self.statement.clauses[self.clause]


class Statement:
    """A sentence with its terms. Only sentences that changed are read this closely."""

    def __init__(self, sentence: Sentence, vocabulary: Vocabulary) -> None:
        self.sentence = sentence
        self.terms: list[Term] = []
        self.phrases: dict[int, list[Term]] = {}
        self.clauses: dict[int, list[Term]] = {}
        phrase = clause = 0
        for start, end, (role, key, opposite, is_unit) in _entries(sentence, vocabulary):
            # In Chinese and Japanese, "when" and "because" may close their clause.
            opens = role in _OPENS_CLAUSE and not (role != "but" and is_unspaced(key))
            opens = opens or len(self.clauses.get(clause, ())) == _LONGEST_CLAUSE
            if opens or key == "，":
                clause += 1
            if opens or role == "and":
                phrase += 1
            place = start, end, self, len(self.terms), phrase, clause
            term = Term(role, key, *place, opposite, is_unit)
            self.terms.append(term)
            self.phrases.setdefault(phrase, []).append(term)
            self.clauses.setdefault(clause, []).append(term)
        self.content = [each for each in self.terms if each.is_content]
        self.keys = {each.key for each in self.content}
        self.roles = {each.role for each in self.terms}

    @cached_property
    def company(self) -> list[dict[str, float]]:
        """For each of `content`, the keys of its neighbours and how near they are."""
        found: list[dict[str, float]] = [{} for _ in self.content]
        for distance in (3, 2, 1):
            for at, (one, other) in enumerate(
                zip(self.content, self.content[distance:], strict=False)
            ):
                nearness = (1 if one.phrase == other.phrase else 0.25) / distance
                found[at][other.key] = found[at + distance][one.key] = nearness
        return found


def is_unspaced(word: str) -> bool:
    return "\u3041" <= word[0] <= "\u9fff"


def _entries(sentence: Sentence, vocabulary: Vocabulary) -> Iterator[tuple[int, int, Entry]]:
    done = sentence.start
    for start, end, kind, key in sentence.literals:
        yield from _in_prose(sentence.plain, done, start, vocabulary)
        yield start, end, Entry(kind, f"`{key}`")
        done = end
    yield from _in_prose(sentence.plain, done, sentence.end, vocabulary)


def _in_prose(
    text: str, start: int, end: int, vocabulary: Vocabulary
) -> Iterator[tuple[int, int, Entry]]:
    matches = list(TOKEN.finditer(text, start, end))
    tokens = [folded(match[0]) for match in matches]
    at = 0
    while at < len(tokens):
        entry, length = _entry_at(tokens, at, vocabulary)
        if entry:
            yield matches[at].start(), matches[at + length - 1].end(), entry
        at += length


def _entry_at(tokens: list[str], at: int, vocabulary: Vocabulary) -> tuple[Entry | None, int]:
    token = tokens[at]
    follows_number = at > 0 and tokens[at - 1][0].isdecimal()
    if token in _SHORT_UNITS and (follows_number or not token.isalpha()):
        return Entry("word", _SHORT_UNITS[token], is_unit=True), 1
    entry, length = vocabulary.longest_at(tokens, at)
    number = number_at(tokens, at)
    if token == "one" and length == 1 and not "".join(tokens[at + 1 : at + 2]).isalpha():
        return Entry("filler", token), 1
    if number and not (entry and length >= number[1]):
        return Entry("number", number[0]), number[1]
    if entry:
        return entry, length
    if token in _SIGNS:
        return Entry(_SIGNS[token], token), 1
    if not token[0].isalpha() or _IS_HIRAGANA(token):
        return None, 1
    return Entry("word", token if is_unspaced(token) else stem(token)[:_KEY_LETTERS]), 1
