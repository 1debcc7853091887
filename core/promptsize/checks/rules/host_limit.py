"""The file is past a limit of the coding agent that loads it.

The finding starts where the agent cuts the text, and says what is lost. It is only a warning if the
agent may not be in use, or if the limit is advice or is known only second-hand. For a saved MCP
result, the agent is in use if `hosts` names it or the file is in its bundle.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from promptsize.checks.rules import Rule
from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem, Severity
from promptsize.model.measuring.broken_limits import overfull_context
from promptsize.model.measuring.bundle import Bundle
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.units import CHARACTERS, TOKENS

if TYPE_CHECKING:
    from promptsize.model.mcp_cuts import McpCut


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
    for cut in prompt.parsed.mcp_cuts:
        yield _mcp_problem(cut, "error" if cut.limit.host in prompt.settings.hosts else "warning")
    if prompt.parsed.host_file:
        from promptsize.checks.host_findings import limit_problems

        yield from limit_problems(prompt)


def check_bundle(bundle: Bundle) -> Iterator[Problem]:
    return (_mcp_problem(cut, "error") for portion in bundle.portions for cut in portion.cuts)


def _mcp_problem(cut: "McpCut", severity: Severity) -> Problem:
    limit = cut.limit
    message = (
        f"{wording.title(cut.name)}: {cut.size:,} characters, {cut.size - limit.most:,} over "
        f"{limit.owner}'s limit of {limit.most:,}. It drops everything from here on. "
        "Shorten it in the server, and put what matters first."
    )
    overshoot = Overshoot(cut.size, CHARACTERS.name, f"{limit.id} {cut.name}")
    return Problem(RULE.name, cut.place, message, severity, overshoot)


RULE = Rule(
    "host-limit",
    "error",
    __doc__,
    check_prompt=check,
    check_bundle=check_bundle,
    for_every_name=True,
)
