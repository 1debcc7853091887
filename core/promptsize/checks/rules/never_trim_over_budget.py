"""The never-trim text alone is over the token limit, so no trim can make the prompt fit.

Shorten that text yourself, protect less of it, or raise the budget.
"""

from collections.abc import Iterator

from promptsize.base.text.source import Location
from promptsize.checks.rules import Rule
from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem
from promptsize.model.measuring.bundle import Bundle
from promptsize.model.measuring.portion import Portion
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.units import TOKENS


def check(subject: MeasuredPrompt | Bundle) -> Iterator[Problem]:
    budget = subject.budget
    if budget and subject.tokens > budget and subject.never_trim_tokens > budget:
        size = subject.precision.counted(subject.never_trim_tokens, "token")
        over = subject.precision.over(subject.never_trim_tokens - budget)
        whose = f' in "{wording.title(subject.name)}"' if subject.name else ""
        message = (
            f"Never-trim text{whose} is {size}, {over} "
            f"{wording.budget_of(subject, TOKENS, budget)}, so no trim can make it fit. "
            "Shorten it, protect less or raise the budget."
        )
        portions = subject.portions if isinstance(subject, Bundle) else [Portion.whole(subject)]
        most_protected = max(portions, key=lambda portion: portion.never_trim_tokens).prompt
        location = _first_protected(most_protected).first_line()
        overshoot = Overshoot(subject.never_trim_tokens, "token")
        yield Problem(RULE.name, location, message, overshoot=overshoot)


def _first_protected(prompt: MeasuredPrompt) -> Location:
    for part in prompt.body.loaded():
        if part.text and part.text.protected and part.text.passage.location.source is prompt.source:
            return part.text.passage.locate(*next(iter(part.text.protected)))
    return prompt.body.location


RULE = Rule("never-trim-over-budget", "error", __doc__, check_prompt=check, check_bundle=check)
