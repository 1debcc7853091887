"""A card leaves no room for chat, or less than `min_history_tokens`.

This counts all that SillyTavern always sends: the card's definition and note, the main prompt,
post-history instructions, the persona, always-on lore and pinned examples. The rule needs
`max_context` or `min_history_tokens`. With only the second, it assumes the default context size.
"""

from collections.abc import Iterator

from promptsize.base.errors import Unreadable
from promptsize.checks.rules import Rule
from promptsize.model.findings import Overshoot, Problem
from promptsize.model.measuring.broken_limits import crowded_context
from promptsize.model.measuring.prompt import MeasuredPrompt


def check(prompt: MeasuredPrompt) -> Iterator[Problem]:
    try:
        context = crowded_context(prompt)
    except Unreadable as error:
        yield Problem("unreadable", prompt.source.at(0), str(error))
        return
    if context is None:
        return
    room, least = context.room_for_chat, prompt.settings.min_history_tokens
    window = "default context" if context.assumed else "context"
    left = prompt.precision.room_in_tokens(room) if room else "no room"
    short = f", {least - room:,} short of the minimum of {least:,}" if room else ""
    lore = f", {context.lore:,} of it lore" if context.lore else ""
    message = (
        f"The card leaves {left} for chat{short} ({prompt.tokenizer}). Fixed content takes "
        f"{context.fixed:,} of a {window} of {context.max_context:,}"
        f"{lore}, and the reply {context.reply:,}. See promptsize simulate."
    )
    largest = max(prompt.body.children, key=lambda part: (part.parsed.permanent, part.tokens))
    yield Problem(RULE.name, largest.location, message, overshoot=Overshoot(context.fixed, "token"))


RULE = Rule("no-room-for-history", "error", __doc__, check_prompt=check)
