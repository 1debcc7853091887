"""Which tokenizer a model uses."""

import re
from collections.abc import Collection

from promptsize.spelling import did_you_mean
from promptsize.tokenizers.base import Tokenizer, UnknownTokenizer
from promptsize.tokenizers.catalogue import by_name

_FAMILIES = {
    r"gpt-(4o|4\.[15]|5|oss)|o[134]\b": "o200k_base",
    r"gpt-(4|3\.?5)\b": "cl100k_base",
    r"llama-?3": "llama3",
    r"gemini|gemma": "gemma",
    r"claude": "estimate",
}


def known_models() -> Collection[str]:
    return ("gpt-5", "gpt-4o", "gpt-4", "llama-3.1", "gemini-2.5-pro", "claude-sonnet-4-6")


def for_model(model: str) -> Tokenizer:
    for pattern, name in _FAMILIES.items():
        if re.match(pattern, model.lower().rpartition("/")[2]):
            return by_name(name)
    raise UnknownTokenizer(f'Unknown model "{model}".{did_you_mean(model, known_models())}')
