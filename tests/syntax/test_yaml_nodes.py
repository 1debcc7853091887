from itertools import combinations
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from promptsize.base.errors import Unreadable
from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.source import Source
from promptsize.syntax.yaml_nodes import parse_yaml
from tests.formats.prompts import BOMB


def parse(text):
    return parse_yaml(Source(Path("a.yaml"), text))


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from([*"  \n\n'\"\\#:é😀\t", "word ", "x"]), max_size=25).map("".join),
    st.sampled_from([None, "'", '"', "|", ">"]),
)
def test_every_style_maps_back_to_its_source(value, style):
    text = yaml.safe_dump({"😀": {"a": value, "z": "z"}}, default_style=style, width=12)
    passage = parse(text).get("😀").get("a").passage()
    assert passage.text == value
    assert passage.editable
    for index in (at for at, character in enumerate(value) if character == "x"):
        assert passage.locate(index, index + 1).text == "x"


@pytest.mark.parametrize(
    "scalar",
    [
        "|\n    one two\n\n    three\n    four\n",
        "| # note\n    one two\n      three\n    four\n\n\n",
        ">\n    one\n    two\n\n    three\n\n    four\n",
        '"one two\\nthree\\nfour\\n"\n',
        "'one two\n\n    three\n\n    four\n\n    '\n",
    ],
)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("one ", ""),
        ("two", 'it\'s "2"\nor 3'),
        ("three\n", ""),
        ("four\n", ""),
        ("four", "4"),
        ("\nfour", " four"),
    ],
)
def test_edits_keep_the_file_sound(scalar, old, new):
    text = f"top:\n  a: {scalar}  z: 1\n"
    passage = parse(text).get("top").get("a").passage()
    start = passage.text.index(old)
    edited = apply_edits(text, passage.source_edits(Edit(start, start + len(old), new)))
    actual, expected = yaml.safe_load(edited)["top"], passage.text.replace(old, new)
    assert (actual["a"].rstrip(), actual["z"]) == (expected.rstrip(), 1)


@pytest.mark.parametrize("style", ["'", '"', "|", ">"])
def test_any_run_of_lines_can_be_removed(style):
    value = "# A\n\none two three four five six seven\ntwo\n\n\n# B\n- x\n  - y\n\n# C\nlast\n"
    text = yaml.safe_dump({"top": {"a": value, "z": "z"}}, default_style=style, width=20)
    passage = parse(text).get("top").get("a").passage()
    margins = [0, *(at + 1 for at, character in enumerate(value) if character == "\n")]
    for start, end in combinations(margins, 2):
        left = value[:start] + value[end:]
        # A block would need another header for white space at either end.
        if left == f"{left.strip()}\n":
            edited = apply_edits(text, passage.source_edits(Edit(start, end)))
            assert yaml.safe_load(edited)["top"] == {"a": left, "z": "z"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("", None),
        (
            "a: [1, 2.5, true, null, no, 2024-01-01]",
            {"a": [1, 2.5, True, None, "no", "2024-01-01"]},
        ),
        ("1: a\n[b]: !Ref c", {"1": "a", "[b]": "c"}),
        ("a: &x {b: 1, c: 1}\nd: {c: 2, <<: *x}", {"a": {"b": 1, "c": 1}, "d": {"b": 1, "c": 2}}),
        ("a: 1\n---\nb: 2\n---\n", [{"a": 1}, {"b": 2}]),
    ],
)
def test_values(text, value):
    assert parse(text).value == value


def test_text_that_an_alias_repeats_is_not_editable():
    root = parse("a: &x\n  b: hi\nc: *x")
    assert not root.get("a").get("b").passage().editable
    assert root.get("c").get("b").passage().location.text == "hi"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("a:\n  - x: 1\n    y: 2\n  # next\n  - z\n", "a:\n  # next\n  - z\n"),
        ("a:\n- |\n  x\n- z", "a:\n- z"),
        ("a: [x, z]", "a: [z]"),
    ],
)
def test_removal(text, left):
    assert apply_edits(text, [next(parse(text).get("a").children()).removal()]) == left


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("a: 1\nb: c: d", "mapping values are not allowed", 2),
        ("é: 1\nb: \x01", "control characters", 2),
        ("a: &x\n  b: *x", "no complete &x", 2),
        (BOMB, "aliases expanded, the file is larger than the limit of 16 MiB", None),
        ("[" * 100_000, "limit of 200 levels", None),
    ],
    ids=["syntax", "control", "cycle", "bomb", "nesting"],
)
def test_refusals(text, cause, line):
    with pytest.raises(Unreadable, match=cause) as caught:
        parse(text)
    assert (caught.value.location and caught.value.location.line) == line
