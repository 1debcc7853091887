import math
import subprocess
import sys
from importlib.util import find_spec

import pytest
from hypothesis import given, settings

from promptsize.tokenizers import UnknownTokenizer, by_name, names
from tests.tokenizers.texts import MAKERS_COUNTS, SAMPLES, every_before, texts

CTOK = ("claude-3", "claude-4.7")
RUNNABLE = [name for name in names() if name not in CTOK or find_spec("ctok")]


@pytest.mark.parametrize("name", MAKERS_COUNTS)
def test_counts_are_the_makers(name):
    assert list(map(by_name(name).count, SAMPLES)) == MAKERS_COUNTS[name]


def test_only_what_has_a_reference_is_exact():
    exact = {name for name in RUNNABLE if by_name(name).exact}
    assert exact == {"o200k_base", "cl100k_base", *MAKERS_COUNTS}


@pytest.mark.parametrize(
    ("name", "text", "tokens"),
    [
        ("estimate", "hello", 2),
        ("estimate", "你好世界", 6),
        ("estimate", "x" * 36, 10),
        ("estimate", "x" * 37, 11),
        ("estimate", "한" * 500, 653),
        ("estimate", "。" * 36, 10),
        ("estimate-bytes", "x" * 67, 20),
        ("estimate-bytes", "x" * 68, 21),
        ("estimate-bytes", "你好世界", 4),
        ("estimate-bytes", "\ud800" * 67, 60),
    ],
)
def test_formulas(name, text, tokens):
    assert by_name(name).count(text) == tokens


def test_a_formula_rounds_once_however_long_the_text():
    text = "".join(f"Rule {number} 你好\n\n" for number in range(2000))
    assert by_name("estimate").count(text) == math.ceil(1.306 * 4000 + (len(text) - 4000) / 3.6)
    assert by_name("estimate-bytes").count(text) == math.ceil(len(text.encode()) / 3.35)


@pytest.mark.parametrize("name", RUNNABLE)
@settings(max_examples=25)
@given(text=texts)
def test_positions_rise_from_nothing_to_the_total(name, text):
    text += "\ud800" * (len(text) % 2)
    tally, before = by_name(name).tally(text), every_before(by_name(name), text)
    assert before == sorted(before)
    assert (before[0], before[-1]) == (0, by_name(name).count(text))
    for index in range(tally.total):
        start = tally.start_of(index)
        assert before[start] <= index < before[start + 1]
    assert tally.start_of(tally.total) == len(text)


@pytest.mark.parametrize("name", ["mistral", "llama2", "gemma", "qwen", "llama3"])
def test_the_tokens_before_a_line_are_those_of_the_lines_above(name):
    lines = ["Cafe\u0301 cre\u0300me e\u0301te\u0301\n", "# 你好 𠮷\n", "Be brief.\n", "Bye"]
    tokenizer = by_name(name)
    tally = tokenizer.tally("".join(lines))
    for above in ("".join(lines[:count]) for count in range(len(lines))):
        assert tally.before(len(above)) == tokenizer.count(above)


def test_instances_are_shared():
    assert by_name("llama3") is by_name("llama3")


@pytest.mark.parametrize(
    ("name", "advice"), [("o200k", 'Did you mean "o200k_base"?'), ("?", "or one of o200k_base, ")]
)
def test_an_unknown_name_gets_advice(name, advice):
    with pytest.raises(UnknownTokenizer) as raised:
        by_name(name)
    assert advice in str(raised.value)


def test_choosing_a_tokenizer_imports_no_engine():
    program = (
        "import sys, promptsize.tokenizers as t; t.for_model('claude-opus-4-7'); t.by_name('qwen');"
        "print(*{'splintr', 'marisa_trie', 'hashlib', 'ctok'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""
