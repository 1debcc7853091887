"""A coding agent would cut off never-trim text.

It is as severe as the `host-limit` that causes it. A quick fix moves the text above the cut.
"""

from collections.abc import Iterable

from promptsize.checks.rules import Rule
from promptsize.model.findings import Problem
from promptsize.model.measuring.prompt import MeasuredPrompt


def check(prompt: MeasuredPrompt) -> Iterable[Problem]:
    if not prompt.parsed.host_file:
        return ()
    from promptsize.checks.host_findings import protection_problems

    return protection_problems(prompt)


RULE = Rule("never-trim-cut", "error", __doc__, check_prompt=check, for_every_name=True)
