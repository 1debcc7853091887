"""A per-request value strands a cacheable amount of static text behind it.

Providers cache a prompt by its exact prefix, so everything after the first value that changes is
paid for in full each time. Move that value below the static text.

A variable is taken to change unless it has a sample in `variables` or a name in capitals. One
whose name says that it changes, such as `date` or `user_question`, always is.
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
