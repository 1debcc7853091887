"""A marker is unclosed, unopened, misspelt or not at a heading.

Such a marker would leave its author believing that text is protected. Markers in code are text.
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
    for text in prompt.texts():
        if "<!--" in text.passage.text:
            for start, end, message, _ in text.markers.faults:
                yield Problem(RULE.name, text.passage.locate(start, end), message)


RULE = Rule("never-trim-marker", "error", __doc__, check_prompt=check)
