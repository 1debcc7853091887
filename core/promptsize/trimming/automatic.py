"""Trimming that needs no choice from the author."""

from collections.abc import Sequence
from pathlib import Path

from promptsize.checking import Report
from promptsize.config.runtime import FitSettings
from promptsize.findings import Finding
from promptsize.project import Project
from promptsize.trimming.draft import Draft
from promptsize.trimming.lossy import lossy_trims
from promptsize.trimming.safe import safe_trims
from promptsize.trimming.search import Fitted, Goal, least_lossy
from promptsize.trimming.trim import Trim

_DOUBTS = ("invalid-config", "never-trim-marker", "never-trim-unmatched")


def doubt(project: Project, report: Report, path: Path) -> Finding | None:
    """A mistake that may have left text unprotected. Nothing is trimmed until it is mended."""
    budget_file = project.budget_file(path)
    places = (path, budget_file and budget_file.path)
    doubts = (each for each in report.findings if each.rule in _DOUBTS and each.path in places)
    return next(doubts, None)


def tidied(draft: Draft) -> Fitted:
    """With every safe trim that costs no token. One can make room for another, so it repeats."""
    made: list[Trim] = []
    while True:
        trims = safe_trims(draft.texts)
        for attempt in [trims, *([trim] for trim in trims if len(trims) > 1)] if trims else []:
            result = draft.after(attempt)
            if result and result.tokens <= draft.tokens:
                made, draft = [*made, *attempt], result
                break
        else:
            return Fitted(made, draft)


def automatic_trims(draft: Draft) -> list[Trim]:
    """Least lossy first."""
    texts = draft.loaded_texts
    return [*safe_trims(texts), *(trim for kind in lossy_trims(texts) for trim in kind.trims)]


def fitted(draft: Draft, goal: Goal, trims: Sequence[Trim]) -> Fitted | None:
    """A request is fitted by its own pipeline, and anything else from `trims`."""
    if not draft.is_request:
        return least_lossy(draft, trims, goal)
    for trim in pipeline_trims(draft, goal):
        if (result := draft.after([trim])) and goal.is_met(result):
            return Fitted([trim], result)
    return None


def pipeline_trims(draft: Draft, goal: Goal, budget: int | None = None) -> list[Trim]:
    """Alternatives to each other."""
    from promptsize.fitting.trims import request_trims

    [request] = draft.prompts
    budget_file = draft.project.budget_file(request.path)
    settings = FitSettings(**(budget_file.tables.get("fit", {}) if budget_file else {}))
    shares = [each.budget - each.tokens + request.tokens for each in goal.bundles if each.budget]
    return request_trims(
        request, settings, min(filter(None, [budget, request.budget, *shares]), default=0)
    )
