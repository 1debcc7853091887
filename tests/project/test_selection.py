import os
from pathlib import Path

import pytest

from tests import needs

CARD = {"name": "A", "description": "word", "first_mes": "word"}


def selected(workspace, *arguments):
    report = workspace.json("count", *arguments)
    assert report["findings"] == []
    return sorted(prompt["path"] for prompt in report["prompts"])


def test_discovery(workspace):
    prompts = [
        "AGENTS.md",
        "a/AGENTS.override.md",
        "CLAUDE.md",
        "GEMINI.MD",
        "SOUL.md",
        "docs/SKILL.md",
        "a/system.md",
        ".cursorrules",
        "r/x.mdc",
        ".github/copilot-instructions.md",
        "a.instructions.md",
        "a.agent.md",
        "a.prompt.md",
        ".claude/agents/deep/a.md",
        ".roo/rules/a.md",
        ".clinerules/a.md",
        "system_prompt_v2.txt",
        "review-prompt.md",
        "prompts/a.txt",
        "src/agent_prompts/deep/É.MD",
        "tests/AGENTS.md",
        "a/__tests__/unit/CLAUDE.md",
    ]
    others = [
        "README.md",
        "notes.txt",
        "docs/agents.md",
        "prompts/README.md",
        "prompts/index.md",
        "prompts/a.py",
        "docs/prompts/a.md",
        "tests/prompts/a.md",
        "tests/a.prompt",
        "tests/fixtures/AGENTS.md",
        "third_party/x/AGENTS.md",
        "a/fixtures/CLAUDE.md",
        "vendor/x/SKILL.md",
        "node_modules/x/AGENTS.md",
        ".claude/settings.md",
        "noprompts/a.md",
        "cards/avatar.png",
    ]
    workspace.write(dict.fromkeys(prompts + others, "word"))
    workspace.write({"cards/a.json": CARD, "cards/index.json": [1], "elsewhere/a.json": CARD})
    assert selected(workspace) == sorted([*prompts, "cards/a.json"])


def test_skipped_folders_count_when_named_or_configured(workspace):
    workspace.write({"tests/a/system.md": "word", "tests/b.md": "word"})
    assert selected(workspace, "tests") == ["tests/a/system.md"]
    workspace.write({"promptsize.toml": "[[prompt]]\nfiles = ['tests/*.md']"})
    assert selected(workspace) == ["tests/b.md"]


def test_ignored_and_excluded_files_count_only_when_named(workspace):
    workspace.write({".gitignore": "out/", "promptsize.toml": "exclude = ['old/']"}).commit()
    workspace.write(dict.fromkeys(["out/AGENTS.md", "old/AGENTS.md", "new/AGENTS.md"], "word"))
    assert selected(workspace) == ["new/AGENTS.md"]
    assert len(selected(workspace, "out/AGENTS.md", "old/AGENTS.md")) == 2


def test_a_link_to_a_prompt_is_counted_once(workspace):
    workspace.write({"prompts/a.md": "word", "prompts/b.md": Path("a.md")})
    assert selected(workspace) == ["prompts/a.md"]


def test_a_link_out_of_the_root_is_read_only_when_named(workspace):
    workspace.write({"../secret.md": "word", "AGENTS.md": Path("../secret.md")}).commit()
    assert workspace.findings() == ["AGENTS.md:1:1 unreadable"]
    assert selected(workspace, "AGENTS.md") == ["AGENTS.md"]


@pytest.mark.parametrize(
    "content", ['{"spec": "chara_card_v2", "data": {"name": ', b'{"first_mes": "\xe9"}']
)
def test_a_corrupt_card_is_not_skipped(workspace, content):
    [finding] = workspace.write({"cards/a.json": content}).findings()
    assert finding.endswith("unreadable")


