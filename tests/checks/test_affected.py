"""The hook fails a commit that makes `check` fail, and only such a commit."""

from pathlib import Path

import pytest

from tests.workspace import Workspace, words

BUDGET = {"promptsize.toml": '[budget]\ntokenizer = "o200k_base"\nmax_input_tokens = 50'}
PAST_CODEX = {"AGENTS.md": words(8000)}
IN_A_BUNDLE = '[[bundle]]\nfiles = ["sub/*.txt"]\nmax_input_tokens = 50'


@pytest.mark.parametrize(
    ("before", "change"),
    [
        (PAST_CODEX, {".codex/notes.txt": "a"}),
        ({".agents/skills/a/SKILL.md": "No front matter"}, {".gemini/skills/a/b.json": "{}"}),
        (
            {"CLAUDE.md": "@d/a.md", "d": Path("s"), "s/a.md": "a", "l/a.md": words(60), **BUDGET},
            {"d": Path("l")},
        ),
        (
            {"CLAUDE.md": Path("a"), "a": Path("s"), "s": "a", "l": words(60), **BUDGET},
            {"a": Path("l")},
        ),
        ({"CLAUDE.md": "@a.md", **BUDGET}, {"a.md": words(60)}),
        (
            {"promptsize.toml": IN_A_BUNDLE, "sub/promptsize.toml": "", "sub/a.txt": "a"},
            {"sub/a.txt": words(60)},
        ),
        (
            {"promptsize.toml": '[[prompt]]\nfiles = ["sub/*"]', "sub/a": "a"},
            {"sub/promptsize.toml": ""},
        ),
        (
            {"sub/AGENTS.md": words(60), "sub/promptsize.toml": "", **BUDGET},
            {"sub/promptsize.toml": None},
        ),
        (
            {"CLAUDE.md": "@pyproject.toml", "pyproject.toml": "", **BUDGET},
            {"pyproject.toml": f"# {words(60)}"},
        ),
        (
            {"CLAUDE.md": Path("d/../x"), "d": Path("a/b"), "a/b/c": "", "a/x": "a", **BUDGET},
            {"a/x": words(60)},
        ),
    ],
    ids=[
        *("a host's folder", "any host's folder", "a retargeted folder", "a link's link"),
        *("an import that arrives", "a member that is no prompt", "a nearer budget file"),
        *("a deleted budget file", "an imported pyproject.toml", "a link that goes back up"),
    ],
)
def test_a_commit_that_makes_check_fail_is_stopped(workspace, before, change):
    assert workspace.write(before).commit().run("check").status == 0
    names = workspace.stage(change)
    assert workspace.run("check").status == 1
    assert workspace.findings("--changed", *names) == workspace.findings()


@pytest.mark.parametrize(
    "change",
    [
        {"main.py": "a"},
        {".codex/more.txt": "a"},
        {"pyproject.toml": "[project]"},
        {"old.txt": None},
    ],
)
def test_an_old_error_doesnt_stop_an_unrelated_commit(workspace, change):
    workspace.write({**PAST_CODEX, ".codex/notes.txt": "a", "old.txt": "a"}).commit()
    names = workspace.stage(change)
    assert workspace.run("check").status == 1
    assert workspace.json("check", "--changed", *names)["prompts"] == []


def test_a_new_folder_counts_in_a_commit_that_is_already_made(workspace):
    workspace.write({**PAST_CODEX, ".codex/notes.txt": "a"}).commit()
    assert workspace.run("check", "--changed", ".codex/notes.txt").status == 1


@pytest.mark.parametrize("named", [["sub"], []])
def test_a_submodule_bump_is_judged(workspace, named):
    inner = Workspace(workspace.folder / "sub").write({"a.md": "a"}).commit()
    workspace.write({"CLAUDE.md": "@sub/a.md", **BUDGET}).commit()
    inner.write({"a.md": words(60)}).commit()
    workspace.git("add", "sub")
    assert workspace.findings("--changed", *named) == ["CLAUDE.md:1:1 over-budget"]


def test_a_baseline_excuses_a_commit_only_once_it_is_tracked(workspace):
    workspace.write(BUDGET).commit()
    workspace.stage({"AGENTS.md": words(60)})
    workspace.run("baseline")
    assert workspace.run("check", "--changed", "AGENTS.md").status == 1
    workspace.git("add", "--all")
    assert workspace.run("check", "--changed", "AGENTS.md").status == 0


def test_a_link_is_judged_once_it_is_the_one_that_is_counted(workspace):
    links = dict.fromkeys(("a/SOUL.md", "b/SOUL.md"), Path("../x.md"))
    workspace.write({"x.md": words(60), **links, **BUDGET}).run("baseline")
    workspace.commit().stage({"a/SOUL.md": None})
    assert [workspace.run("check", *flags).status for flags in ([], ["--changed"])] == [1, 1]


@pytest.mark.parametrize("name", ["-h", "-notes.txt", "-", "--", "--max-input-tokens=999"])
def test_a_staged_file_is_never_taken_for_an_option(workspace, name):
    workspace.write(BUDGET).commit().stage({name: "a", "SOUL.md": words(60)})
    assert workspace.run("check", "--changed", "--strict", name).status == 0
    assert workspace.run("check", "--changed", "--strict", name, "SOUL.md").status == 1


def test_a_merge_is_judged_whole_though_only_its_conflicts_are_named(workspace):
    workspace.write({"a.txt": "a", **BUDGET}).commit().git("switch", "--create", "other")
    workspace.write({"SOUL.md": words(60)}).commit().git("switch", "main")
    workspace.git("merge", "--no-ff", "--no-commit", "other")
    assert workspace.run("check", "--changed", "a.txt").status == 1
