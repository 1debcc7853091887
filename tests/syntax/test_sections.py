import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from promptsize.base.text.source import normalise
from promptsize.syntax.front_matter import front_matter_end
from promptsize.syntax.markdown.markers import Markers
from promptsize.syntax.markdown.outline import outline


def shape(section):
    return " ".join(
        each.title + f"[{shape(each)}]" * bool(each.sections) for each in section.sections
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# A\n## B\n### C\n## D\n# E", "A[B[C] D] E"),
        ("### A\n# B", "A B"),
        ("#hashtag\n####### seven\n    # indented", ""),
        ("# A ##\n## C# <!-- note -->", "A[C#]"),
        ("A\n===\ntext\n\nB\n---\n", "A[B]"),
        ("text\n\n---\n\n- item\n---\n| a |\n---", ""),
        ("---\nglobs: **/*\n# not a heading\n---\n# A", "(front matter) A"),
        ("---\n# A\nprose\n\n---\n", "A"),
        ("```\n# no\n```\n# A", "A"),
        ("````\n```\n# no\n```\n````\n~~~\n# no\n```\n~~~\n# A", "A"),
        ("# A\n```\n# never closed", "A"),
        ("``` code ``` in a line\n# A", "A"),
        ("- ```\n  # no\n  ```\n# A", "A"),
        ("1. Run:\n    ```\n    unclosed\n# A", "A"),
        ("<!--\n# no\n-->\n# A", "A"),
        ("<rules>\n# A\ntext\n</rules>\n# B", "rules[A] B"),
        ('# A\n<example id="1">\n# B\n</example>\n## C', "A[example[B] C]"),
        ("<a>\n  <b>\n  </b>\n  <br>\n</a>", "a[b]"),
        ("<a>\n<b>\n</a>\n</b>", "a"),
        ("<a>inline</a>\n<open>\n</shut>", ""),
        ("# A\x0c# no\u2028# no\n# B", "A # no # no B"),
    ],
)
def test_sections(text, expected):
    assert shape(outline(text).root) == expected


def test_headings_are_commonmarks_in_real_prompts(corpus):
    compared = 0
    for path in corpus.rglob("*.md"):
        text = normalise(path.read_bytes().decode())
        skipped = front_matter_end(text)
        body = ("\n" * text.count("\n", 0, skipped) + text[skipped:]).encode()
        expected, depth = set(), 0
        for event, place in pyromark.events_with_range(body.decode()):
            if "Start" in event:
                if depth == 0 and "Heading" in event["Start"]:
                    expected.add(body.count(b"\n", 0, place["start"]))
                depth += 1
            depth -= "End" in event
        found = {text.count("\n", 0, each.start) for each in outline(text).sections if each.level}
        # Ours are more only where CommonMark hides them in HTML or nests them in a list.
        assert expected <= found, path
        compared += len(expected)
    assert compared > 1000


PIECES = ["# a", "## b", "<a>", "</a>", "<b>", "</b>", "```", "~~~", "---", "===", "- ", "> ", "`"]
PIECES += ["<!--", "-->", "<!-- never-trim -->", "<!-- never-trim:end -->", "x: y", "  ", "é"]


@given(st.lists(st.sampled_from([*PIECES, *["\n"] * 12])).map("".join))
def test_sections_nest_without_overlap(text):
    found = outline(text)
    for section in [found.root, *found.sections]:
        edges = [edge for each in section.sections for edge in (each.start, each.body, each.end)]
        edges = [section.body, *edges, section.end]
        assert edges == sorted(edges)
    assert all(text.startswith("<!--", fault.start) for fault in Markers(found).faults)
