"""How a prompt fills the room that it has: one bar for each limit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.model import wording
from promptsize.model.front_end import ContextBreakdown, LoreBudget
from promptsize.model.measuring.parts import Measured
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.standing import Usage

_SHARED_ROOM = "The greeting and examples come out of the room for chat."
_JOINED = "SillyTavern counts the entries as one text, which can differ a little from their sum."
_NO_REPLY = "No room is kept for the reply. Set max_response_tokens to keep some."


class Segment(NamedTuple):
    kind: Literal["protected", "other", "lore", "dropped", "room", "reply"]
    label: str
    tokens: int
    """In the bar's own unit, if that is another."""


class Bar(NamedTuple):
    title: str
    """The figures that the segments add up to."""
    segments: Sequence[Segment]
    """The segments in order, none of them empty."""
    limit: int | None
    """The place along the bar at which room runs out."""
    notes: Sequence[str] = ()


def bars(prompt: MeasuredPrompt) -> list[Bar]:
    """Lists the bars, that of the tightest limit first."""
    found = list(_bars(prompt))
    if prompt.limit:
        headline = wording.against_limit(prompt.limit, prompt.precision)
        found.sort(key=lambda bar: bar.title != headline)
    return list(map(_without_empty_segments, found))


def whole_bar(prompt: MeasuredPrompt) -> Bar:
    """Returns the bar that covers most: a card's context window, and otherwise the tokens."""
    context = known_context(prompt)
    return _without_empty_segments(_of_context(context) if context else _of_tokens(prompt))


def known_context(prompt: MeasuredPrompt) -> ContextBreakdown | None:
    """Returns None for a card that can't be assembled, since it still has a count to show."""
    with suppress(Unreadable):
        return prompt.context
    return None


def known_lore(prompt: MeasuredPrompt) -> LoreBudget | None:
    with suppress(Unreadable):
        return prompt.lore_budget
    return None


def never_sent(prompt: MeasuredPrompt, part: Measured) -> str:
    """Returns words for an always-on entry that its lore budget drops, or nothing."""
    lore = known_lore(prompt) if part.kind == "lore" else None
    if not (lore and lore.places.overlaps(*part.location[1:])):
        return ""
    return "never sent in the default context" if lore.assumed else "never sent"


def _bars(prompt: MeasuredPrompt) -> Iterator[Bar]:
    is_whole, context = prompt.parsed.sent_whole, known_context(prompt)
    # A card's budget is often just its window, which has a bar that says more.
    leads = not prompt.limit or prompt.limit.is_token_budget
    if prompt.settings.max_input_tokens or (is_whole and (leads or not context)):
        yield _of_tokens(prompt)
    for usage in dict.fromkeys(filter(None, [*prompt.usages.values(), prompt.limit])):
        if not (usage.is_token_budget or usage.rule == "world-info-over-budget"):
            yield _of_usage(prompt, usage)
    if (lore := known_lore(prompt)) and (lore.tokens or not is_whole):
        yield _of_lore(prompt, lore)
    if context:
        yield _of_context(context)


def _of_tokens(prompt: MeasuredPrompt) -> Bar:
    settings, budget, precision = prompt.settings, prompt.budget, prompt.precision
    has_window = settings.max_context and prompt.parsed.sent_whole
    segments = [
        Segment("protected", "Never-trim", prompt.never_trim_tokens),
        Segment("other", "Other text", prompt.tokens - prompt.never_trim_tokens),
        _room(prompt, (budget or 0) - prompt.tokens),
        Segment("reply", "Reply", settings.max_response_tokens if has_window else 0),
    ]
    usage = Usage(prompt.tokens, budget or 0, "token")
    title = (
        wording.against_limit(usage, precision)
        if budget
        else precision.counted(usage.size, "token")
    )
    lacks_reply = has_window and not settings.max_response_tokens and not known_context(prompt)
    return Bar(title, segments, budget, [_NO_REPLY] if lacks_reply else [])


def _of_usage(prompt: MeasuredPrompt, usage: Usage) -> Bar:
    segments = [Segment("other", "Used", usage.size), _room(prompt, usage.most - usage.size)]
    return Bar(wording.against_limit(usage, prompt.precision), segments, usage.most)


def _of_lore(prompt: MeasuredPrompt, lore: LoreBudget) -> Bar:
    segments = [
        Segment("lore", "Sent", lore.sent),
        Segment("dropped", f"Never sent: {_entries(len(lore.dropped))}", lore.tokens - lore.sent),
        Segment("room", "Room for triggered lore", lore.budget - lore.tokens),
    ]
    notes = [_JOINED] if lore.tokens else []
    if lore.outranked:
        losers = _entries(lore.outranked)
        notes.append(
            f"This leaves out {losers} that a group's winner or a probability of 0 keeps out."
        )
    if lore.exempt:
        notes.append(f"With ignoreBudget, {_entries(lore.exempt)} can go past the budget.")
    if lore.assumed and lore.dropped:
        notes.append("Set max_context to the size of your own context.")
    title = wording.against_limit(Usage.of_lore(lore), prompt.precision)
    return Bar(title, segments, lore.budget, notes)


def _of_context(context: ContextBreakdown) -> Bar:
    segments = [
        Segment("protected", "Permanent", context.permanent),
        Segment("other", "Other prompts", context.other),
        Segment("lore", "Always-on lore", context.lore),
        Segment("room", "Room for chat", context.room_for_chat),
        Segment("reply", "Reply", context.reply),
    ]
    whose = "SillyTavern's default" if context.assumed else "a"
    return Bar(
        f"A chat in {whose} context of {context.max_context:,}",
        segments,
        context.max_context - context.reply,
        [_SHARED_ROOM] if context.reply else [_SHARED_ROOM, _NO_REPLY],
    )


def _entries(count: int) -> str:
    return "1 entry" if count == 1 else f"{count:,} entries"


def _room(prompt: MeasuredPrompt, left: int) -> Segment:
    return Segment("room", "Room left, at most" if prompt.floor else "Room left", left)


def _without_empty_segments(bar: Bar) -> Bar:
    return bar._replace(segments=[each for each in bar.segments if each.tokens > 0])
