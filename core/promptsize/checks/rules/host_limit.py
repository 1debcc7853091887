"""The file is past a limit of the program that loads it.

The range starts where the host cuts. It is an error if the host enforces the limit and is known to
be in use: the file is its own, its folder exists, or `hosts` names it. Advice and second-hand
figures only warn. Files that share a limit have one finding, in the file that is cut.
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
    if prompt.format == "modelfile":
        from promptsize.checks.ollama import window_problems

        return window_problems(prompt)
    if not has_host(prompt.parsed):
        return ()
    from promptsize.checks.host_messages import limit_problems

    return limit_problems(prompt, project)


RULE = Rule("host-limit", "error", __doc__, check_prompt=check)
