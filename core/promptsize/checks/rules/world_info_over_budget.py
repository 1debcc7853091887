"""Always-on lore doesn't fit SillyTavern's lore budget.

Each entry that would be dropped is reported. The lore budget is `world_info_budget` percent of the
context less the reply, up to `world_info_budget_cap`, so the rule needs `max_context` or that cap.
"""

from collections.abc import Iterator

from promptsize.base.errors import Unreadable
from promptsize.checks.rules import Rule
from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem
from promptsize.model.measuring.prompt import MeasuredPrompt


def check(prompt: MeasuredPrompt) -> Iterator[Problem]:
    try:
        lore = prompt.lore_overflow
    except Unreadable as error:
        yield Problem("unreadable", prompt.source.at(0), str(error))
        return
    if lore is None:
        return
    for title, place in lore.dropped:
        message = (
            f'"{wording.title(title)}" is never sent. Always-on lore is '
            f"{prompt.precision.counted(lore.tokens, 'token')} and must stay below the lore "
            f"budget of {lore.budget:,} ({prompt.tokenizer}). Largest: "
            f'"{wording.title(lore.largest)}" {prompt.precision.figure(lore.largest_tokens)}. '
            f"Shorten entries, give some keys in place of constant, or raise {lore.setting}."
        )
        yield Problem(RULE.name, place, message, overshoot=Overshoot(lore.tokens, "token"))


RULE = Rule("world-info-over-budget", "error", __doc__, check_prompt=check)
