"""Finds the way through a value's branches that costs most."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from promptsize.formats.code.following.inspecting import reachable
from promptsize.formats.code.following.values import Choice, Condition, Series, Table, Text, Value
from promptsize.formats.code.parsing.terms import spelling
from promptsize.formats.templates.variables import Variables

_MOST_KEPT_CONSISTENT = 50
"""Any more are answered anew at each branch, which can only raise the count."""


def texts_to_weigh(value: Value) -> list[str]:
    """Lists the texts whose costs may decide a value's branches."""
    sent = list(_sent(value))
    has_branches = any(isinstance(each, Choice) for each in sent)
    return [each.written for each in sent if isinstance(each, Text)] if has_branches else []


def _sent(value: Value) -> Iterator[Value]:
    """Yields what may be sent, and not what only went into an unknown."""
    return reachable([value], through=(Choice, Series, Table, Text))


class Branches:
    def __init__(self, value: Value, variables: Variables, count: Callable[[str], int]) -> None:
        self._variables = variables
        self._count = count
        asked = Counter(each.condition for each in _sent(value) if isinstance(each, Choice))
        samples = variables.samples
        self._sampled = {each: bool(samples[each.name]) for each in asked if each.name in samples}
        self._answers = dict(self._sampled)
        recurring = [each for each in asked if asked[each] > 1 and each not in self._answers]
        for each in recurring[:_MOST_KEPT_CONSISTENT]:
            yes, no = (self._cost(value, {**self._answers, each: a}, {}) for a in (True, False))
            self._answers[each] = yes >= no
        self._costs: dict[Value, int] = {}

    def taken(self, choice: Choice) -> Value:
        return self._arm(choice, self._answers, self._costs)

    def possible(self, choice: Choice) -> Sequence[Value]:
        """Lists the arms that no sample rules out."""
        return [self.taken(choice)] if choice.condition in self._sampled else choice.inside

    def _arm(
        self, choice: Choice, answers: Mapping[Condition, bool], costs: dict[Value, int]
    ) -> Value:
        if choice.condition in answers:
            return choice.yes if answers[choice.condition] else choice.no
        return max(choice.inside, key=lambda arm: self._cost(arm, answers, costs))

    def _cost(
        self, value: Value, answers: Mapping[Condition, bool], costs: dict[Value, int]
    ) -> int:
        if value in costs:
            return costs[value]
        if isinstance(value, Choice):
            cost = self._cost(self._arm(value, answers, costs), answers, costs)
        elif isinstance(value, Series | Table):
            cost = sum([self._cost(each, answers, costs) for each in value.inside])
        elif isinstance(value, Text):
            cost = self._count(value.written)
            for name, _, fill in value.holes:
                cost += self._given(name) or self._cost(fill, answers, costs)
        else:
            cost = self._given(spelling(value.at))
        costs[value] = cost
        return cost

    def _given(self, name: str) -> int:
        """Returns the tokens of a variable's allowance or sample."""
        sample = self._variables.samples.get(name)
        return (
            self._count(sample)
            if isinstance(sample, str)
            else self._variables.allowances.get(name, 0)
        )
