"""Text that is awkward to tokenize."""

import json
from pathlib import Path

from hypothesis import strategies as st

_RECORDED = json.loads(Path(__file__).with_name("samples.json").read_bytes())
SAMPLES = _RECORDED["texts"]
MAKERS_COUNTS = _RECORDED["counts"]

_PIECES = [
    *("\n", "\n\n", "\r\n", " ", "  ", "\t", "\f", "\x00", "\x1c", "\x85", "\u2028", "\u3000"),
    *(".", ". ", ", ", ":", "/", "//", "# ", "- ", "'s", "'LL", "<", "</", "> ", "<|endoftext|>"),
    *("a", "the", "The", "HTTP", "1", "2026", "é", "\u0301", "你好", "。", "한", "👩", "𠮷", "▁"),
]
texts = st.lists(st.sampled_from(_PIECES) | st.characters(codec="utf-8"), max_size=40).map("".join)


def tokens_before(encoding, text):
    """By tiktoken, for every character offset, the tokens whose first byte lies before it."""
    _, starts = encoding.decode_with_offsets(encoding.encode_ordinary(text))
    return [sum(start < offset for start in starts) for offset in range(len(text) + 1)]


def every_before(tokenizer, text):
    return list(map(tokenizer.tally(text).before, range(len(text) + 1)))
