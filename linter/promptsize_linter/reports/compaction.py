"""Whether compacting a chat request would pay."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.settings.runtime import CompactionSettings
from promptsize.project.project import Project
from promptsize.reports.costs import pricing
from promptsize.reports.costs.compaction import Advice, advise_compaction
from promptsize.reports.costs.notes import dollars

if TYPE_CHECKING:
    from promptsize.formats.chat.request import Request


def advice(prompt: MeasuredPrompt, project: Project) -> Advice | None:
    if prompt.format != "request":
        return None
    budget_file, prices = project.budget_file(prompt.path), pricing.of_prompt(prompt, project)
    rates = prices.rates(prompt.tokens) if prices else pricing.Rates()
    table = budget_file.tables.get("compaction", {}) if budget_file else {}
    return advise_compaction(
        prompt.tokens,
        turns=len(cast("Request", prompt.parsed.content).turns),
        miss=rates.miss,
        hit=rates.hit,
        context_window=prompt.settings.max_context or (prices.context_window if prices else None),
        settings=CompactionSettings(**table),
    )


def notes(prompt: MeasuredPrompt, project: Project) -> Iterator[str]:
    if (found := advice(prompt, project)) is None:
        return
    verdict = "compact now" if found.compact else "don't compact"
    yield f"Compaction: {verdict} ({found.reason}). The threshold is {found.threshold:,} tokens."
    if found.saving is not None:
        point = "It never breaks even at these prices."
        if found.break_even is not None:
            point = f"It breaks even at {found.break_even:,} tokens."
        yield f"Its estimated saving over the remaining turns is {dollars(found.saving)}. {point}"
