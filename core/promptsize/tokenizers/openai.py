"""OpenAI's vocabularies, the default, made fast for one small prompt and for thousands."""

import os
import re
from binascii import b2a_base64
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import Any

import splintr

from promptsize.tokenizers.vocabulary import Bundled, Encoder

_PATTERNS = {"o200k_base": splintr.O200K_BASE_PATTERN, "cl100k_base": splintr.CL100K_BASE_PATTERN}
_LONGEST_TOKEN = 128
# Past either of these, loading the whole vocabulary is quicker than making excerpts of it.
_EXCERPT_CHARACTERS = 100_000
_EXCERPTS = 6
_BATCH = 256


def read_data(name: str) -> bytes:
    with open(os.path.join(os.path.dirname(__file__), "vocabularies", name), "rb") as file:
        return file.read()


class Ranks:
    """A vocabulary that can be searched without being loaded: a trie, and each key's rank."""

    def __init__(self, name: str) -> None:
        import marisa_trie  # type: ignore[import-not-found]

        self.trie: Any = marisa_trie.BinaryTrie().frombytes(read_data(f"{name}.marisa"))
        self._ranks = memoryview(read_data(f"{name}.ranks")).cast("I")

    def of(self, token: bytes) -> int:
        return self._ranks[int(self.trie.key_id(token))]

    def tokens_in(self, text: str) -> set[bytes]:
        """Every token that encoding the text, or any part of it, could look up."""
        words = [word.encode() for word in set(re.split(r"(?= )(?<=\S)", text))]
        tails = {word[at : at + _LONGEST_TOKEN] for word in words for at in range(len(word))}
        return set(chain.from_iterable(map(self.trie.prefixes, tails)))

    def tiktoken_file(self, tokens: Iterable[bytes]) -> bytes:
        lines = (b"%b %d\n" % (b2a_base64(t, newline=False), self.of(t)) for t in tokens)
        return b"".join(lines)


class OpenAI(Bundled):
    """Loading a whole vocabulary takes far longer than counting a prompt, so a process starts on
    excerpts of it. Merging only ever looks up substrings of the text, so they give the same tokens.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._excerpts: list[tuple[str, Encoder]] = []
        self._room = _EXCERPT_CHARACTERS

    @cached_property
    def _ranks(self) -> Ranks:
        return Ranks(self._name)

    def _encoder_for(self, texts: Sequence[str]) -> Encoder:
        size = sum(map(len, texts))
        if self._room and size <= _EXCERPT_CHARACTERS:
            for covered, encoder in self._excerpts:
                if all(text in covered for text in texts):
                    return encoder
        if size >= self._room or len(self._excerpts) == _EXCERPTS:
            self._room = 0
            return self._whole
        covered = "".join(texts)
        excerpt = self._ranks.tiktoken_file(self._ranks.tokens_in(covered))
        encoder = splintr.Tokenizer.from_bytes(excerpt, _PATTERNS[self._name])
        self._excerpts.append((covered, encoder))
        self._room -= size
        return encoder

    def _encode(self, encoder: Encoder, texts: Sequence[str]) -> Iterable[Sequence[int]]:
        if len(texts) < _BATCH:
            return super()._encode(encoder, texts)
        batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
        return chain.from_iterable(_encode_on_all_cores(encoder, batch) for batch in batches)


@cache
def shared(name: str) -> OpenAI:
    return OpenAI(name)


def _encode_on_all_cores(encoder: Encoder, texts: Sequence[str]) -> Iterator[Sequence[int]]:
    """The batch call would honour special tokens, all of which open with <| here."""
    flat, bounds = encoder.encode_batch_flat(["" if "<|" in text else text for text in texts])
    tokens = memoryview(flat).cast("I")
    for text, (start, end) in zip(texts, pairwise(memoryview(bounds).cast("Q")), strict=True):
        yield tokens[start:end] if start < end else encoder.encode_ordinary(text)
