"""A coding agent skips this file, skill or import, or garbles this text.

The finding points at the cause, such as a byte order mark or front matter that the agent rejects.
It is only a warning if the agent may not be in use, or if the fact is known only second-hand.
"""

from collections.abc import Iterable

from promptsize.checks.rules import Rule
from promptsize.model.findings import Problem
from promptsize.model.measuring.prompt import MeasuredPrompt


def check(prompt: MeasuredPrompt) -> Iterable[Problem]:
    file = prompt.parsed.host_file
    return file.not_loaded if file else ()


RULE = Rule("not-loaded", "error", __doc__, check_prompt=check, for_every_name=True)
