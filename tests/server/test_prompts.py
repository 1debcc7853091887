"""What an editor shows in and around a prompt."""

import json
import re

import pyromark
import pytest

from tests.server.editor import EVERYTHING
from tests.server.samples import EXACT, SECTIONS, budget, card, in_a_bare_editor, in_every_encoding
from tests.workspace import words

NAME = "prompts/a.md"
HEADLINE = "100 / 90 tokens · 10 over · 20 never-trim"
MARKED = "😀\n<!-- never-trim:start -->é😀\r\n\r\n中\f中<!-- never-trim:end --> free"


@pytest.fixture
def sections(editor, workspace):
    workspace.write({"promptsize.toml": budget(90), NAME: SECTIONS})
    editor.open(NAME)


def hinted(editor, name, where=EVERYTHING):
    """The text with each hint in its place."""
    text = editor.text(name)
    for hint in reversed(editor.ask("inlayHint", name, range=where)):
        at = editor.offset(name, hint["position"])
        text = f"{text[:at]}‹{hint['label']}›{text[at:]}"
    return text


def test_hover_shows_the_section_and_the_total(editor, sections):
    assert editor.hover(NAME, "Identity").split("\n\n") == [
        "**Identity**: 20 tokens · never-trim · 20% of the prompt",
        f"**Total**: {HEADLINE} · o200k_base",
    ]


@in_a_bare_editor
def test_hover_is_plain_text_where_that_is_all_there_is(editor):
    editor.open(NAME, "word")
    assert editor.hover(NAME, "word") == "Total: 1 token · no budget · o200k_base"


def test_hover_shows_a_fields_framing_apart(editor):
    editor.open("ann.json", json.dumps(card()))
    assert "10 of text + 6 framing" in editor.hover("ann.json", "description")


def test_a_card_shows_the_room_that_it_leaves_for_chat(editor, workspace):
    def room(description):
        lore = {"entries": [{"keys": [], "content": words(30), "constant": True, "enabled": True}]}
        editor.open("ann.json", json.dumps(card(description=description, character_book=lore)))
        [breakdown] = editor.ask("promptsize/breakdown", "ann.json")
        bar = {each["kind"]: each["tokens"] for each in breakdown["bar"]}
        assert (sum(bar.values()), bar["reply"], breakdown["limit"]) == (900, 100, 800)
        assert bar["lore"] >= 30
        assert f"{bar['room']} tokens left for chat" in editor.hover("ann.json", "name")
        return bar["room"]

    workspace.write({"promptsize.toml": "[budget]\nmax_context = 900\nmax_response_tokens = 100"})
    assert room(words(10)) - room(words(60)) == 50


def test_hover_shows_bundles_and_cost(editor, workspace):
    table = '[budget]\nmodel = "gpt-4o"\n[prices."gpt-4o"]\nmiss = 10\nhit = 5\n'
    bundle = '[[bundle]]\nname = "all"\nfiles = ["*.md"]\nmax_input_tokens = 500'
    workspace.write({"promptsize.toml": table + bundle, "b.md": words(50)})
    editor.open(NAME, words(100))
    hover = editor.hover(NAME, "word")
    assert 'Bundle "all": 150 / 500 tokens · 350 left' in hover
    assert "1,000 calls to gpt-4o: $1.00 uncached" in hover


def test_hover_says_why_a_count_is_a_floor(editor):
    editor.open("CLAUDE.md", "@gone.md")
    shown = editor.hover("CLAUDE.md", "@")
    assert re.search(r"Total\*\*: ≥\\~\d.*Not counted: .*gone", shown, re.S)


@pytest.mark.parametrize(
    "title",
    ["[a](command:b)", "![a](b)", "<img src=x>", "*a* _b_ `c`", "~~a~~ ~1~", "a\\", "&amp; a|b"],
)
def test_a_title_stays_text_in_a_hover(editor, title):
    editor.open(NAME, f"# {title}\nword")
    markdown = editor.hover(NAME, "word")
    events = tuple(pyromark.events(markdown, options=pyromark.Options.ENABLE_STRIKETHROUGH))
    assert events[1:4] == ({"Start": "Strong"}, {"Text": title}, {"End": "Strong"})


