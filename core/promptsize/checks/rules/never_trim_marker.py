"""A never-trim marker is unclosed, unopened, misspelt or not at a heading.

The text that it was meant for may not be protected, so no fix changes the file until you mend it.
"""

from collections.abc import Iterator

from promptsize.checks.rules import Rule
from promptsize.model.findings import Problem
from promptsize.model.measuring.prompt import MeasuredPrompt


def check(prompt: MeasuredPrompt) -> Iterator[Problem]:
    for text in prompt.texts():
        if "<!--" in text.passage.text:
            for start, end, message, _ in text.markers.faults:
                yield Problem(RULE.name, text.passage.locate(start, end), message)


RULE = Rule("never-trim-marker", "error", __doc__, check_prompt=check)
