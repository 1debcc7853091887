"""Where sections go."""

from pathlib import Path

import pytest

from tests.fixes.moving.cases import LONG, markdown, moved

UI = {"ui/app.js": "", "api/app.py": ""}
ALWAYS = "---\nalwaysApply: true\n---\n"


def text(title, body=""):
    return f"# Depot\n\n## {title}\n\n{body}{LONG}\n"


def instructions(pattern):
    return {"opencode.json": {"instructions": [pattern]}}


VANS, FOR_UI = text("Vans"), text("Rules for `ui/`")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"AGENTS.md": VANS}, "docs/agents/vans.md"),
        ({"api/AGENTS.md": VANS}, "api/docs/agents/vans.md"),
        ({".claude/rules/a.md": VANS}, "docs/agents/vans.md"),
        ({".github/copilot-instructions.md": VANS}, "docs/agents/vans.md"),
        ({".claude/skills/a/SKILL.md": VANS}, ".claude/skills/a/references/vans.md"),
        ({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": VANS}, "docs/agents/vans.md"),
        ({"CLAUDE.md": "@api/notes.md\n", "api/notes.md": VANS}, "api/docs/agents/vans.md"),
        ({"api/CLAUDE.md": Path("../AGENTS.md"), "AGENTS.md": VANS}, "docs/agents/vans.md"),
        # Places that are taken or out of bounds
        ({"AGENTS.md": VANS, "docs/agents/vans.md": "Mine"}, "docs/agents/depot-vans.md"),
        ({"AGENTS.md": VANS, "docs": "A file"}, "agent-docs/vans.md"),
        ({"AGENTS.md": VANS, "../out/a": "", "docs": Path("../out")}, "agent-docs/vans.md"),
        ({"AGENTS.md": VANS, ".gitignore": "docs/"}, "agent-docs/vans.md"),
        ({"AGENTS.md": VANS, ".gitignore": "vans.md"}, "docs/agents/depot-vans.md"),
        ({"AGENTS.md": VANS, ".gitignore": "AGENTS.md"}, None),
        ({"CLAUDE.local.md": VANS}, None),
        (
            {
                "AGENTS.md": VANS,
                "promptsize.toml": "[[prompt]]\nfiles = ['*.md']\nmax_input_tokens = 99",
            },
            None,
        ),
        (
            {"AGENTS.md": VANS, "promptsize.toml": "[[prompt]]\nfiles = ['*.md']"},
            "docs/agents/vans.md",
        ),
        (
            {"AGENTS.md": VANS, "promptsize.toml": "[[bundle]]\nfiles = ['*.md']\nmax_lines = 99"},
            None,
        ),
        # Places that a host's settings load from the start
        ({"AGENTS.md": VANS, **instructions("docs/**/*.md")}, "agent-docs/vans.md"),
        ({"AGENTS.md": VANS, **instructions("**/v*.md")}, "docs/agents/depot-vans.md"),
        ({"AGENTS.md": VANS, **instructions("**/*.md")}, None),
        (
            {"api/AGENTS.md": VANS, "api/kilo.json": {"instructions": ["docs/*/*"]}},
            "api/agent-docs/vans.md",
        ),
        ({"AGENTS.md": FOR_UI, **instructions("*/AGENTS.md"), **UI}, "docs/agents/rules-for-ui.md"),
        # Names
        ({"AGENTS.md": text("Claude")}, "docs/agents/depot-claude.md"),
        ({"AGENTS.md": text("Aux")}, "docs/agents/depot-aux.md"),
        ({"AGENTS.md": text("认证与授权")}, "docs/agents/认证与授权.md"),
        ({"AGENTS.md": text("Café / हिन्दी")}, "docs/agents/café-हिन्दी.md"),
        ({"AGENTS.md": text("🚚")}, "docs/agents/section.md"),
        ({"AGENTS.md": text("../../What's <new>?")}, "docs/agents/whats.md"),
        # Rules for one folder
        ({"AGENTS.md": FOR_UI, **UI}, "ui/AGENTS.md"),
        ({"AGENTS.md": text("UI conventions", "See ui/app.js. "), **UI}, "ui/AGENTS.md"),
        ({"AGENTS.md": text("`ui/`", "| a    | b |\n|-------|---|\n\n"), **UI}, "ui/AGENTS.md"),
        ({"CLAUDE.md": FOR_UI, **UI}, ".claude/rules/rules-for-ui.md"),
        ({"CLAUDE.md": FOR_UI, ".gitignore": ".claude", **UI}, "ui/CLAUDE.md"),
        (
            {".github/copilot-instructions.md": FOR_UI, **UI},
            ".github/instructions/rules-for-ui.instructions.md",
        ),
        ({".cursor/rules/a.mdc": ALWAYS + FOR_UI, **UI}, ".cursor/rules/rules-for-ui.mdc"),
        ({"AGENTS.md": text("UI conventions"), **UI}, "docs/agents/ui-conventions.md"),
        ({"AGENTS.md": text("UI and more", "See ui/app.js. "), **UI}, "docs/agents/ui-and-more.md"),
        ({"AGENTS.md": text("Tests", "See tests/a. "), "tests/a": ""}, "docs/agents/tests.md"),
    ],
)
def test_destinations(workspace, files, expected):
    new_files = moved(workspace, files, 90)
    assert (new_files and list(new_files)) == (expected and [expected])


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": FOR_UI},
        {"AGENTS.md": text("Rules for `ui/`", "And api/app.py. "), **UI},
        {"AGENTS.md": FOR_UI, "ui/AGENTS.md": "Mine", **UI},
        {"AGENTS.md": FOR_UI, "ui/AGENTS.override.md": "Mine", **UI},
        {"AGENTS.md": FOR_UI, "CLAUDE.md": "@AGENTS.md", **UI},
        {"AGENTS.md": FOR_UI, "CLAUDE.md": Path("AGENTS.md"), **UI},
        {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": FOR_UI, **UI},
        {"AGENTS.md": FOR_UI, "promptsize.toml": "hosts = ['openclaw']", **UI},
        {"AGENTS.md": FOR_UI, "promptsize.toml": "[budget]\nmax_input_tokens = 99", **UI},
        {"GEMINI.md": FOR_UI, **UI},
        {".claude/rules/a.md": f"---\npaths: ['*.js']\n---\n{FOR_UI}", **UI},
    ],
)
def test_a_folders_rules_are_linked_unless_every_host_would_load_them_there(workspace, files):
    assert list(moved(workspace, files, 90)) == ["docs/agents/rules-for-ui.md"]


