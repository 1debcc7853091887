"""Engines that have a real vocabulary."""

from abc import abstractmethod
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import splintr

from promptsize.base.lazy import cached_property
from promptsize.tokenizers.engine import Engine, Ruler

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class Encoder(NamedTuple):
    encode: Callable[[Sequence[str]], Iterable[Sequence[int]]]
    spell: Callable[[int], bytes]


class Vocabulary(Engine):
    """An engine with real tokens. Text that spells a special token is encoded as ordinary text."""

    version = splintr.__version__

    def __init__(self) -> None:
        self._widths: dict[int, int] = {}  # how many characters start in each token seen
        self._mid_character: set[int] = set()  # the tokens that start inside a character

    def weigh(self, texts: Sequence[str]) -> list[int]:
        return list(map(len, self.encode(texts)))

    def ruler(self, text: str) -> Ruler:
        return self.locate(text)[1]

    def encode(self, texts: Sequence[str]) -> Iterable[Sequence[int]]:
        texts = list(map(self._normalise, texts))
        return self._encoder_for(texts).encode(texts)

    def locate(self, text: str) -> tuple[Sequence[int], Ruler]:
        """Returns the text's tokens, and how many of them start before an offset."""
        normal = self._normalise(text)
        encoder = self._encoder_for([normal])
        [tokens] = encoder.encode([normal])
        starts = self._starts(encoder, tokens)
        decoded_length, normal_length = starts.pop(), len(normal)

        def before(offset: int) -> int:
            if normal_length != len(text):
                offset = len(self._normalise(text[:offset]))
            # Tokens may spell more or less than the text. Rounding up is exact for the space that
            # SentencePiece puts first; for a tokenizer that rewrites text it is an approximation.
            return bisect_left(starts, -(-offset * decoded_length // normal_length))

        return tokens, before

    @abstractmethod
    def _encoder_for(self, texts: Sequence[str]) -> Encoder: ...

    def _normalise(self, text: str) -> str:
        return text if text.isascii() else _without_surrogates(text)

    def _starts(self, encoder: Encoder, tokens: Sequence[int]) -> "array[int]":
        """Returns the character in which each token starts, then the length of them all."""
        distinct = set(tokens)
        for token in distinct.difference(self._widths):
            spelling = encoder.spell(token)
            if spelling and spelling[0] in _CONTINUATION_BYTES:
                self._mid_character.add(token)
            self._widths[token] = len(spelling.translate(None, _CONTINUATION_BYTES))
        starts = [0, *accumulate(map(self._widths.__getitem__, tokens))]
        if inside := distinct & self._mid_character:
            for index, token in enumerate(tokens):
                if token in inside:
                    starts[index] -= 1
        return array("i", starts)


class Bundled(Vocabulary):
    """One of the vocabularies inside splintr."""

    def __init__(self, name: str, additive: bool = True) -> None:
        super().__init__()
        self._name = name
        self.additive = additive

    @cached_property
    def _encoder(self) -> Encoder:
        tokenizer = splintr.Tokenizer.from_pretrained(self._name)
        return Encoder(partial(map, tokenizer.encode_ordinary), tokenizer.decode_token_bytes)

    def _encoder_for(self, texts: Sequence[str]) -> Encoder:
        return self._encoder


class Qwen(Bundled):
    """Qwen composes accents first, a step that splintr leaves out."""

    def _normalise(self, text: str) -> str:
        import unicodedata

        return unicodedata.normalize("NFC", super()._normalise(text))


def _without_surrogates(text: str) -> str:
    """Joins surrogate pairs and makes the rest U+FFFD, as tiktoken does. JSON can hold both."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text
