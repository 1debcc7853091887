"""Whether compacting the chat request in a file would pay."""

from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project.project import Project
from promptsize.reports.costs import pricing
from promptsize.reports.costs.compaction import Advice, advise_compaction


def compaction_advice(prompt: MeasuredPrompt, project: Project) -> Advice | None:
    """Returns None for a prompt that is no conversation."""
    if prompt.parsed.conversation is None:
        return None
    budget_file, prices = project.budgets.for_file(prompt.path), pricing.of_prompt(prompt, project)
    rates = prices.rates(prompt.tokens) if prices else pricing.Rates()
    return advise_compaction(
        prompt.tokens,
        turns=prompt.parsed.conversation.turn_count,
        miss=rates.miss,
        hit=rates.hit,
        context_window=prompt.settings.max_context or (prices.context_window if prices else None),
        settings=budget_file.compaction if budget_file else None,
    )