def test_text_that_moves_out_of_its_escapes_is_no_loss(workspace):
    name, written = ".gemini/commands/a.toml", text("Vans", r"A \"caf\u00e9\" in C:\\x.\n")
    workspace.write({name: f'prompt = """{written}"""'})
    [change] = workspace.json("fix", "--move", "--max-input-tokens", 90)["changes"]
    assert change["losses"] == []
    assert 'A "café" in C:\\x.\n' in workspace.read("docs/agents/vans.md")


def test_a_new_rule_waits_for_its_folder(workspace):
    [rule] = moved(workspace, {"CLAUDE.md": FOR_UI, **UI}, 90).values()
    assert rule == f'---\npaths:\n  - "ui/**"\n---\n\n## Rules for `ui/`\n\n{LONG}\n'
    assert "before you work in `ui/`." in workspace.read("CLAUDE.md")


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md"])
def test_an_import_stays_where_it_loads(workspace, name):
    files = {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": text("Vans", "@Makefile "), "Makefile": "a:"}
    assert moved(workspace, files, 90, name=name) is None


def test_prompts_that_share_a_folder_or_a_file_do_not_collide(workspace):
    other = VANS.replace("word", "other")
    workspace.write({"AGENTS.md": VANS, "CLAUDE.md": "@AGENTS.md", "GEMINI.md": other})
    assert workspace.run("fix", "--move", "--max-input-tokens", 90).status == 0
    assert sorted(markdown(workspace))[3:] == ["docs/agents/depot-vans.md", "docs/agents/vans.md"]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_git_makes_the_same_files_from_the_diff(workspace, ending):
    files = {"AGENTS.md": (text("Vans") + text("认证")).replace("\n", ending)}
    command = "fix", "--move", "--max-input-tokens", 90
    diff = workspace.write(files).run(*command, "--diff").out
    assert not (workspace.folder / "docs").exists()
    workspace.run(*command)
    fixed = markdown(workspace)
    assert len(fixed) == 3
    assert all(each.count("\n") == each.count(ending) for each in fixed.values())
    workspace.clear().write({**files, "fix.patch": diff}).git("apply", "fix.patch")
    assert markdown(workspace) == fixed