@pytest.mark.parametrize(
    "name, marked",
    [
        (NAME, "# Identity‹5 tokens · never-trim›\nword\n# Tone‹4 tokens›\nword"),
        (NAME, "word word‹4 tokens›\nword"),
        (NAME, "word\n# Tone‹9 tokens›\nword\n## Voice‹4 tokens›\nword"),
        (
            "ann.json",
            '{"name":‹7 tokens · never-trim› "Ann", "first_mes":‹8 tokens› "word word", '
            '"scenario": ""}',
        ),
        ("a.prompt.yml", "messages:\n- role: user‹5 tokens›\n  content: word"),
        ("CLAUDE.md", "See @b.md‹30 tokens› too"),
    ],
)
def test_inlay_hints(editor, workspace, name, marked):
    workspace.write({"b.md": words(30), "promptsize.toml": EXACT})
    editor.open(name, re.sub("‹.*?›", "", marked))
    assert hinted(editor, name) == marked


def test_inlay_hints_keep_to_the_range_asked_for(editor, sections):
    where = editor.range(NAME, SECTIONS.index("# Examples"), len(SECTIONS))
    assert re.findall("‹.*?›", hinted(editor, NAME, where)) == ["‹80 tokens›"]


def test_the_lens_stands_at_the_top(editor, sections):
    [lens] = editor.ask("codeLens", NAME)
    assert lens["range"]["start"] == {"line": 0, "character": 0}
    assert lens["command"] == {
        "title": HEADLINE,
        "command": "show",
        "arguments": [editor.uri(NAME)],
    }


def test_symbols_are_the_outline(editor):
    def tree(symbols):
        return [(s["name"], editor.within(NAME, s["range"]), *tree(s["children"])) for s in symbols]

    editor.open(NAME, "Hi\n# A\n<b>\nword\n</b>\n#\n")
    assert tree(editor.ask("documentSymbol", NAME)) == [
        ("A", "# A\n<b>\nword\n</b>\n", ("<b>", "<b>\nword\n</b>\n")),
        ("(untitled)", "#\n"),
    ]


def test_the_deepest_outline_allowed_can_be_sent(editor):
    editor.open(NAME, "<a>\n" * 200 + "</a>\n" * 200)
    assert json.dumps(editor.ask("documentSymbol", NAME)).count('"<a>"') == 200
    assert json.dumps(editor.ask("promptsize/breakdown", NAME)).count('"<a>"') == 200


def test_each_prompt_in_a_source_file_stands_alone(editor, workspace):
    workspace.write({"promptsize.toml": '[[prompt]]\nfiles = ["*.py"]\nselect = ["A", "B"]'})
    editor.open("bot.py", f'import os\nA = "word"\nB = "{words(3)}"\n')
    assert editor.hover("bot.py", "import") is None
    assert editor.hover("bot.py", " word").startswith("**B**: 3 tokens")
    lenses = editor.ask("codeLens", "bot.py")
    shown = [(each["range"]["start"]["line"], each["command"]["title"]) for each in lenses]
    assert shown == [(1, "1 token"), (2, "3 tokens")]


def coloured(editor, answer):
    legend = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
    line = column = 0
    for down, across, width, kind, _ in zip(*[iter(answer["data"])] * 5, strict=True):
        line, column = line + down, across if down else column + across
        start, end = ({"line": line, "character": at} for at in (column, column + width))
        yield legend[kind], editor.within(NAME, {"start": start, "end": end})


@pytest.mark.parametrize("editor", ["utf-8", "utf-16"], indirect=True)
def test_semantic_tokens(editor):
    editor.open(NAME, MARKED)
    expected = [
        ("macro", "<!-- never-trim:start -->"),
        ("neverTrim", "é😀"),
        ("neverTrim", "中\f中"),
        ("macro", "<!-- never-trim:end -->"),
    ]
    assert list(coloured(editor, editor.ask("semanticTokens/full", NAME))) == expected
    where = editor.range(NAME, MARKED.index("中"), len(MARKED))
    some = editor.ask("semanticTokens/range", NAME, range=where)
    assert list(coloured(editor, some)) == expected[2:]


