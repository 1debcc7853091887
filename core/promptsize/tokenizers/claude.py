"""Claude's tokenizers aren't published. ctok reconstructs them, and we fit an estimate to ctok."""

from array import array
from binascii import crc32
from collections.abc import Sequence
from importlib import import_module
from itertools import accumulate

from promptsize.tokenizers.engine import Engine, Ruler
from promptsize.tokenizers.openai import OpenAI, read_data

_CTOK_VERSIONS = {"claude-3": "3.0", "claude-4.7": "4.7"}
# This many at the end merge with those that Claude puts after a message.
_FREE_NEWLINES = 28


class Estimate(Engine):
    """Splits text with o200k_base, then adds up what each of those tokens tends to cost Claude.

    scripts/fit_claude_estimate.py makes the table of costs.
    """

    per_token = 32

    def __init__(self, generation: str, o200k_base: OpenAI) -> None:
        self._vocabulary = o200k_base
        self._costs = array("H", read_data(f"{generation}.costs"))
        self.version = f"{o200k_base.version} {crc32(self._costs)}"

    def weigh(self, texts: Sequence[str]) -> list[int]:
        costs = self._costs
        return [sum([costs[token] for token in row]) for row in self._vocabulary.encode(texts)]

    def ruler(self, text: str) -> Ruler:
        tokens, tokens_before = self._vocabulary.locate(text)
        weights = array("q", accumulate(map(self._costs.__getitem__, tokens), initial=0))
        return lambda offset: weights[tokens_before(offset)]

    def warm_up(self, size: int) -> None:
        self._vocabulary.warm_up(size)

    def trimmed(self, text: str) -> str:
        return text[: max(len(text.rstrip("\n")), len(text) - _FREE_NEWLINES)]

    def tokens(self, weight: int) -> int:
        return (weight + self.per_token // 2) // self.per_token


class Reconstruction(Engine):
    """ctok's count, less its message frame. It gives no positions, so the estimate's are scaled."""

    additive = False

    def __init__(self, generation: str, estimate: Engine) -> None:
        from importlib.metadata import version

        self.version = version("ctok")
        self._generation = generation
        self._estimate = estimate
        self._last: tuple[str, int] = "", 0

    def weigh(self, texts: Sequence[str]) -> list[int]:
        return list(map(self._count, texts))

    def ruler(self, text: str) -> Ruler:
        estimated = self._estimate.ruler(text)
        total, estimated_total = self._count(text), estimated(len(text))
        return lambda offset: estimated(offset) * total // estimated_total

    def _count(self, text: str) -> int:
        # ctok is slow, and a ruler is usually wanted for the text that was just weighed.
        last_text, count = self._last
        if text != last_text:
            count = ctok_count(text, self._generation)
            self._last = text, count
        return count


def ctok_count(text: str, generation: str) -> int:
    tokens = import_module("ctok").tokenize(text, _CTOK_VERSIONS[generation])
    return sum(token != "⟨pad⟩" for token in tokens)
