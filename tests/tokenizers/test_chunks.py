import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promptsize.base.text import incremental
from promptsize.tokenizers import Tokenizer, by_name, chunks, names
from promptsize.tokenizers.formulas import ByBytes
from tests.tokenizers.reference import reference
from tests.tokenizers.texts import every_before, texts, tokens_before

edits = st.lists(st.tuples(st.integers(0, 200), st.integers(0, 10), texts), max_size=4)


def with_tiny_chunks(function, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "LONGEST_CHUNK", 8)
        patch.setattr(incremental, "LONG", 64)
        return function(*arguments)


@pytest.mark.parametrize("name", [n for n in names() if n not in ("claude-3", "claude-4.7")])
@settings(max_examples=40)
@given(text=texts)
def test_cutting_changes_no_count(name, text):
    tokenizer = by_name(name)
    assert with_tiny_chunks(every_before, tokenizer, text) == every_before(tokenizer, text)


@pytest.mark.parametrize("name", ["o200k_base", "cl100k_base"])
@settings(max_examples=30)
@given(parts=st.lists(texts, min_size=4, max_size=4), edits=edits)
def test_counts_after_any_edits_equal_a_full_count(name, parts, edits):
    text = "A first line.\n\nA second, longer line.\n".join(parts)
    for start, removed, inserted in edits:
        start %= len(text) + 1
        text = text[:start] + inserted + text[start + removed :]
        wanted = tokens_before(reference(name), text)
        assert with_tiny_chunks(every_before, by_name(name), text) == wanted


class Watched(ByBytes):
    characters = 0

    def weigh(self, texts):
        self.characters += sum(map(len, texts))
        return super().weigh(texts)


@pytest.mark.parametrize("separator", ["\n\n", "\n", ". "])
def test_an_edit_recounts_only_its_surroundings(separator):
    engine = Watched()
    tokenizer = Tokenizer("watched", False, lambda: engine)
    text = separator.join(f"Rule number {number}" for number in range(50_000))
    tokenizer.count(text)
    engine.characters = 0
    tokenizer.count(text.replace("number 25000", "no. 25000"))
    assert 0 < engine.characters < 3000


def test_memory_stays_flat_over_ten_thousand_edits():
    tokenizer = Tokenizer("estimate-bytes", False, ByBytes)
    tracemalloc.start()
    try:
        for edit in range(10_000):
            tokenizer.tally(f"{edit}{'x' * 5000}").before(2500)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3_000_000  # all the texts together are 50 MB