@in_a_bare_editor
def test_semantic_tokens_can_be_declined(editor):
    assert "semanticTokensProvider" not in editor.capabilities


@pytest.mark.parametrize(
    "typed, completed",
    [
        ("# A <!‸", "# A <!-- trim-first -->"),
        ("# A\n<!-- tr‸ -->\nB", "# A\n<!-- trim-first -->\nB"),
        ("# A\n‸", "# A\n<!-- trim-first -->"),
        ("# A well-‸", None),
    ],
)
def test_markers_are_completed(editor, typed, completed):
    editor.open(NAME, typed.replace("‸", ""))
    items = editor.ask("completion", NAME, position=editor.position(NAME, typed.index("‸")))
    if items:
        editor.apply(NAME, [each["textEdit"] for each in items if "first" in each["label"]])
    assert (items and editor.text(NAME)) == completed


@in_every_encoding
def test_status(editor, sections):
    status = editor.status(NAME)
    assert [editor.within(NAME, each) for each in status["neverTrim"]] == [
        f"# Identity\n{words(16)}\n\n"
    ]
    assert editor.within(NAME, status["cut"]) == " word" * 10
    assert status["prompts"] == [
        {
            "name": None,
            "range": editor.range(NAME, 0, len(SECTIONS)),
            "tokens": 100,
            "budget": 90,
            "exact": True,
            "floor": False,
            "tokenizer": "o200k_base",
            "state": "over",
            "neverTrimTokens": 20,
            "permanentTokens": None,
            "lore": None,
            "label": HEADLINE,
        }
    ]


@pytest.mark.parametrize(
    "table, state",
    [
        ("", "none"),
        (budget(200), "ok"),
        (budget(100), "near"),
        (budget(200) + "max_lines=1", "over"),
    ],
)
def test_the_state_follows_every_limit(editor, workspace, table, state):
    workspace.write({"promptsize.toml": table})
    editor.open(NAME, SECTIONS)
    assert editor.status(NAME)["prompts"][0]["state"] == state


def test_status_says_why_there_is_no_count(editor):
    editor.open("ann.json", '{"first_mes": ')
    status = editor.status("ann.json")
    assert status["prompts"] == []
    assert status["unreadable"].startswith("Invalid JSON")


def test_a_selection_is_counted_in_any_file(editor, workspace):
    workspace.write({"promptsize.toml": '[budget]\nmodel = "gpt-4"'})
    editor.open("notes.txt", words(10))
    ranges = [editor.range("notes.txt", 0, 9), editor.range("notes.txt", 14, 29)]
    counted = editor.ask("promptsize/count", "notes.txt", ranges=ranges)
    assert counted == {"tokens": 5, "exact": True, "tokenizer": "cl100k_base"}


def test_the_breakdown_fills_the_context(editor, workspace):
    workspace.write({"promptsize.toml": "[budget]\nmax_context = 500\nmax_response_tokens = 50"})
    editor.open(NAME, SECTIONS)
    [breakdown] = editor.ask("promptsize/breakdown", NAME)
    bar = [(each["kind"], each["tokens"]) for each in breakdown["bar"]]
    assert bar == [("protected", 20), ("other", 80), ("room", 350), ("reply", 50)]
    assert breakdown["limit"] == 450
    assert breakdown["rows"][1] == {
        "name": "Examples",
        "opening": "",
        "kind": "heading",
        "tokens": 80,
        "neverTrim": False,
        "neverSent": False,
        "notes": [],
        "loads": "always",
        "location": {
            "uri": editor.uri(NAME),
            "range": editor.range(NAME, SECTIONS.index("# Examples"), len(SECTIONS)),
        },
        "rows": [],
    }
