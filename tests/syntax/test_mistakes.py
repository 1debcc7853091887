"""In each text, «» marks the place that the message must point at."""

import re
from pathlib import Path

import pytest

from promptsize.base.errors import Unreadable
from promptsize.base.text.source import Source
from promptsize.syntax.json_nodes import parse_json
from promptsize.syntax.toml_document import TomlDocument

UNCLOSED = "no closing quote"


def check(parse, marked, cause):
    with pytest.raises(Unreadable) as raised:
        parse(Source(Path("a"), re.sub("[«»]", "", marked)))
    source, start, end = raised.value.location
    assert cause in str(raised.value)
    assert f"{source.text[:start]}«{source.text[start:end]}»{source.text[end:]}" == marked


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ('model = «"gpt-4o»\nmax_lines = 5\n', UNCLOSED),
        ('model = «"gpt-4o»', UNCLOSED),
        ("# it's\nmodel = «'gpt-4o»\nname = 'b'\n", UNCLOSED),
        ('name = «"a\\"»\n', UNCLOSED),
        ('files = [\n  "a",\n  «"b,»\n  "c",\n]\n', UNCLOSED),
        ('files = [«"a.md, "»b.md"]\n', UNCLOSED),
        ('a = """\n"\n"""\nb = «"""one»\ntwo\n', UNCLOSED),
        ("model = «gpt-4o»\n", 'needs quotes, as in "gpt-4o"'),
        ('model = «gpt-4o"»\n', 'needs quotes, as in "gpt-4o"'),
        ("model = «“gpt-4o”»\n", 'needs quotes, as in "gpt-4o"'),
        ("a = true\nb = 1979-05-27 07:32:00\nname = «nano bot» # why\n", '"nano bot"'),
        ('[[prompt]]\nfiles = ["a", «*.md»]\n', '"*.md"'),
        ("variables = { a = 1, b = «Acme» }\n", '"Acme"'),
    ],
)
def test_a_missing_quote_in_toml(marked, cause):
    check(lambda source: TomlDocument(source).values(), marked, cause)


@pytest.mark.parametrize(
    "text",
    ["a = 8k", "a = True", 'a = ["b",\nc = 1', 'a = ["b",\n[rules]\n', "[a b]", "a = = 1\nb = c"],
)
def test_other_mistakes_in_toml_are_not_blamed_on_a_string(text):
    with pytest.raises(Unreadable) as raised:
        TomlDocument(Source(Path("a"), text)).values()
    assert not re.search(f"{UNCLOSED}|needs quotes", str(raised.value))


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ('«// A card»\n{"a": 1}', "comment"),
        ('{"a": "http://b", «// why»\n"c": 1}', "comment"),
        ('{"a": 1 «/* why */}»', "comment"),
        ("[1]\n«# why»", "comment"),
        ('«```json»\n{"a": 1}\n```\n', "Markdown fence"),
        ('Here it is:\n\n«```»\n{"a": 1}\n```\n', "Markdown fence"),
        ('{"a": 1}\n«```»', "Markdown fence"),
        ('{"a": "b«»\n```\n"}', "control character"),
    ],
)
def test_what_does_not_belong_in_json(marked, cause):
    check(parse_json, marked, cause)
