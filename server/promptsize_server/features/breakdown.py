"""Where a prompt's tokens go: a stacked bar of the context, and a row for each part."""

from collections.abc import Sequence
from typing import Any

from lsprotocol import types

from promptsize.model.measuring.parts import Measured
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize_server.features.status import prompt_summary
from promptsize_server.summary import card_context, notes, part_name, worth_showing
from promptsize_server.view import View

_SHARED_ROOM = "The greeting and examples are in the total, but come out of the room for chat."


def breakdown(view: View, _params: object) -> list[dict[str, Any]]:
    return [
        {
            **prompt_summary(view, prompt),
            **_bar(prompt),
            "rows": _rows(view, prompt.parts),
            "notes": [*[_SHARED_ROOM] * (prompt.format == "card"), *notes(view, prompt)],
        }
        for prompt in view.prompts
    ]


def _bar(prompt: MeasuredPrompt) -> dict[str, Any]:
    settings, limit = prompt.settings, prompt.budget
    if context := card_context(prompt):
        segments = [
            ("protected", "Permanent", context.permanent),
            ("other", "Other prompts", context.other),
            ("lore", "Always-on lore", context.lore),
            (
                "room",
                "Room for chat" + " (default context)" * context.assumed,
                context.room_for_chat,
            ),
            ("reply", "Reply", context.reply),
        ]
        limit = context.max_context - context.reply
    else:
        segments = [
            ("protected", "Never-trim", prompt.never_trim_tokens),
            ("other", "Other text", prompt.tokens - prompt.never_trim_tokens),
            ("room", "Room left", (limit or 0) - prompt.tokens),
            ("reply", "Reply", settings.max_response_tokens if settings.max_context else 0),
        ]
    bar = [{"kind": kind, "label": label, "tokens": n} for kind, label, n in segments if n > 0]
    return {"bar": bar, "limit": limit}


def _rows(view: View, parts: Sequence[Measured]) -> list[dict[str, Any]]:
    return [
        {
            "name": part_name(part),
            "kind": part.kind,
            "tokens": part.tokens,
            "neverTrim": part.never_trim,
            "loads": part.loads,
            "location": types.Location(
                view.uri(part.location.source.path), view.range(part.location)
            ),
            "rows": _rows(view, part.parts),
        }
        for part in worth_showing(parts)
    ]
