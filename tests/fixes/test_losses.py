"""Whatever goes is named."""

import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.ranges import Ranges
from promptsize.fixes.edited_file import composed
from promptsize.fixes.fixing import Fixer
from promptsize.fixes.strategies import Permission
from promptsize.project import scope
from promptsize.project.project import Project
from tests.fixes.test_invariants import PROSE, SHARES, reusing_workspace, tokens
from tests.workspace import words

LONG = "Always answer in the language of the customer's question."


def examples(*titles):
    return "# Examples\n" + "".join(f"## {title}\n{words(6)}\n" for title in titles)


@pytest.mark.parametrize(
    ("text", "lines", "flags", "expected"),
    [
        (
            f"a\n{examples('A', 'B')}",
            1,
            [],
            ['Remove "Examples"', 'Remove the example "A"', 'Remove the example "B"'],
        ),
        (
            f"a\n{examples('A', 'B', 'B')}",
            4,
            [],
            ['Remove the example "B" at line 5', 'Remove the example "B" at line 7'],
        ),
        (
            f"a\n{examples(*'ABCDEFGHIJKLM')}",
            1,
            [],
            [
                'Remove "Examples"',
                'Remove all 13 examples: "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", '
                '"L" and "M"',
            ],
        ),
        (
            f"a\n{examples('A', *'BC' * 7)}",
            4,
            [],
            ['Remove the last 14 examples in lines 5 to 32: "B" and "C"'],
        ),
        (
            "a\n## Example\nInput: b\n### Output\nc\n## End\n",
            2,
            [],
            ['Remove "Output"', 'Remove the example "Example"'],
        ),
        (
            "a\n# Story\nb\n## Start\nc\n# End\nd\n",
            3,
            ["--drop=Story"],
            ['Remove "Story"', 'Remove "Start"'],
        ),
        (
            f"{LONG}\n\n{LONG}\n\n<!-- why -->\n\nb\n",
            3,
            [],
            ['Remove the comment "why"', f'Remove the repeat of "{LONG}"'],
        ),
    ],
)
def test_each_loss_is_told(workspace, text, lines, flags, expected):
    budget = f"[budget]\nmax_lines = {lines}"
    workspace.write({"system.md": text, "promptsize.toml": budget})
    out = workspace.run("fix", "--lossy", *flags).out
    assert [line.strip() for line in out.splitlines()[1:-1]] == expected


def test_json_lists_every_loss_of_a_long_list(workspace):
    workspace.write({"system.md": f"a\n{examples(*range(30))}"})
    [change] = workspace.json("fix", "--lossy", "--max-input-tokens", 2)["changes"]
    assert change["trims"][1:] == [f'Remove the example "{number}"' for number in range(30)]
    assert change["losses"][-1] == {
        "kind": "example",
        "text": "29",
        "path": "system.md",
        "line": 61,
        "end_line": 62,
    }


def test_lore_entries_and_turns_are_losses_too(workspace):
    entries = [{"comment": n, "keys": [n], "content": words(9), "enabled": True} for n in "ab"]
    workspace.write({"book.json": {"entries": entries}})
    [change] = workspace.json("fix", "book.json", "--max-input-tokens=9", "--drop=b")["changes"]
    assert change["trims"] == ['Remove "b"']

    turns = [("user", words(500)), ("assistant", "ok"), ("user", "?")]
    messages = [{"role": role, "content": content} for role, content in turns]
    workspace.write({"r.json": {"model": "gpt-4o", "messages": messages}})
    [change] = workspace.json("fix", "--lossy", "r.json", "--max-input-tokens=200")["changes"]
    assert any("word word" in each["text"] or each["kind"] == "part" for each in change["losses"])


def as_card(text):
    examples = "<START>\n{{char}}: One. \n<START>\n{{user}}: Two.\n"
    return "card.json", json.dumps({"name": "A", "first_mes": text, "mes_example": examples})


def words_in(text):
    return Counter(re.findall(r"\w+", re.sub(r"\\(n|u....)", " ", text)))


@reusing_workspace
@given(text=PROSE, in_card=st.booleans(), share=SHARES, drop=st.sampled_from([[], ["Steps"]]))
def test_every_removed_word_lies_in_a_named_loss(workspace, text, in_card, share, drop):
    name, before = as_card(text) if in_card else ("system.md", text)
    path = workspace.write({name: before}).folder / name
    project = Project.open(flags={"max_input_tokens": max(1, int(tokens(name) * share))})
    fixer = Fixer(project, scope.named(project, [path]), Permission(True, drop))
    fixer.fix()
    fixer.write()
    losses = fixer.done.changes[path].losses if fixer.done.changes else []
    named = " ".join(before[a:b] for a, b in Ranges(each.location[1:] for each in losses))
    assert words_in(before) - words_in(workspace.read(name)) == words_in(named)
    assert all(each.name for each in losses)


def edits_to(data, text):
    edges = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=8)))
    pairs = zip(edges[::2], edges[1::2], strict=False)
    return [Edit(*pair, data.draw(st.text("XY", max_size=2))) for pair in pairs]


@given(data=st.data())
def test_composed_edits_do_what_their_steps_did(data):
    text = "abcdefghij"
    first = edits_to(data, text)
    second = edits_to(data, between := apply_edits(text, first))
    assert apply_edits(text, composed(text, first, second)) == apply_edits(between, second)
