"""A per-request value strands a cacheable amount of static text behind it.

Providers cache a prompt by its exact prefix, so everything after the first value that changes is
paid for in full each time. Move that value below the static text.

A variable is taken to change unless it has a sample in `variables` or a name in capitals. One
whose name says that it changes, such as `date` or `user_question`, always is.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from promptsize.checks.rules import Rule
from promptsize.model.findings import Problem

if TYPE_CHECKING:
    from promptsize.model.measuring.prompt import MeasuredPrompt
    from promptsize.project.project import Project


def check(prompt: MeasuredPrompt, project: Project) -> Iterator[Problem]:
    # Asking the content spares other prompts from loading the template code.
    find_stranded = getattr(prompt.parsed.content, "stranded", None)
    if stranded := find_stranded and find_stranded(prompt.parsed.tokenizer):
        other_way = "" if stranded.surely else ", or give it a sample if it seldom changes"
        message = (
            f"{stranded.variable} changes between requests, so the {stranded.behind:,} static "
            f"tokens after it can't be cached ({stranded.before:,} come before it). "
            f"Move it below them{other_way}."
        )
        yield Problem(RULE.name, stranded.location, message)


RULE = Rule("volatile-prefix", "warning", __doc__, check_prompt=check)
