"""The two ways to make a file fit: trimming its text, or the pipeline for a conversation."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from promptsize.fixes.draft import Draft
from promptsize.fixes.goal import Goal
from promptsize.fixes.moving.search import all_moved, moves_to_fit, trimmed_and_moved
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.search import Trimmed, least_lossy
from promptsize.fixes.trims.chosen import choices
from promptsize.fixes.trims.lossy import TrimGroup, lossy_trims
from promptsize.fixes.trims.safe import safe_trims
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.model.measuring.never_trim import title_key
from promptsize.model.settings.runtime import FitSettings


class Permission(NamedTuple):
    lossy: bool = False
    drop: Sequence[str] = ()
    """The titles of sections that may go."""
    move: bool = False


class Strategy(Protocol):
    def fit(self, draft: Draft, goal: Goal, permission: Permission) -> Trimmed | None:
        """Meets the goal with the least loss, if it can be met."""

    def least(self, draft: Draft, goal: Goal, permission: Permission) -> Draft:
        """Makes what breaks the goal as small as it may be made."""

    def alternatives(self, draft: Draft, goal: Goal) -> list[TrimGroup]:
        """Lists lossy trims for the author to pick from."""


def strategy_for(draft: Draft) -> Strategy:
    return _Pipeline() if draft.prompts[0].parsed.conversation else _Trims()


def texts_to_offer(draft: Draft, goal: Goal) -> list[Trimmable]:
    """Lists the texts that break the goal, or all that load when the limit isn't the budget's."""
    if not goal.is_met(draft):
        return goal.texts(draft)
    loaded = (part.text for prompt in draft.prompts for part in prompt.body.loaded())
    return list(filter(None, map(draft.trimmable, loaded)))


class _Trims:
    def fit(self, draft: Draft, goal: Goal, permission: Permission) -> Trimmed | None:
        trims = self._permitted(draft, goal, permission)
        if not permission.move:
            return least_lossy(draft, trims, goal)
        return (
            least_lossy(draft, safe_trims(goal.texts(draft)), goal)
            or moves_to_fit(draft, goal)
            or trimmed_and_moved(draft, trims, goal)
        )

    def least(self, draft: Draft, goal: Goal, permission: Permission) -> Draft:
        trimmed = draft.after(self._permitted(draft, goal, permission)) or draft
        return all_moved(trimmed, goal) if permission.move else trimmed

    def alternatives(self, draft: Draft, goal: Goal) -> list[TrimGroup]:
        return lossy_trims(texts_to_offer(draft, goal))

    def _permitted(self, draft: Draft, goal: Goal, permission: Permission) -> list[Proposal]:
        """Lists the allowed trims. What the author named is the first loss."""
        keys, texts = set(map(title_key, permission.drop)), goal.texts(draft)
        named = choices(draft, goal.prompts(draft)) if keys else ()
        dropped = [trim for part, trim in named if title_key(part.name) in keys]
        groups = lossy_trims(texts) if permission.lossy else []
        return [*safe_trims(texts), *dropped, *(trim for group in groups for trim in group.trims)]


class _Pipeline:
    def fit(self, draft: Draft, goal: Goal, permission: Permission) -> Trimmed | None:
        if not permission.lossy:
            return None
        for trim in self._trims(draft, goal):
            if (result := draft.after([trim])) and goal.is_met(result):
                return Trimmed([trim], result)
        return None

    def least(self, draft: Draft, goal: Goal, permission: Permission) -> Draft:
        trims = self._trims(draft, goal, budget=1) if permission.lossy else []
        results = filter(None, (draft.after([trim]) for trim in trims))
        return min(results, key=lambda result: result.tokens, default=draft)

    def alternatives(self, draft: Draft, goal: Goal) -> list[TrimGroup]:
        return [TrimGroup([trim]) for trim in self._trims(draft, goal)]

    def _trims(self, draft: Draft, goal: Goal, budget: int | None = None) -> list[Proposal]:
        """Lists trims that each stand alone: they are alternatives to each other."""
        from promptsize.fixes.requests.trims import request_trims

        [request] = draft.prompts
        budget_file = draft.project.budgets.for_file(draft.path)
        shares = [
            each.budget - each.tokens + request.tokens for each in goal.bundles if each.budget
        ]
        least = min(filter(None, [budget, request.budget, *shares]), default=0)
        return request_trims(request, budget_file.fit if budget_file else FitSettings(), least)
