"""A host skips this file, skill or import, or garbles this text.

The range is the culprit: a BOM, front matter that the host rejects, an import that it leaves as
text, or an `@word` that Gemini CLI replaces with an error. As with `host-limit`, it is an error if
the host is known to be in use, and second-hand facts only warn.
"""

from collections.abc import Iterable

from promptsize.checks.rules import Rule
from promptsize.model.findings import Problem
from promptsize.model.measuring.prompt import MeasuredPrompt


def check(prompt: MeasuredPrompt) -> Iterable[Problem]:
    file = prompt.parsed.host_file
    return file.not_loaded if file else ()


RULE = Rule("not-loaded", "error", __doc__, check_prompt=check, for_every_name=True)
