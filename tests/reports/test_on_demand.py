"""What `explain FOLDER` leads with, and the files that it lists outside the total."""

from pathlib import Path

import pytest

from tests.hosts.cases import CODEX_LABELS
from tests.workspace import words

FILES = {"docs/a b.md": words(5), "docs/c.md": words(7), "logo.png": b"\x89PNG\0\xff"}
SKILL = ".agents/skills/s/SKILL.md"


def linked(workspace):
    startup = workspace.json("explain", "--tokenizer", "o200k_base")["startup"][0]
    files = sum(each["tokens"] for each in startup["files"])
    assert startup["tokens"] == files + startup["label_tokens"]
    return [tuple(each.values()) for each in startup["on_demand"]]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"AGENTS.md": "[A](docs/a%20b.md#top), `docs/c.md` and [C](/docs/c.md)"},
            [("docs/a b.md", 5, "AGENTS.md"), ("docs/c.md", 7, "AGENTS.md")],
        ),
        (
            {SKILL: "---\nname: s\ndescription: S\n---\n[R](r.md)", ".agents/skills/s/r.md": "R"},
            [(".agents/skills/s/r.md", 1, SKILL)],
        ),
        (
            {"CLAUDE.md": "@docs/b.md\n[B](docs/b.md)", "docs/b.md": "[C](c.md)"},
            [("docs/c.md", 7, "docs/b.md")],
        ),
        ({"AGENTS.md": "![L](logo.png) [G](gone.md) [D](docs) [W](https://a.b/c.md) [T](#t)"}, []),
        ({"CLAUDE.md": "A\n\n<!-- [C](docs/c.md) or `docs/c.md` -->\n"}, []),
        ({"AGENTS.md": "```\n[C](docs/c.md)\n```\n[N](a%00.md)"}, []),
        (
            {"AGENTS.md": "[O](../out.md) [L](l.md)", "../out.md": "O", "l.md": Path("../out.md")},
            [],
        ),
    ],
)
def test_linked_text_files_are_listed(workspace, files, expected):
    assert linked(workspace.write({**FILES, **files})) == expected


def test_a_folder_leads_with_the_totals_and_what_they_leave_out(workspace):
    budget = '[[bundle]]\nhost = "codex"\nmax_input_tokens = 100'
    files = {"AGENTS.md": "`docs/c.md`", "system.md": "A", "promptsize.toml": budget}
    [size, _] = (p["tokens"] for p in workspace.write({**FILES, **files}).json("count")["prompts"])
    size += CODEX_LABELS
    totals, bundle, _ = workspace.run("explain").out.split("\n\n")
    assert totals.startswith(f"Codex loads {size} tokens at start-up · o200k_base\n")
    assert "own system prompt and tools are left out" in totals
    assert f"{size} / 100 tokens" in bundle
    assert "On demand, outside the total:\n   7  docs/c.md  from AGENTS.md" in totals


def test_the_totals_of_several_hosts_come_before_their_files(workspace):
    out = workspace.write({"AGENTS.md": "A", "CLAUDE.md": "A"}).run("explain").out
    first, second, *_ = out.splitlines()
    assert (first[:17], second[:11]) == ("Claude Code loads", "Codex loads")


def test_a_page_lists_them_too(workspace):
    workspace.write({"AGENTS.md": "`docs/<b>.md`", "docs/<b>.md": words(7)})
    page = workspace.run("explain", "--format", "html").out
    assert "On demand, outside the total" in page
    assert "docs/&lt;b&gt;.md</bdi> <small>from AGENTS.md" in page.replace("<wbr>", "")


def test_several_models_have_a_total_each(workspace):
    workspace.write({"AGENTS.md": words(7)})
    total = 7 + CODEX_LABELS
    models = "--model", "gpt-4o", "--model", "gpt-4"
    assert workspace.run("explain", *models).out.splitlines()[:2] == [
        f"Codex loads {total} tokens at start-up · gpt-4o",
        f"Codex loads {total} tokens at start-up · gpt-4",
    ]
    totals = [(e["model"], e["tokens"]) for e in workspace.json("explain", *models)["startup"]]
    assert totals == [("gpt-4o", total), ("gpt-4", total)]


def test_what_is_not_counted_is_named_once(workspace):
    workspace.write({"CLAUDE.md": "@gone/a.md", "sub/CLAUDE.md": "@gone/a.md"})
    lines = workspace.run("explain", "sub").out.splitlines()
    assert {each for each in lines if "Not counted" in each} == {"Not counted: @gone/a.md."}
