"""Always-on lore doesn't fit SillyTavern's lore budget.

The budget is `world_info_budget` percent of the context less the reply, up to
`world_info_budget_cap`, so the rule needs `max_context` or the cap. Each entry that would be
dropped is reported.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from promptsize.base.errors import Unreadable
from promptsize.checks.rules import Rule
from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem

if TYPE_CHECKING:
    from promptsize.model.measuring.prompt import MeasuredPrompt
    from promptsize.project.project import Project


def check(prompt: MeasuredPrompt, project: Project) -> Iterator[Problem]:
    window, cap = prompt.settings.max_context, prompt.settings.sillytavern.world_info_budget_cap
    if prompt.format not in ("card", "lorebook") or not (window or cap):
        return
    from promptsize.formats.sillytavern.assembly.context import scene_of
    from promptsize.formats.sillytavern.assembly.world_info import OVER_BUDGET, always_on

    try:
        scene = scene_of(prompt)
        if not scene or not (lore := always_on(scene, None if window else cap)).overflowed:
            return
    except Unreadable as error:
        yield Problem("unreadable", prompt.source.at(0), str(error))
        return
    wanted = [each for each in lore.considered if each.dropped in ("", OVER_BUDGET)]
    size = scene.counter.count("".join(f"{each.content}\n" for each in wanted))
    setting = "world_info_budget_cap" if lore.budget == cap else "world_info_budget"
    largest = max(wanted, key=lambda each: scene.counter.count(each.content))
    tokens = wording.figure(scene.counter.tokenizer.count(largest.content), prompt.exact)
    for entry, _, dropped in wanted:
        if dropped:
            message = (
                f'"{wording.title(entry.title)}" is never sent. Always-on lore is '
                f"{wording.counted(size, 'token', prompt.exact)} and must stay below the lore "
                f"budget of {lore.budget:,} ({prompt.tokenizer}). "
                f'Largest: "{wording.title(largest.entry.title)}" {tokens}. '
                f"Shorten entries, give some keys in place of constant, or raise {setting}."
            )
            place = (entry.text or entry.node).member
            yield Problem(RULE.name, place, message, overshoot=Overshoot(size, "token"))


RULE = Rule("world-info-over-budget", "error", __doc__, check_prompt=check)
