"""Pairs each word of the old version with the same word in the new, where it has the same company.

The checks then ask what is left over on either side, and what changed around a pair.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest

from promptsize.fixes.comparing.sentences import Sentence
from promptsize.fixes.comparing.terms import Statement, Term
from promptsize.fixes.comparing.vocabulary import vocabulary_for

_MOST_HOLDERS = 24
"""A common word is looked for in only so many sentences, which keeps the work linear."""
_MOST_RELATED = 5
_MOST_REPEATS = 6
_REACH = 30
"""A word's stand-ins are looked for among so many words on each side."""


class Alignment:
    def __init__(self, before: Sequence[Sentence], after: Sequence[Sentence]) -> None:
        """Sentences that are in both versions, wherever they stand, need no pairing."""
        self.before, self.after = before, after
        self.whole_old, self.whole_new = (
            "\n".join(each.written for each in side) for side in (before, after)
        )
        self.vocabulary = vocabulary_for(self.whole_old)
        self.old = old = self._changed(before, after)
        new = self._changed(after, before)
        self.partner: dict[Term, Term] = {}
        """It holds each pair both ways."""
        pairs = [
            pair
            for statement, other, likeness in _related(old, new)
            for pair in _possible_pairs(statement, other, likeness)
        ]
        for _, term, other_term in sorted(pairs, key=lambda pair: -pair[0]):
            if term not in self.partner and other_term not in self.partner:
                self.partner[term], self.partner[other_term] = other_term, term
        self.new = [each for each in new if not each.sentence.is_excused or self.kept(each.content)]
        self._rows = [[term for each in side for term in each.content] for side in (old, self.new)]
        self._places = {term: (row, at) for row in self._rows for at, term in enumerate(row)}

    def kept(self, terms: Iterable[Term]) -> list[Term]:
        """Lists the partners of those that have one."""
        return [self.partner[each] for each in terms if each in self.partner]

    def unpaired(self, terms: Iterable[Term]) -> list[Term]:
        return [each for each in terms if each.is_content and each not in self.partner]

    def counterparts(self, statement: Statement) -> list[Statement]:
        """Lists the sentences on the other side that share its words, the closest first."""
        shared = Counter(each.statement for each in self.kept(statement.content))
        return [each for each, _ in shared.most_common()]

    def around(self, term: Term) -> list[Term]:
        """Lists the partners of the words that one such as "must" bears on."""
        later = [each for each in term.in_phrase if each.index > term.index]
        earlier = [each for each in reversed(term.in_phrase) if each.index < term.index]
        return self.kept([*later, *earlier])[:2] or self.kept(term.statement.content[:6])[:2]

    def stand_ins(self, terms: Sequence[Term]) -> list[Term]:
        """Finds the unpaired words on the other side that stand where these would be."""
        found: list[Term] = []
        for edge, step in ((terms[0], -1), (terms[-1], 1)):
            anchor = next((each for each in self._from(edge, step) if each in self.partner), None)
            if anchor:
                found += self._beside(anchor, -step, edge)
            else:
                old_row, new_row = self._rows
                row = new_row if self._places[edge][0] is old_row else old_row
                found += self._unpaired_run(row[:_REACH] if step < 0 else row[-_REACH:][::-1])
        return list(dict.fromkeys(found))

    def _changed(self, side: Sequence[Sentence], other: Sequence[Sentence]) -> list[Statement]:
        copies, changed, follows_repeat = Counter(each.key for each in other), [], False
        for sentence in side:
            is_repeat = sentence.key in copies and copies[sentence.key] <= 0
            if sentence.key in copies:
                copies[sentence.key] -= 1
            if sentence.key not in copies or (is_repeat and _is_needed(sentence, follows_repeat)):
                changed.append(Statement(sentence, self.vocabulary))
            follows_repeat = is_repeat
        return changed

    def _beside(self, anchor: Term, step: int, edge: Term) -> Iterator[Term]:
        """Yields what is new beside an anchor's partner, unless its own phrase has first claim."""
        partner, nearest = self.partner[anchor], self._from(anchor, step)[0]
        is_claimed = nearest in anchor.in_phrase and edge not in anchor.in_phrase
        claimed = partner.in_phrase if is_claimed else []
        return (e for e in self._unpaired_run(self._from(partner, step)) if e not in claimed)

    def _from(self, term: Term, step: int) -> list[Term]:
        """Lists the nearest words on one side of a word, across sentences."""
        row, at = self._places[term]
        return row[at + 1 : at + 1 + _REACH] if step > 0 else row[max(0, at - _REACH) : at][::-1]

    def _unpaired_run(self, terms: Iterable[Term]) -> Iterator[Term]:
        for term in terms:
            if term in self.partner:
                return
            yield term


def weight_of(terms: Iterable[Term]) -> float:
    return sum(each.weight for each in terms if each.is_content)


def _is_needed(repeat: Sentence, follows_repeat: bool) -> bool:
    """Each placeholder counts, and so does a block of code unless its lead-in is a repeat too."""
    kinds = {each.kind for each in repeat.literals}
    return "placeholder" in kinds or ("block" in kinds and not follows_repeat)


def _related(
    old: Sequence[Statement], new: Sequence[Statement]
) -> Iterator[tuple[Statement, Statement, float]]:
    """Yields each old sentence with the few new ones that are most like it, and how much."""
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for index, statement in enumerate(new):
        for key in statement.keys:
            holders[key].append(index)
    expected = 0
    for statement in old:
        shares: defaultdict[int, float] = defaultdict(float)
        for key in sorted(statement.keys & holders.keys()):
            indexes = holders[key]
            first = max(0, bisect_left(indexes, expected) - _MOST_HOLDERS // 2)
            for index in indexes[first : first + _MOST_HOLDERS]:
                shares[index] += len(indexes) ** -0.5
        best = nlargest(_MOST_RELATED, shares, key=lambda at: (shares[at], -abs(at - expected)))
        for index in best:
            other = new[index]
            shared = len(statement.keys & other.keys)
            # A linked file may be long, and share a few words with anything.
            if not other.sentence.is_excused or 2 * shared >= len(statement.keys):
                likeness = shared / len(statement.keys | other.keys)
                yield statement, other, likeness - min(abs(index - expected), 10) / 1000
        expected = best[0] + 1 if best else expected


def _possible_pairs(
    old: Statement, new: Statement, likeness: float
) -> Iterator[tuple[float, Term, Term]]:
    places: defaultdict[str, list[int]] = defaultdict(list)
    for at, term in enumerate(new.content):
        places[term.key].append(at)
    for at, term in enumerate(old.content):
        same = places.get(term.key, [])
        first = max(0, bisect_left(same, at) - _MOST_REPEATS // 2)
        for other_at in same[first : first + _MOST_REPEATS]:
            ours, theirs = old.company[at], new.company[other_at]
            company = sum(min(near, theirs.get(key, 0)) for key, near in ours.items())
            drift = abs(at / len(old.content) - other_at / len(new.content))
            yield 4 * likeness + company - drift / 10, term, new.content[other_at]
