"""How a prompt fills the room that it has, as the segments of one bar."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.model.front_end import ContextBreakdown
from promptsize.model.measuring.prompt import MeasuredPrompt

_SHARED_ROOM = "The greeting and examples are in the total, but come out of the room for chat."


class Segment(NamedTuple):
    kind: Literal["protected", "other", "lore", "room", "reply"]
    label: str
    tokens: int


class ContextBar(NamedTuple):
    segments: Sequence[Segment]
    """The segments in order, none of them empty."""
    limit: int | None
    """The tokens along the bar at which room runs out."""
    notes: Sequence[str] = ()


def context_bar(prompt: MeasuredPrompt) -> ContextBar:
    context = known_context(prompt)
    bar = _of_context(context) if context else _of_budget(prompt)
    return bar._replace(segments=[each for each in bar.segments if each.tokens > 0])


def known_context(prompt: MeasuredPrompt) -> ContextBreakdown | None:
    """Returns None for a card that can't be assembled, since it still has a count to show."""
    with suppress(Unreadable):
        return prompt.context
    return None


def _of_context(context: ContextBreakdown) -> ContextBar:
    room = "Room for chat (default context)" if context.assumed else "Room for chat"
    segments = [
        Segment("protected", "Permanent", context.permanent),
        Segment("other", "Other prompts", context.other),
        Segment("lore", "Always-on lore", context.lore),
        Segment("room", room, context.room_for_chat),
        Segment("reply", "Reply", context.reply),
    ]
    return ContextBar(segments, context.max_context - context.reply, [_SHARED_ROOM])


def _of_budget(prompt: MeasuredPrompt) -> ContextBar:
    settings = prompt.settings
    room = 0 if prompt.standing == "over" else (prompt.budget or 0) - prompt.tokens
    segments = [
        Segment("protected", "Never-trim", prompt.never_trim_tokens),
        Segment("other", "Other text", prompt.tokens - prompt.never_trim_tokens),
        Segment("room", "Room left, at most" if prompt.floor else "Room left", room),
        Segment("reply", "Reply", settings.max_response_tokens if settings.max_context else 0),
    ]
    return ContextBar(segments, prompt.budget)
