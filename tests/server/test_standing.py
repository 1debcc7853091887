"""Every interface shows a prompt against the same limit: its tightest."""

import html

import pytest

from tests.server.samples import card
from tests.workspace import words

COLOURS = {"fine": 32, "near": 33, "over": 31}
STATES = {"fine": "ok", "near": "near", "over": "over"}
LINES = {"system.md": "word\n" * 10}
# Without framing a card costs its text: "Ann" is one token.
CARD = {"cards/a.json": card(description=words(99))}
BARE = 'sillytavern = { api = "text" }'
LORE = {"entries": {"0": {"uid": 0, "key": [], "content": words(99), "constant": True}}}


@pytest.mark.parametrize(
    ("files", "settings", "standing", "shown"),
    [
        (LINES, "", "fine", "20 / 3,000 tokens · 2,980 left"),
        (LINES, "max_lines = 20", "fine", "10 / 20 lines · 10 left"),
        (LINES, "max_lines = 10", "near", "10 / 10 lines · 0 left"),
        (LINES, "max_lines = 8", "over", "10 / 8 lines · 2 over"),
        (LINES, "max_lines = 8\nmax_bytes = 25", "over", "50 / 25 bytes · 25 over"),
        (CARD, f"max_permanent_tokens = 60\n{BARE}", "over", "100 / 60 permanent tokens · 40 over"),
        (
            {"system.md": f"# A\n{words(7)}"},
            "sections = { A = 4 }",
            "over",
            '10 / 4 tokens in "A" · 6 over',
        ),
        (
            {"AGENTS.md": "x" * 33_000},
            'hosts = ["codex"]',
            "over",
            "33,000 / 32,768 bytes for Codex · 232 over",
        ),
        (
            {"worlds/a.json": LORE},
            'sillytavern = { api = "text", world_info_budget_cap = 40 }',
            "over",
            "100 / 40 tokens of always-on lore · 60 over",
        ),
    ],
)
def test_one_standing_everywhere(editor, workspace, monkeypatch, files, settings, standing, shown):
    [name] = files
    tokens = 0 if "hosts" in settings else 3000
    workspace.write(
        {**files, "promptsize.toml": f"[budget]\nmax_input_tokens = {tokens}\n{settings}"}
    )
    code, size = COLOURS[standing], shown.partition(" · ")[0]

    assert [each["standing"] for each in workspace.json("check")["prompts"]] == [standing]
    assert workspace.run("check").status == (standing == "over")
    page = workspace.run("explain", "--format", "html").out
    assert f'class="entry {standing}"' in page
    assert shown in html.unescape(page)
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert f"\x1b[{code}m{size}" in workspace.run("explain", name).out
    assert workspace.run("count").out.splitlines()[1].startswith(f"\x1b[{code}m")

    editor.open(name)
    [summary] = editor.status(name)["prompts"]
    [lens] = editor.ask("codeLens", name)
    assert summary["state"] == STATES[standing]
    assert summary["label"] == lens["command"]["title"]
    assert summary["label"].startswith(shown)
    assert ("left" in summary["label"]) == (standing != "over")
    assert shown in editor.hover(name, editor.text(name)[0])


@pytest.mark.parametrize(
    "settings", ["", '[budget]\nhosts = ["codex"]\n[rules]\nhost-limit = "off"']
)
def test_a_hosts_limit_counts_only_where_it_is_enforced(workspace, settings):
    workspace.write({"AGENTS.md": "x" * 33_000, "promptsize.toml": settings})
    [prompt] = workspace.json("check")["prompts"]
    assert (prompt["standing"], prompt["limit"]) == ("fine", None)
