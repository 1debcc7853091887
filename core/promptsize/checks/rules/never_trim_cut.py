"""The host would drop protected text.

It is as severe as the `host-limit` that causes it. A quick fix moves the text above the cut.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from promptsize.checks.rules import Rule
from promptsize.model.findings import Problem
from promptsize.model.hosts import has_host

if TYPE_CHECKING:
    from promptsize.model.measuring.prompt import MeasuredPrompt
    from promptsize.project.project import Project


def check(prompt: MeasuredPrompt, project: Project) -> Iterable[Problem]:
    if not has_host(prompt.parsed):
        return ()
    from promptsize.checks.host_messages import protection_problems

    return protection_problems(prompt, project)


RULE = Rule("never-trim-cut", "error", __doc__, check_prompt=check)
