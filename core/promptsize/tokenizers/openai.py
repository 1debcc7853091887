"""OpenAI's vocabularies, the default, made fast for one small prompt and for thousands."""

import os
import re
from binascii import b2a_base64
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, pairwise
from typing import Any

import splintr

from promptsize.base.lazy import cached_property
from promptsize.tokenizers.vocabulary import Encoder, Vocabulary

_PATTERNS = {"o200k_base": splintr.O200K_BASE_PATTERN, "cl100k_base": splintr.CL100K_BASE_PATTERN}
_LONGEST_TOKEN = 128
# From this many characters, excerpts stop paying. tiktoken's panics begin well above it.
BULK = 100_000
_BATCH = 256


def read_data(name: str) -> bytes:
    with open(os.path.join(os.path.dirname(__file__), "vocabularies", name), "rb") as file:
        return file.read()


class Ranks:
    """A vocabulary that can be searched without being loaded: a trie, and each key's rank."""

    def __init__(self, name: str) -> None:
        import marisa_trie  # type: ignore[import-not-found]

        self._trie: Any = marisa_trie.BinaryTrie().frombytes(read_data(f"{name}.marisa"))
        self._ranks = memoryview(read_data(f"{name}.ranks")).cast("I")

    def whole(self) -> dict[bytes, int]:
        return {token: self._ranks[key] for token, key in self._trie.iteritems()}

    def excerpt(self, text: str) -> dict[bytes, int]:
        """Returns every token that encoding the text, or any part of it, could look up."""
        words = [word.encode() for word in set(re.split(r"(?= )(?<=\S)", text))]
        tails = {word[at : at + _LONGEST_TOKEN] for word in words for at in range(len(word))}
        tokens = set(chain.from_iterable(map(self._trie.prefixes, tails)))
        return {token: self._ranks[self._trie.key_id(token)] for token in tokens}


class OpenAI(Vocabulary):
    """Counts with splintr, or in a long-lived process with tiktoken, which gives the same tokens.

    Loading a whole vocabulary takes far longer than counting a prompt, so a process starts on
    excerpts of it. Merging only ever looks up substrings of the text, so they lose nothing.
    """

    most_excerpts = 12

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self._excerpts: dict[str, Encoder] = {}  # by the text that each covers
        self._whole: Encoder | None = None  # only one is kept, as each takes tens of megabytes
        self._is_splintr = False

    def warm_up(self, size: int) -> None:
        """Has splintr build its merge table in another thread.

        It does that for the first word that needs it, without the GIL.
        """
        if size >= BULK and not self._is_splintr:
            from threading import Thread

            self._whole, self._is_splintr = self._splintr(), True
            Thread(target=list, args=[self._whole.encode(["qzxvjkw"])]).start()

    def _encoder_for(self, texts: Sequence[str]) -> Encoder:
        size = sum(map(len, texts))
        if size >= BULK and not self._is_splintr:
            self._whole, self._is_splintr = self._splintr(), True
        if self._whole:
            return self._whole
        for covered, encoder in list(self._excerpts.items()):
            if all(text in covered for text in texts):
                return encoder
        excerpted = size + sum(map(len, self._excerpts))
        if len(self._excerpts) < self.most_excerpts and excerpted < 2 * BULK:
            covered = "".join(texts)
            encoder = self._excerpts[covered] = self._excerpt(covered)
            return encoder
        # A run that has used up its excerpts may well go on to bulk, and shouldn't load both.
        self._is_splintr = bool(self._excerpts)
        self._whole = self._splintr() if self._is_splintr else self._tiktoken()
        return self._whole

    @cached_property
    def _ranks(self) -> Ranks:
        return Ranks(self._name)

    def _excerpt(self, text: str) -> Encoder:
        ranks = self._ranks.excerpt(text).items()
        listed = (b"%s %d\n" % (b2a_base64(token, newline=False), rank) for token, rank in ranks)
        tokenizer = splintr.Tokenizer.from_bytes(b"".join(listed), _PATTERNS[self._name])
        return Encoder(partial(map, tokenizer.encode_ordinary), tokenizer.decode_token_bytes)

    def _tiktoken(self) -> Encoder:
        from tiktoken import Encoding

        pattern, ranks = _PATTERNS[self._name], self._ranks.whole()
        encoding = Encoding(self._name, pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
        return Encoder(partial(map, encoding.encode_ordinary), encoding.decode_single_token_bytes)

    def _splintr(self) -> Encoder:
        tokenizer = splintr.Tokenizer.from_pretrained(self._name)
        return Encoder(partial(_encode_in_batches, tokenizer), tokenizer.decode_token_bytes)


@cache
def shared(name: str) -> OpenAI:
    return OpenAI(name)


def _encode_in_batches(
    tokenizer: splintr.AnyTokenizer, texts: Sequence[str]
) -> Iterator[Sequence[int]]:
    """Encodes on every core, except texts with `<|`, which opens every special token.

    The batch call would honour special tokens.
    """
    for first in range(0, len(texts), _BATCH):
        batch = texts[first : first + _BATCH]
        flat, bounds = tokenizer.encode_batch_flat(["" if "<|" in text else text for text in batch])
        tokens = memoryview(flat).cast("I")
        for text, (start, end) in zip(batch, pairwise(memoryview(bounds).cast("Q")), strict=True):
            yield tokens[start:end] if start < end else tokenizer.encode_ordinary(text)
