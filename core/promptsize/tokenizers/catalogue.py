"""Tokenizers by name."""

import sys
from collections.abc import Callable, Collection
from functools import cache, lru_cache, partial

from promptsize.base.errors import PromptsizeError
from promptsize.base.spelling import closest
from promptsize.tokenizers.counting import Tokenizer
from promptsize.tokenizers.engine import Engine

DEFAULT = "o200k_base"

# Exact means checked against an outside reference.
_EXACT = ("o200k_base", "cl100k_base", "llama3", "mistral", "mistral-nemo", "qwen", "deepseek")
_INEXACT = ("llama2", "gemma", "gemma2", "glm", "kimi", "estimate", "estimate-bytes")
_CLAUDE = ("claude-3-estimate", "claude-4.7-estimate")
_CTOK = ("claude-3", "claude-4.7")
_IN_SPLINTR = {
    "mistral": "mistral_v1",
    "mistral-nemo": "mistral_v3",
    "deepseek": "deepseek_v3",
    "gemma": "gemma3",
}


class UnknownTokenizer(PromptsizeError):
    """A model or tokenizer is not one that we can count with."""

    def __init__(self, message: str, correction: str | None = None) -> None:
        super().__init__(message)
        self.correction = correction
        """The name that was probably meant."""

    @classmethod
    def named(cls, kind: str, name: str, meant: str | None, advice: str) -> "UnknownTokenizer":
        """Makes one that suggests the name meant, or gives `advice` if there is none."""
        hint = f'Did you mean "{meant}"?' if meant else advice
        return cls(f'Unknown {kind} "{name}". {hint}', meant)


def names() -> Collection[str]:
    return _EXACT + _CLAUDE + _CTOK + _INEXACT


def by_name(name: str, read: Callable[[str], bytes] | None = None) -> Tokenizer:
    """Returns a built-in tokenizer, or the one in a JSON file whose bytes are `read(name)`."""
    if name.lower().endswith(".json"):
        return _from_json(name, (read or _read_disk)(name))
    if name == "none":  # SillyTavern's name for it
        name = "estimate-bytes"
    if name not in names():
        advice = f"Use the path of a tokenizer.json, or one of {', '.join(names())}."
        raise UnknownTokenizer.named("tokenizer", name, closest(name, names()), advice)
    if name in _CTOK and sys.version_info < (3, 12):
        raise UnknownTokenizer(
            f'The tokenizer "{name}" needs Python 3.12 or later. "{name}-estimate" runs anywhere.'
        )
    return _built_in(name, name in _EXACT)


def stand_in(name: str) -> Tokenizer:
    """Returns a built-in tokenizer as inexact, for a model whose own is only like it."""
    return _built_in(name, False)


def expect_many_counts() -> None:
    """Has a long-lived process load whole vocabularies, not in mid-use: the default one now."""
    from promptsize.tokenizers.openai import BULK, OpenAI, shared

    OpenAI.most_excerpts = 0
    shared(DEFAULT).warm_up(BULK)


@cache
def _built_in(name: str, exact: bool) -> Tokenizer:
    return Tokenizer(name, exact, partial(_engine, name))


@cache
def _engine(name: str) -> Engine:
    if name.startswith("estimate"):
        from promptsize.tokenizers.formulas import ByBytes, ByCharacters

        return ByCharacters() if name == "estimate" else ByBytes()

    from promptsize.tokenizers import claude, openai, vocabulary

    if name in _CLAUDE:
        return claude.Estimate(name.removesuffix("-estimate"), openai.shared("o200k_base"))
    if name in _CTOK:
        return claude.Reconstruction(name, _engine(f"{name}-estimate"))
    if name.endswith("k_base"):
        return openai.shared(name)
    if name == "qwen":
        return vocabulary.Qwen(name)
    # These two put a space before every text, so a chunk costs more alone than in its place.
    return vocabulary.Bundled(_IN_SPLINTR.get(name, name), name not in ("llama2", "mistral"))


@lru_cache(maxsize=8)
def _from_json(name: str, data: bytes) -> Tokenizer:
    from promptsize.tokenizers.hugging_face import TokenizerFile

    try:
        engine = TokenizerFile(data)
    except ValueError as error:
        raise UnknownTokenizer(f'"{name}" is not a usable tokenizer.json: {error}.') from None
    return Tokenizer(name, True, lambda: engine)


def _read_disk(name: str) -> bytes:
    from pathlib import Path

    from promptsize.base.files import open_stream

    try:
        with open_stream(Path(name)) as file:
            return file.read()
    except OSError as error:
        raise UnknownTokenizer(f'Can\'t read the tokenizer "{name}": {error.strerror}.') from None
