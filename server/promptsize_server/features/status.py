"""All that a client needs to draw a document's budget."""

from typing import Any

from promptsize.checks.rules import unreadable
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize_server.features.diagnostics import is_past_limit
from promptsize_server.protection import protected_ranges
from promptsize_server.summary import headline
from promptsize_server.view import View

STATUS = "promptsize/status"


def status(view: View) -> dict[str, Any]:
    findings = [each for each in view.report.findings if view.holds(each.location)]
    failures = (each.message for each in findings if each.rule == unreadable.RULE.name)
    cuts = (view.range(each.location) for each in findings if is_past_limit(each))
    return uncounted(view, next(failures, None)) | {
        "prompts": [prompt_summary(view, prompt) for prompt in view.prompts],
        "neverTrim": [view.document.positions.range(*each) for each in protected_ranges(view)],
        "cut": next(cuts, None),
    }


def uncounted(view: View, reason: str | None) -> dict[str, Any]:
    document = {"uri": view.document.uri, "version": view.document.version}
    return document | {"prompts": [], "unreadable": reason, "neverTrim": [], "cut": None}


def prompt_summary(view: View, prompt: MeasuredPrompt) -> dict[str, Any]:
    return {
        "name": prompt.name,
        "range": view.range(prompt.body.location),
        "tokens": prompt.tokens,
        "budget": prompt.budget,
        "exact": prompt.exact,
        "tokenizer": prompt.tokenizer,
        "state": _state(prompt),
        "neverTrimTokens": prompt.never_trim_tokens,
        "permanentTokens": prompt.permanent_tokens,
        "label": headline(prompt),
    }


def _state(prompt: MeasuredPrompt) -> str:
    share = max((prompt.size(unit) / most for unit, most in prompt.limits), default=None)
    if share is None:
        return "none"
    return "over" if share > 1 else "near" if share >= prompt.settings.warn_at else "ok"
