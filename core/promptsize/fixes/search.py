"""The least lossy set of trims that makes a file fit."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from promptsize.fixes.draft import Draft
from promptsize.fixes.goal import Goal
from promptsize.fixes.proposal import Proposal

# Pruning may recount this much text, so that its time grows no faster than the file.
_RECOUNTED_CHARACTERS = 8_000_000
_CHARACTERS_PER_TRIM = 50
_FEWEST_RECOUNTS = 24


class Trimmed(NamedTuple):
    trims: Sequence[Proposal]
    draft: Draft


def least_lossy(draft: Draft, trims: Sequence[Proposal], goal: Goal) -> Trimmed | None:
    """Picks trims that meet the goal, none of which could be left out.

    `trims` come least lossy first.
    """
    if not trims or not goal.is_met(draft.after(trims)):
        return None
    enough = bisect_left(
        range(len(trims)), True, lo=1, key=lambda count: goal.is_met(draft.after(trims[:count]))
    )
    chosen = dict(enumerate(trims[:enough]))
    work = len(draft.source.text) + _CHARACTERS_PER_TRIM * enough
    recounts = max(_FEWEST_RECOUNTS, _RECOUNTED_CHARACTERS // work)
    # The last one was needed. Of the others, whole runs are tried before their halves.
    waiting = [range(enough - 1)]
    while waiting and recounts:
        if not (run := waiting.pop()):
            continue
        recounts -= 1
        rest = {index: trim for index, trim in chosen.items() if index not in run}
        if goal.is_met(draft.after(rest.values())):
            chosen = rest
        elif len(run) > 1:
            waiting += run[: len(run) // 2], run[len(run) // 2 :]
    result = draft.after(chosen.values())
    return Trimmed(list(chosen.values()), result) if result else None
