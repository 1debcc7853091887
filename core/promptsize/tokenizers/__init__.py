"""Counts tokens, offline. Importing this is cheap: an engine loads at its first real count."""

from promptsize.tokenizers.catalogue import (
    DEFAULT,
    UnknownTokenizer,
    by_name,
    expect_many_counts,
    names,
)
from promptsize.tokenizers.counting import Tally, Tokenizer
from promptsize.tokenizers.disk_cache import count_cache
from promptsize.tokenizers.models import for_model, known_models

__all__ = [
    "DEFAULT",
    "Tally",
    "Tokenizer",
    "UnknownTokenizer",
    "by_name",
    "count_cache",
    "expect_many_counts",
    "for_model",
    "known_models",
    "names",
]
