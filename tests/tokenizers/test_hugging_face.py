"""Small tokenizers are trained here by Hugging Face's library, which is then the reference."""

import json
from functools import cache

import pytest
from tokenizers import implementations, processors

from promptsize.tokenizers import UnknownTokenizer, by_name, count_cache
from tests.tokenizers.texts import SAMPLES, every_before

KINDS = ["ByteLevelBPE", "SentencePieceBPE", "SentencePieceUnigram", "BertWordPiece"]


@cache
def trained(kind, size=400):
    tokenizer = getattr(implementations, f"{kind}Tokenizer")()
    unknown = {"unk_token": "<unk>"} if kind == "SentencePieceUnigram" else {}
    specials = ["<unk>", "[UNK]", "<s>", "[CLS]", "[SEP]", "<|endoftext|>"]
    tokenizer.train_from_iterator(
        SAMPLES * 2, size, special_tokens=specials, show_progress=False, **unknown
    )
    tokenizer.add_tokens(["footnotes", "HTTPServer"])
    tokenizer._tokenizer.encode_special_tokens = True
    return tokenizer


def ours(data):
    return by_name("models/tokenizer.json", lambda _: data)


@pytest.mark.parametrize("kind", KINDS)
def test_counts_equal_the_librarys(kind):
    theirs = trained(kind)
    tokenizer = ours(theirs.to_str().encode())
    for text in SAMPLES:
        before = every_before(tokenizer, text)
        assert before[-1] == len(theirs.encode(text, add_special_tokens=False))
        assert before == sorted(before)


def test_byte_level_positions_equal_the_librarys():
    theirs, text = trained("ByteLevelBPE"), "".join(SAMPLES)
    theirs.post_processor = processors.ByteLevel(trim_offsets=False)
    starts = [start for start, _ in theirs.encode(text).offsets]
    wanted = [sum(start < offset for start in starts) for offset in range(len(text) + 1)]
    assert every_before(ours(theirs.to_str().encode()), text) == wanted


def test_truncation_in_the_file_hides_no_tokens():
    theirs = trained("ByteLevelBPE")
    truncation = {"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0}
    data = json.dumps(json.loads(theirs.to_str()) | {"truncation": truncation}).encode()
    assert ours(data).count(SAMPLES[0]) == len(theirs.encode(SAMPLES[0]))


def test_a_changed_file_is_a_new_tokenizer(tmp_path):
    path = tmp_path / "Tokenizer.JSON"
    for theirs in (trained("ByteLevelBPE", 270), trained("ByteLevelBPE")):
        path.write_text(theirs.to_str(), encoding="utf-8-sig")
        with count_cache():
            assert by_name(str(path)).count(SAMPLES[0]) == len(theirs.encode(SAMPLES[0]))
        assert by_name(str(path)) is by_name(str(path))


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xff",
        b"[]",
        b"{}",
        pytest.param(b"[" * 100_000, id="deep"),
        b'{"added_tokens": 3}',
        b'{"model": {"type": "BPE"}}',
        b'{"model": {"type": "Other", "vocab": {}}}',
    ],
)
def test_a_broken_file_is_named(data):
    with pytest.raises(UnknownTokenizer, match=r'"models/tokenizer\.json" is not a usable'):
        ours(data)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UnknownTokenizer, match=r"gone\.json.*No such file"):
        by_name(str(tmp_path / "gone.json"))
