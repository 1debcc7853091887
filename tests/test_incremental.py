"""Whatever is worked out from an earlier version of a text equals what is worked out afresh."""

import json
import re
from contextvars import Context
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from promptsize.base.errors import Unreadable
from promptsize.base.guards import NESTING
from promptsize.base.text import incremental
from promptsize.base.text.incremental import LONG, occurrences
from promptsize.base.text.source import LINE_STARTS, Source
from promptsize.formats.sillytavern.stored.lore import read_entries
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.syntax.json_nodes import parse_json
from promptsize.syntax.markdown.blocks import scan
from promptsize.syntax.markdown.outline import outline
from promptsize.syntax.markdown.rescan import BLOCKS
from promptsize.tokenizers.chunks import CHUNKS, split

MARKDOWN = [
    *("# a\n", "\n", "b\n", "a: b\n", "---\n", "===\n", "```\n", "> ```\n", "- ```\n", " ", ">"),
    *("<!--", "-->", "<t>\n", "</t>\n"),
]
JSON = [
    *("", "x", "1", "0", "-", ".5", "e", " ", "\n", '"', "\\", "\\n", ",", "[", "]", "{", "}"),
    *('", "', '"a": 2, ', '{"a": [1]}', "null", "true", "@@activate\\n"),
]
VALUES = st.recursive(
    st.none() | st.integers(0, 200) | st.text("ab\n", min_size=1, max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=12,
)
BOOK = {
    "entries": {
        "0": {"key": ["one"], "content": "The first.", "constant": True, "order": 10},
        "1": {"key": "two, 2", "content": "The second.", "disable": [], "comment": "Two"},
        "2": {"keys": ["three"], "entry": "The third.", "extensions": {"depth": 20}},
    }
}


def check(versions, work_out, afresh=None):
    """Works the versions out one after another, and then each in a context of its own."""
    with patch.object(incremental, "LONG", 0):
        one_thread = Context()
        found = [one_thread.run(work_out, text) for text in versions]
        assert found == [Context().run(afresh or work_out, text) for text in versions]


def texts(pieces):
    return st.lists(st.sampled_from(pieces)).map("".join)


@st.composite
def versions(draw, first, insertions):
    found = [draw(first)]
    for _ in range(draw(st.integers(1, 5))):
        text = draw(st.sampled_from(found))
        start = draw(st.sampled_from(range(len(text) + 1)))
        end = start + draw(st.sampled_from([0, 0, 0, 1, 1, 2, 5, 20]))
        found.append(text[:start] + draw(insertions) + text[end:])
    return found


@settings(max_examples=300)
@example(["<!--\n# a\n# a\n# a\n", "<!--\n# a\n# a\n# a\n-->"])
@example(["---\na: b\n# a\n# a\n# a\n", "---\na: b\n# a\n# a\n# a\n---\n"])
@example(["> ```\n> a\nb\n# a\n", "> ```\n> a\n>b\n# a\n"])
@given(versions(texts(MARKDOWN), texts(MARKDOWN)))
def test_blocks(versions):
    def rows(text):
        columns = zip(*BLOCKS.of(text), strict=True)
        return [(kind, start, end, title, level) for start, end, (kind, title, level) in columns]

    check(versions, rows, lambda text: list(scan(text)))


@settings(max_examples=300)
@example("- a\n\n    b\n\nc\n\n    d `e`\n", Random(0))
@given(texts(["a", "`", "`a`", "\n", "\n\n", "    ", " ", "- ", "\n```\n", "<t>"]), st.randoms())
def test_code_near_an_offset_is_as_in_the_whole_text(text, chance):
    whole, offsets = outline(text), chance.sample(range(len(text) + 1), len(text) + 1)
    assert [at for at in offsets if (at in whole.nearby_code) != (at in whole.code)] == []


@given(versions(texts(["<!--", "<", "!", "-", "a"]), texts(["<!--", "<", "!", "-"])))
@example(["a<!-a", "a<!--a", "a!--a", "a<!--a", "a<!-a-a"])
def test_occurrences(versions):
    def search(text):
        return [match.start() for match in re.finditer("<!--", text)]

    check(versions, occurrences("<!--").of, search)


@given(versions(texts(["a", "\n"]), texts(["a", "\n"])))
def test_line_starts(versions):
    def search(text):
        return [match.start() for match in re.finditer("(?m)^", text)]

    check(versions, LINE_STARTS.of, search)


@given(versions(texts(["a", "b\n\n", "\n", "/", " "]), texts(["a", "\n", "/", " "])))
@example(["a\n\nb\n\nc", "a\n\n/b\n\nc", "a\n\nb\n\nc", "a\n\nb\nc"])
def test_chunks(versions):
    check(versions, CHUNKS.of, split)


def described(node):
    return repr(node.value), node.member[1:], node.location[1:], [*map(described, node.children())]


def with_json(describe):
    def work_out(text):
        try:
            return describe(parse_json(Source(Path("a.json"), text)))
        except Unreadable as error:
            return str(error), error.location and error.location[1:]

    return work_out


@settings(max_examples=400)
@example(['{"a": [1], "a": [2]}', '{"a": [11], "a": [2]}', '{"a": [11], "a": [22]}'])
@example(['[["a"], 1]', '[["a", "b"], 1]', '[["a"], ["b"], 1]', '[["a"], ["b"], 1.5]'])
@example([f"[[{'[' * depth}1{']' * depth}]]" for depth in (0, NESTING - 2, NESTING - 1)])
@example(["[1]", f"[{'1' * 5000}]", f"[{'[' * 5000}{']' * 5000}]"])
@given(versions(st.builds(json.dumps, st.lists(VALUES, min_size=1)), st.sampled_from(JSON)))
def test_json(versions):
    check(versions, with_json(described))


def lore(root):
    reader = FieldReader()
    entries = [
        (described(each.node), each.uid, each.text and described(each.text), each[3:])
        for each in read_entries(root, reader)
    ]
    return entries, [(each.message, each.location[1:]) for each in reader.problems]


@settings(max_examples=200)
@given(versions(st.just(json.dumps(BOOK)), st.sampled_from(JSON)))
def test_lore(versions):
    check(versions, with_json(lore))


@pytest.fixture
def long_book():
    return json.dumps({**BOOK, "notes": "a" * LONG})


def parsed(text):
    root = parse_json(Source(Path("a.json"), text))
    described(root)
    return root


def test_an_edit_shares_all_that_it_left_alone_and_changes_no_earlier_version(long_book):
    before, after = parsed(long_book), parsed(long_book.replace("second", "very second"))
    assert after["entries"]["2"].value is before["entries"]["2"].value
    assert after["entries"]["2"].layout is before["entries"]["2"].layout
    assert described(before) == described(Context().run(parsed, long_book))


def test_another_thread_does_not_undo_that(long_book):
    before = parsed(long_book)
    Context().run(parsed, json.dumps("b" * LONG))
    after = parsed(long_book.replace("second", "very second"))
    assert after["entries"]["2"].value is before["entries"]["2"].value
