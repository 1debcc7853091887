"""Trimming that needs no choice from the author."""

from collections.abc import Sequence
from pathlib import Path

from promptsize.checks.checking import Report
from promptsize.fixes.draft import Draft
from promptsize.fixes.proposal import Trim
from promptsize.fixes.search import Goal, Trimmed, least_lossy
from promptsize.fixes.trims.lossy import lossy_trims
from promptsize.fixes.trims.safe import safe_trims
from promptsize.model.findings import Finding
from promptsize.model.settings.runtime import FitSettings
from promptsize.project.project import Project

_DOUBTS = ("invalid-config", "never-trim-marker", "never-trim-unmatched")


class Doubts:
    """Mistakes that may have left text unprotected. Nothing is trimmed until they are mended."""

    def __init__(self, project: Project, report: Report) -> None:
        self._project = project
        self._first = {each.path: each for each in report.findings[::-1] if each.rule in _DOUBTS}

    def about(self, path: Path) -> Finding | None:
        budget_file = self._project.budget_file(path)
        return self._first.get(path) or (self._first.get(budget_file.path) if budget_file else None)


def tidied(draft: Draft) -> Trimmed:
    """With every safe trim that costs no token. One can make room for another, so it repeats."""
    made: list[Trim] = []
    while step := _tidier(draft):
        made += step.trims
        draft = step.draft
    return Trimmed(made, draft)


def _tidier(draft: Draft) -> Trimmed | None:
    """All the kinds at once or, failing that, any one."""
    trims = safe_trims(draft.texts)
    for attempt in filter(None, [trims, *([trim] for trim in trims)]):
        result = draft.after(attempt)
        if result and result.tokens <= draft.tokens:
            return Trimmed(attempt, result)
    return None


def automatic_trims(draft: Draft) -> list[Trim]:
    """Least lossy first."""
    texts = draft.loaded_texts
    return [*safe_trims(texts), *(trim for kind in lossy_trims(texts) for trim in kind.trims)]


def fitted(draft: Draft, goal: Goal, trims: Sequence[Trim]) -> Trimmed | None:
    """A request is fitted by its own pipeline, and anything else from `trims`."""
    if not draft.is_request:
        return least_lossy(draft, trims, goal)
    for trim in pipeline_trims(draft, goal):
        if (result := draft.after([trim])) and goal.is_met(result):
            return Trimmed([trim], result)
    return None


def pipeline_trims(draft: Draft, goal: Goal, budget: int | None = None) -> list[Trim]:
    """Alternatives to each other."""
    from promptsize.fixes.requests.trims import request_trims

    [request] = draft.prompts
    budget_file = draft.project.budget_file(request.path)
    settings = FitSettings(**(budget_file.tables.get("fit", {}) if budget_file else {}))
    shares = [each.budget - each.tokens + request.tokens for each in goal.bundles if each.budget]
    return request_trims(
        request, settings, min(filter(None, [budget, request.budget, *shares]), default=0)
    )
