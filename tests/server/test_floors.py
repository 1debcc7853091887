"""Every interface marks a floor and an estimate in the same way."""

import pytest

from tests.workspace import words

NAME = "prompts/a.j2"
# Each is nine tokens, or eight and an allowance of one.
WHOLE, OPEN, ALLOWED = words(9), words(9) + "{{ topic }}", words(8) + "{{ known }}"
BUDGET = """
[budget]
model = "{}"
max_input_tokens = 10
variables = {{ known = 1 }}

[[bundle]]
name = "all"
files = ["prompts/*"]
max_input_tokens = 8
"""


@pytest.mark.parametrize(
    ("text", "model", "mark"),
    [
        (WHOLE, "gpt-4o", ""),
        (WHOLE, "phi-4", "~"),
        (ALLOWED, "gpt-4o", "~"),
        (OPEN, "gpt-4o", "≥"),
        (OPEN, "phi-4", "≥~"),
        (ALLOWED + "{{ topic }}", "gpt-4o", "≥~"),
    ],
)
def test_one_precision_everywhere(editor, workspace, text, model, mark):
    workspace.write({NAME: words(2), "promptsize.toml": BUDGET.format(model)}).commit()
    workspace.write({NAME: text})
    floor = "≥" in mark
    left, over = ("at most 1 left", "at least 1 over") if floor else ("1 left", "1 over")
    headline = f"{mark}9 / 10 tokens · {left}"

    report = workspace.json("check")
    for each in (*report["prompts"], *report["bundles"]):
        assert (each["exact"], each["floor"]) == (not mark, floor)
    checked = workspace.run("check").out
    assert f"near-budget {mark}9 tokens" in checked
    assert f"). {left.capitalize()}." in checked
    assert f'"all": {mark}9 tokens, {over} the budget' in checked
    assert f"a.j2 {mark}9." in checked
    assert [line.split()[0] for line in workspace.run("count").out.splitlines()[1:]] == [
        f"{mark}9"
    ] * 2
    explained = workspace.run("explain", NAME).out
    assert f"\n{headline}" in explained
    assert f" {mark}9  {NAME}" in explained
    assert (f": {mark}$" in explained) == (model == "gpt-4o")
    page = workspace.run("explain", "--format", "html").out
    assert f">{headline}<" in page
    assert f" · {mark}9 tokens<" in page
    rows = [line.split() for line in workspace.run("compare").out.splitlines()]
    before = "~2" if model == "phi-4" else "2"
    assert [NAME, before, f"{mark}9"] in [row[:3] for row in rows]
    assert ["All", "prompts", before, f"{mark}9"] in [row[:4] for row in rows]

    editor.open(NAME)
    [summary] = editor.status(NAME)["prompts"]
    [lens] = editor.ask("codeLens", NAME)
    assert (summary["exact"], summary["floor"]) == (not mark, floor)
    assert summary["label"] == lens["command"]["title"] == headline
    assert headline in editor.hover(NAME, "word").replace("\\", "")


def test_growth_past_a_ceiling_is_a_floor_too(workspace):
    workspace.write({NAME: OPEN, "promptsize.toml": "[budget]\nmax_input_tokens = 5"})
    workspace.run("baseline")
    checked = workspace.write({NAME: f"word {OPEN}"}).run("check").out
    assert "grew ≥10 tokens, at least 1 over its baseline ceiling of 9." in checked


def test_fit_shows_a_floor(workspace):
    content = [{"type": "text", "text": "word"}, {"type": "input_audio", "input_audio": {}}]
    workspace.write(
        {"r.json": {"model": "gpt-4o", "messages": [{"role": "user", "content": content}]}}
    )
    # OpenAI's cookbook: 3 for the message, 1 for its role, 1 for its text and 3 for the reply.
    assert "Fits: ≥8 tokens" in workspace.run("fit", "r.json", "--max-input-tokens", 9).err
    refusal = workspace.run("fit", "r.json", "--max-input-tokens", 7).err
    assert "≥8 tokens, at least 1 over" in refusal
    assert '"floor": true' in workspace.run("fit", "r.json", "--format", "json").err
