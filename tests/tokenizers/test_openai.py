from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promptsize.tokenizers import Tokenizer, by_name, expect_many_counts
from promptsize.tokenizers.openai import BULK, OpenAI, Ranks
from tests.tokenizers.reference import reference
from tests.tokenizers.texts import SAMPLES, every_before, texts, tokens_before

pytestmark = pytest.mark.parametrize("name", ["o200k_base", "cl100k_base"])


def just_started(name):
    """As in a new process, which counts with excerpts of the vocabulary."""
    return Tokenizer(name, True, lambda: OpenAI(name))


@cache
def in_bulk(name):
    tokenizer = just_started(name)
    tokenizer.count("x" * BULK)
    return tokenizer


def expected(name, text):
    return len(reference(name).encode_ordinary(text))


@given(text=texts)
def test_every_offset_agrees_with_tiktoken(name, text):
    wanted = tokens_before(reference(name), text)
    assert every_before(just_started(name), text) == wanted
    assert every_before(in_bulk(name), text) == wanted


@given(text=texts)
def test_tokens_start_where_tiktoken_says(name, text):
    _, starts = reference(name).decode_with_offsets(reference(name).encode_ordinary(text))
    tally = by_name(name).tally(text)
    assert list(map(tally.start_of, range(len(starts) + 2))) == [*starts, len(text), len(text)]


@settings(max_examples=40)
@given(text=texts, start=st.integers(0, 20), end=st.integers(0, 60))
def test_an_excerpt_serves_any_part_of_its_text(name, text, start, end):
    tokenizer = just_started(name)
    tokenizer.prepare([text])
    assert tokenizer.count(text[start:end]) == expected(name, text[start:end])


def test_counts_stay_the_same_as_the_whole_vocabulary_takes_over(name):
    tokenizer = just_started(name)
    for text in [
        *SAMPLES,
        *(f"Zq{n}" for n in range(OpenAI.most_excerpts)),
        " " * (BULK - 1),
        "x" * BULK,
        "?!",
    ]:
        assert tokenizer.count(text) == expected(name, text)
    assert every_before(tokenizer, SAMPLES[8]) == tokens_before(reference(name), SAMPLES[8])


def test_a_long_lived_process_makes_no_excerpts(name, monkeypatch):
    monkeypatch.setattr(OpenAI, "most_excerpts", OpenAI.most_excerpts)
    monkeypatch.delattr(Ranks, "excerpt")
    expect_many_counts()
    assert just_started(name).count(SAMPLES[0]) == expected(name, SAMPLES[0])


@pytest.mark.parametrize("start", [just_started, in_bulk])
def test_a_batch_treats_special_tokens_as_text(name, start):
    batch = ["", *(f"{number} {text}" for number in range(60) for text in SAMPLES)]
    tokenizer = start(name)
    tokenizer.prepare(batch)
    assert list(map(tokenizer.count, batch)) == [expected(name, text) for text in batch]


@pytest.mark.parametrize("text", ["\ud83d", "a\udc00b \ud800", "\ud83d\ude00 joined"])
def test_surrogates_count_as_in_tiktoken(name, text):
    assert just_started(name).count(text) == expected(name, text)


def test_characters_are_classed_as_tiktoken_classes_them(name):
    # The engines have their own Unicode tables, and a new release of either could change them.
    planes = [*range(0x20, 0xD800, 3), *range(0xE000, 0x20000, 3), *range(0x20000, 0x34000, 64)]
    text = "".join(f"a{c}'s 1{c}23 .{c}\n" for c in map(chr, planes))
    assert in_bulk(name).count(text) == expected(name, text)


@pytest.mark.parametrize("character", " a\n=")
def test_a_megabyte_of_one_character(name, character):
    # tiktoken overflows its stack on so many spaces. A run of 2**n is made of equal tokens.
    assert in_bulk(name).count(character * 2**20) == expected(name, character * 2**12) * 2**8


def test_real_prompts(name, corpus):
    prompts = [path.read_text(encoding="utf-8") for path in sorted(corpus.rglob("*.md"))]
    wanted = [expected(name, text) for text in prompts]
    assert list(map(in_bulk(name).count, prompts)) == wanted
    assert [just_started(name).count(text) for text in prompts[::12]] == wanted[::12]
