"""The built-in tokenizers, by name."""

import math
import re
from collections.abc import Callable, Collection
from functools import cache, partial
from typing import Any

from promptsize.spelling import did_you_mean
from promptsize.tokenizers.base import Tokenizer, UnknownTokenizer

DEFAULT = "o200k_base"


@cache
def _engine(name: str) -> Any:
    import splintr

    return splintr.Tokenizer.from_pretrained(name)


def _starts(name: str, text: str) -> list[int]:
    engine = _engine(name)
    starts, characters = [], 0
    for token in engine.encode_ordinary(re.sub("[\ud800-\udfff]", "\ufffd", text)):
        piece = engine.decode_token_bytes(token)
        starts.append(min(characters - (0x80 <= piece[0] < 0xC0), len(text) - 1))
        characters += sum(not 0x80 <= byte < 0xC0 for byte in piece)
    return starts


def _spread(count: int, text: str) -> list[int]:
    return [index * len(text) // count for index in range(count)]


def _estimate(text: str) -> list[int]:
    cjk = "[\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]"
    wide = len(re.findall(cjk, text))
    return _spread(math.ceil(1.306 * wide + (len(text) - wide) / 3.6), text)


def _estimate_bytes(text: str) -> list[int]:
    return _spread(math.ceil(len(text.encode(errors="surrogatepass")) / 3.35), text)


_BUILT_IN = {
    "o200k_base": Tokenizer("o200k_base", True, partial(_starts, "o200k_base")),
    "cl100k_base": Tokenizer("cl100k_base", True, partial(_starts, "cl100k_base")),
    "llama3": Tokenizer("llama3", True, partial(_starts, "llama3")),
    "gemma": Tokenizer("gemma", False, partial(_starts, "gemma3")),
    "estimate": Tokenizer("estimate", False, _estimate),
    "estimate-bytes": Tokenizer("estimate-bytes", False, _estimate_bytes),
}


def names() -> Collection[str]:
    return _BUILT_IN.keys()


def by_name(name: str, read: Callable[[str], bytes] | None = None) -> Tokenizer:
    if name not in _BUILT_IN:
        raise UnknownTokenizer(f'Unknown tokenizer "{name}".{did_you_mean(name, names())}')
    return _BUILT_IN[name]
