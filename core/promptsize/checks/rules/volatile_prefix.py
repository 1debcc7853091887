"""A value that changes with each request stands before text that could have been cached.

Providers cache a prompt only up to its first change, so move that value below the fixed text. A
variable is assumed to change unless it has a sample in `variables` or a name in capitals. One with
a name such as `date` or `user_question` is always assumed to.
"""

from collections.abc import Iterator

from promptsize.checks.rules import Rule
from promptsize.model.findings import Problem
from promptsize.model.measuring.prompt import MeasuredPrompt


def check(prompt: MeasuredPrompt) -> Iterator[Problem]:
    found = prompt.parsed.cache_break() if prompt.parsed.cache_break else None
    if found is None:
        return
    from promptsize.model.caching import USUAL_SMALLEST_CACHED, smallest_cached

    if found.behind >= (smallest_cached(prompt.model or "") or USUAL_SMALLEST_CACHED):
        other_way = "" if found.surely else ", or give it a sample if it seldom changes"
        message = (
            f"{found.variable} changes between requests, so the {found.behind:,} static "
            f"tokens after it can't be cached ({found.before:,} come before it). "
            f"Move it below them{other_way}."
        )
        yield Problem(RULE.name, found.location, message)


RULE = Rule("volatile-prefix", "warning", __doc__, check_prompt=check)