@pytest.mark.parametrize(
    ("changed", "deleted", "expected"),
    [
        (["README.md", "main.py"], [], []),
        (["prompts/a.md"], [], ["prompts/a.md"]),
        (["promptsize.toml"], [], ["parts/x.md", "parts/y.md", "prompts/a.md", "prompts/b.md"]),
        (["sub/promptsize.toml"], [], ["sub/AGENTS.md"]),
        ([], ["sub/promptsize.toml"], ["sub/AGENTS.md"]),
        (["parts/x.md"], [], ["bundle", "parts/x.md"]),
        ([], ["parts/x.md"], ["bundle"]),
    ],
)
def test_what_a_commit_affects(workspace, changed, deleted, expected):
    names = "README.md main.py prompts/a.md prompts/b.md parts/x.md parts/y.md sub/AGENTS.md"
    workspace.write(dict.fromkeys(names.split(), "word"))
    budget = "[[bundle]]\nname = 'bundle'\nfiles = ['parts/*']"
    workspace.write({"promptsize.toml": budget, "sub/promptsize.toml": ""}).commit()
    workspace.write({"prompts/draft.md": b"\xff", "parts/draft.md": b"\xff"})
    for name in deleted:
        workspace.git("rm", name)
    report = workspace.json("check", "--changed", *changed)
    judged = [each["name"] for each in report["bundles"] if "promptsize.toml" not in changed]
    assert judged + sorted(each["path"] for each in report["prompts"]) == expected
    assert report["findings"] == []


def test_a_rename_that_empties_a_pattern_fails_the_commit(workspace):
    workspace.write({"promptsize.toml": "[[prompt]]\nfiles = ['a.md']", "a.md": "word"}).commit()
    workspace.git("mv", "a.md", "b.md")
    assert workspace.findings("--changed", "b.md") == ["promptsize.toml:2:10 unused-pattern"]


@pytest.mark.parametrize(("before", "judged"), [("[tool.promptsize]", 1), ("[tool.ruff]", 0)])
def test_a_budget_that_is_taken_out_affects_its_prompts(workspace, before, judged):
    workspace.write({"a/pyproject.toml": before, "a/AGENTS.md": "word"}).commit()
    workspace.write({"a/pyproject.toml": ""})
    assert len(workspace.json("check", "--changed", "a/pyproject.toml")["prompts"]) == judged


def test_a_link_to_a_folder_can_be_named(workspace):
    workspace.write({"shared/a.md": "word", "prompts": Path("shared")}).commit()
    assert selected(workspace, "prompts") == ["prompts/a.md"]


@pytest.mark.parametrize("start", [".", "app", "app/prompts", "app/prompts/old"])
def test_outside_git_the_working_folder_doesnt_decide_what_is_a_prompt(workspace, start):
    workspace.write({"app/prompts/old/a.md": "word"})
    os.chdir(start)
    assert len(selected(workspace)) == 1


@pytest.mark.parametrize(("pattern", "name"), [("\u00e9", "e\u0301"), ("e\u0301", "\u00e9")])
def test_a_pattern_matches_either_form_of_an_accent(workspace, pattern, name):
    workspace.write({"promptsize.toml": f"[[prompt]]\nfiles = ['{pattern}']", name: "word"})
    assert selected(workspace) == [name]


def test_a_link_that_no_entry_selects_has_its_targets_budget(workspace):
    workspace.write({"AGENTS.md": "word", "CLAUDE.md": Path("AGENTS.md")}).commit().run("init")
    assert selected(workspace) == ["AGENTS.md"]
    assert workspace.json("count", "CLAUDE.md")["prompts"][0]["budget"] == 50


def test_a_project_is_found_through_a_link_into_it(workspace, tmp_path):
    workspace.write(
        {"promptsize.toml": "[budget]\nmax_chars = 2", "app/AGENTS.md": "word"}
    ).commit()
    needs.symlink(tmp_path / "link", workspace.folder / "app")
    assert workspace.findings(tmp_path / "link") == ["app/AGENTS.md:1:3 over-budget"]
