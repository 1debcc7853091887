"""A text must not break off, as a model's answer does when it runs out of tokens."""

import re
from collections.abc import Iterator

from promptsize.fixes.comparing.alignment import Alignment
from promptsize.fixes.comparing.checks.difference import Difference
from promptsize.fixes.comparing.sentences import Sentence
from promptsize.fixes.comparing.terms import Statement

_NOTHING_MORE = re.compile(r"\s*+\Z")
_FULL_STOP = re.compile(r"[.!?。！？…][\"”’」』)）*_]*$")


def unfinished(alignment: Alignment) -> Iterator[Difference]:
    for statement in alignment.new:
        sentence = statement.sentence
        if _NOTHING_MORE.match(sentence.plain, sentence.end) and not _has_full_stop(sentence):
            yield from _if_cut_short(statement, alignment)


def _if_cut_short(last: Statement, alignment: Alignment) -> Iterator[Difference]:
    if not (partners := alignment.kept(last.content)):
        return
    old = partners[-1].statement
    rest = old.content[old.content.index(partners[-1]) + 1 :]
    is_cut, dangles = bool(rest) and not alignment.kept(rest), _dangles(last)
    # Lists often do without full stops.
    is_prose = not last.sentence.is_item or any(
        each.sentence.is_item and _has_full_stop(each.sentence) for each in alignment.new[-3:]
    )
    lost_its_stop = is_prose and _has_full_stop(old.sentence)
    # Some drop every full stop to save tokens, but nobody drops only the last.
    is_odd_one_out = lost_its_stop and _follows_full_stop(last.sentence)
    if sum([is_cut, dangles, lost_its_stop, is_odd_one_out]) >= 2:
        yield Difference.in_sentence("unfinished", old.terms[0])


def _follows_full_stop(sentence: Sentence) -> bool:
    earlier = sentence.plain[max(0, sentence.start - 8) : sentence.start].rstrip(" ")
    return _FULL_STOP.search(earlier) is not None


def _has_full_stop(sentence: Sentence) -> bool:
    return _FULL_STOP.search(sentence.written) is not None


def _dangles(statement: Statement) -> bool:
    """Tells whether it ends with a word or a comma that must have more after it."""
    last = statement.terms[-1]
    is_joining = last.role in ("and", "because", "when", "if", "unless") and last.key != "|"
    is_at_end = statement.sentence.written.endswith(last.written)
    return is_at_end and (is_joining or last.key in ("the", "a", "an", "to", "of"))
