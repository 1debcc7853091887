"""The file is past a limit of the program that loads it.

The range starts where the host cuts. It is an error if the host enforces the limit and is known to
be in use: the file is its own, its folder exists, or `hosts` names it. Advice and second-hand
figures only warn. Files that share a limit have one finding, in the file that is cut.
"""

from collections.abc import Iterator

from promptsize.checks.rules import Rule
from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem
from promptsize.model.measuring.broken_limits import overfull_context
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.units import TOKENS


def check(prompt: MeasuredPrompt) -> Iterator[Problem]:
    if window := overfull_context(prompt):
        over = prompt.precision.over(prompt.tokens - window)
        message = (
            f"{wording.size_of(prompt, TOKENS)}, {over} Ollama's "
            f"context of {window:,} ({prompt.tokenizer}), which leaves no room for chat. "
            "Shorten it, or raise num_ctx."
        )
        overshoot = Overshoot(prompt.tokens, TOKENS.name, "ollama-context")
        yield Problem(RULE.name, prompt.beyond(TOKENS, window), message, overshoot=overshoot)
    if prompt.parsed.host_file:
        from promptsize.checks.host_findings import limit_problems

        yield from limit_problems(prompt)


RULE = Rule("host-limit", "error", __doc__, check_prompt=check, for_every_name=True)
