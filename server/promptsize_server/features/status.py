"""All that a client needs to draw a document's budget."""

from collections.abc import Iterable, Iterator
from typing import Any

from promptsize.api import Finding, MeasuredPrompt, wording
from promptsize.api.editor import LoreEntry, Share, known_lore
from promptsize_server.documents import Document
from promptsize_server.features.diagnostics import first_mistake, is_past_limit
from promptsize_server.protection import protected_ranges
from promptsize_server.summary import headline, share_headline
from promptsize_server.view import View

STATUS = "promptsize/status"
_STATES = {"fine": "ok", "near": "near", "over": "over"}


def status(view: View) -> dict[str, Any]:
    findings = [each for each in view.report.findings if each.path == view.path]
    failures = (each.message for each in findings if each.rule == "unreadable")
    cuts = list(map(view.range_of, _apart(filter(is_past_limit, findings))))
    return uncounted(view.document, next(failures, None)) | {
        "prompts": [prompt_summary(view, prompt) for prompt in view.prompts],
        "partOf": [share_summary(view, share) for share in view.shares],
        "neverTrim": [view.document.positions.range(*each) for each in protected_ranges(view)],
        "cut": next(iter(cuts), None),
        "cuts": cuts,
        "isSource": view.is_source,
        "neverSent": [view.range(each.location) for each in _dropped_lore(view)],
        "proseUri": view.prose_uri,
        "mistake": first_mistake(view),
    }


def _dropped_lore(view: View) -> Iterator[LoreEntry]:
    for prompt in view.prompts:
        if prompt.has_lore_limit and (lore := known_lore(prompt)):
            yield from lore.dropped


def _apart(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Leaves out each finding that starts inside an earlier one, such as a second limit."""
    end = 0
    for finding in findings:
        if finding.start >= end:
            yield finding
            end = finding.end


def uncounted(document: Document, reason: str | None) -> dict[str, Any]:
    return {
        "uri": document.uri,
        "version": document.version,
        "unreadable": reason,
        "prompts": [],
        "partOf": [],
        "neverTrim": [],
        "cut": None,
        "cuts": [],
        "isSource": False,
        "neverSent": [],
        "proseUri": None,
        "mistake": None,
    }


def prompt_summary(view: View, prompt: MeasuredPrompt) -> dict[str, Any]:
    where = view.range(prompt.body.location)
    return {"name": prompt.name, "range": where, **_figures(prompt), "label": headline(prompt)}


def share_summary(view: View, share: Share) -> dict[str, Any]:
    where, label = view.range(share.location), share_headline(share)
    return {"name": share.name, "range": where, **_figures(share.prompt), "label": label}


def _figures(prompt: MeasuredPrompt) -> dict[str, Any]:
    lore = prompt.lore_usage
    return {
        "tokens": prompt.tokens,
        "budget": prompt.budget,
        "exact": prompt.exact,
        "floor": prompt.floor,
        "tokenizer": prompt.tokenizer,
        "state": _STATES[prompt.standing] if prompt.limit else "none",
        "neverTrimTokens": prompt.never_trim_tokens,
        "permanentTokens": prompt.permanent_tokens,
        "lore": wording.against_limit(lore, prompt.precision) if lore else None,
    }
