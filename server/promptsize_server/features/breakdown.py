"""Where a prompt's tokens go: a bar for each limit, and a row for each part."""

from collections.abc import Iterator, Sequence
from typing import Any

from lsprotocol import types

from promptsize.api import Measured, MeasuredPrompt, wording
from promptsize.api.editor import Bar, bars, never_sent, whole_bar
from promptsize_server.features.diagnostics import diagnostic
from promptsize_server.features.status import prompt_summary, share_summary
from promptsize_server.summary import notes, part_notes, short_name, worth_showing
from promptsize_server.view import View


def breakdown(view: View, _params: object) -> list[dict[str, Any]]:
    own = [prompt_summary(view, prompt) | _details(view, prompt) for prompt in view.prompts]
    others = [share_summary(view, each) | _details(view, each.prompt) for each in view.shares[:1]]
    return [*own, *others]


def card_summary(view: View) -> dict[str, Any]:
    """Gives all that there is to say about a card that no editor shows as text."""
    found = (each for each in view.findings if each.path == view.path)
    return {
        "prompts": breakdown(view, None),
        "diagnostics": [diagnostic(view, finding) for finding in found],
    }


def _details(view: View, prompt: MeasuredPrompt) -> dict[str, Any]:
    whole = _bar(whole_bar(prompt))
    return {
        "bars": list(map(_bar, bars(prompt))),
        "bar": whole["segments"],
        "limit": whole["limit"],
        "rows": list(_rows(view, prompt, prompt.parts)),
        "notes": list(notes(view, prompt)),
    }


def _bar(bar: Bar) -> dict[str, Any]:
    return bar._asdict() | {"segments": [segment._asdict() for segment in bar.segments]}


def _rows(
    view: View, prompt: MeasuredPrompt, parts: Sequence[Measured]
) -> Iterator[dict[str, Any]]:
    for part in worth_showing(parts):
        where = types.Location(view.uri(part.location.source.path), view.range(part.location))
        yield {
            "name": short_name(part),
            "opening": wording.opening_words(part),
            "kind": part.kind,
            "tokens": part.tokens,
            "neverTrim": part.never_trim,
            "neverSent": bool(never_sent(prompt, part)),
            "loads": part.loads,
            "notes": part_notes(part, prompt),
            "location": where,
            "rows": list(_rows(view, prompt, part.parts)),
        }
