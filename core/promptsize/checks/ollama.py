"""The context window that a Modelfile sets for itself."""

from collections.abc import Iterator
from typing import NamedTuple

from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.units import TOKENS


class ContextWindow(NamedTuple):
    """The `content` of a Modelfile with `num_ctx`."""

    tokens: int


def window_problems(prompt: MeasuredPrompt) -> Iterator[Problem]:
    window = prompt.parsed.content
    if isinstance(window, ContextWindow) and prompt.tokens > window.tokens:
        message = (
            f"{wording.size_of(prompt, TOKENS)}, {prompt.tokens - window.tokens:,} over Ollama's "
            f"context of {window.tokens:,} ({prompt.tokenizer}), which leaves no room for chat. "
            "Shorten it, or raise num_ctx."
        )
        overshoot = Overshoot(prompt.tokens, TOKENS.name, "ollama-context")
        yield Problem("host-limit", prompt.beyond(TOKENS, window.tokens), message, None, overshoot)
