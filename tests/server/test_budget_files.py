import pytest

from tests.server.editor import EVERYTHING
from tests.workspace import words

NAME = "promptsize.toml"
BUDGET = """\
[budget]
model = "gpt-4"
warn_at = 0.5  # early
[[prompt]]
files = ["*.md"]
sillytavern = { user_name = "Sam" }
[[bundle]]
files = ["*.md"]
max_input_tokens = 100
[rules]
near-budget = "off"
"""


@pytest.fixture
def opened(editor, workspace):
    workspace.write({NAME: BUDGET, "a.md": words(10), "b.md": words(30)})
    editor.open(NAME)


def complete(editor, name, typed):
    editor.open(name, typed.replace("‸", ""))
    items = editor.ask("completion", name, position=editor.position(name, typed.index("‸")))
    return {each["label"]: each["textEdit"] for each in items or ()}


@pytest.mark.parametrize(
    "typed, chosen, completed",
    [
        ("[bud‸", "budget", "[budget"),
        ("[[‸]]", "prompt", "[[prompt]]"),
        ("[budget.s‸]", "sillytavern", "[budget.sillytavern]"),
        ("[budget]\nmax_i‸", "max_input_tokens", "[budget]\nmax_input_tokens = "),
        ("[budget]\nmax‸_x = 1", "max_lines", "[budget]\nmax_lines = 1"),
        ("[budget] # [x]\nmodel = ‸", "gpt-4o", '[budget] # [x]\nmodel = "gpt-4o"'),
        ('[budget]\nmodel = "g‸"', "gpt-4o", '[budget]\nmodel = "gpt-4o"'),
        ('budget.hosts = [\n"codex",\n"‸', "cursor", 'budget.hosts = [\n"codex",\n"cursor"'),
        ('[[prompt]]\nfiles = ["["]\n‸', "warn_at", '[[prompt]]\nfiles = ["["]\nwarn_at = '),
        ("budget = { warn_at = 1, ‸}", "model", "budget = { warn_at = 1, model = }"),
        ("[rules]\nne‸", "near-budget", "[rules]\nnear-budget = "),
        ("[rules]\ngrew = ‸", "off", '[rules]\ngrew = "off"'),
        ('[prices."gpt-4.1"]\n‸', "miss", '[prices."gpt-4.1"]\nmiss = '),
    ],
)
def test_completion(editor, typed, chosen, completed):
    editor.apply(NAME, [complete(editor, NAME, typed)[chosen]])
    assert editor.text(NAME) == completed


@pytest.mark.parametrize(
    "typed", ["[budget]\n# ma‸", "[budget]‸", "[other]\n‸", "[budget]\nmax_lines = ‸", "[[rules.‸"]
)
def test_nothing_is_suggested_where_nothing_fits(editor, typed):
    assert complete(editor, NAME, typed) == {}


def test_only_our_tables_are_completed_in_a_pyproject(editor):
    assert "model" in complete(editor, "pyproject.toml", "[tool.promptsize.budget]\nmo‸")
    assert not complete(editor, "pyproject.toml", "[tool.promptsize]\n[budget]\nmo‸")


@pytest.mark.parametrize(
    "at, shown",
    [
        ("warn_at", "Default: 0.9."),
        ("gpt-4", "Counted exactly, with cl100k_base."),
        ("user_name", "**user_name**"),
        ("near-budget", "The finding is on the line that reaches it."),
        ("[[prompt]]", "Selects 2 files · largest: b.md, 30 tokens"),
    ],
)
def test_hover(editor, opened, at, shown):
    assert shown in editor.hover(NAME, at)


def test_a_comment_has_no_hover(editor, opened):
    assert editor.hover(NAME, "early") is None


def test_each_entry_shows_what_it_selects(editor, opened):
    hints = editor.ask("inlayHint", NAME, range=EVERYTHING)
    assert [(*each["position"].values(), each["label"]) for each in hints] == [
        (3, 10, "2 files · largest: b.md, 30 tokens"),
        (6, 10, "2 files · 40 / 100 tokens · 60 left"),
    ]
