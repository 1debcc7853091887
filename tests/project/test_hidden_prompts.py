"""A prompt that the disk doesn't plainly show is found, or reported. It never just vanishes."""

import os
import subprocess
from pathlib import Path

import pytest

from tests import needs
from tests.workspace import BIN, Workspace, words

BUDGET = {"promptsize.toml": '[budget]\ntokenizer = "o200k_base"\nmax_input_tokens = 5\n'}
LONG = words(6)
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 912\n"


def verdict(workspace, *arguments):
    found = workspace.json("check", *arguments)["findings"]
    return [f"{each['path']} {each['rule']}" for each in found]


def bundle_of(pattern):
    return {"promptsize.toml": f"[[bundle]]\nfiles = ['{pattern}']\nmax_input_tokens = 5"}


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"x/a.md": LONG, ".claude/agents": Path("../x")}, [".claude/agents/a.md over-budget"]),
        (
            {"x/a.md": LONG, "y/z": Path("../x"), "prompts": Path("y")},
            ["prompts/z/a.md over-budget"],
        ),
        ({"x/SKILL.md": LONG, "a": Path("x"), "b": Path("x")}, ["x/SKILL.md over-budget"]),
        ({"x/SOUL.md": LONG, "x/up": Path(".."), "x/here": Path(".")}, ["x/SOUL.md over-budget"]),
        ({"x/SOUL.md": LONG, "x/y": Path("../y"), "y/x": Path("../x")}, ["x/SOUL.md over-budget"]),
        ({"x/a.txt": LONG, "p": Path("x"), **bundle_of("p/*.txt")}, ["p/a.txt over-budget"]),
        ({"x/a.txt": words(4), "p": Path("x"), **bundle_of("*.txt")}, []),
        ({"../x/a.md": "a", "prompts": Path("../x")}, ["prompts unreadable"]),
        ({"../x/a.md": "a", ".claude": Path("../x")}, [".claude unreadable"]),
        (
            {"../x/a.md": "a", ".agents/skills/a": Path("../../../x")},
            [".agents/skills/a unreadable"],
        ),
        ({"../x/a.md": "a", ".cursor/rules": Path("../../x")}, [".cursor/rules unreadable"]),
        ({"../x/SOUL.md": LONG, "data": Path("../x"), ".github/actions": Path("../../x")}, []),
        ({"vendor/x/SKILL.md": LONG, "library": Path("vendor/x")}, []),
        ({"vendor/x/SKILL.md": LONG, "skills": Path("vendor")}, ["skills/x/SKILL.md over-budget"]),
        ({"x/SOUL.md": b"\xff", "y": Path("x"), "promptsize.toml": "exclude = ['x/']"}, []),
        ({"prompts/a.txt": POINTER}, ["prompts/a.txt unreadable"]),
        ({"cards/a.png": POINTER}, ["cards/a.png unreadable"]),
        ({"CLAUDE.md": "@a.md", "a.md": POINTER}, ["CLAUDE.md unreadable"]),
    ],
)
def test_links_and_pointers(workspace, files, expected, in_git):
    workspace.write(BUDGET | files)
    if in_git:
        workspace.commit()
    assert verdict(workspace) == expected


@pytest.fixture
def add_submodule(workspace, tmp_path):
    def add(name, files):
        (tmp_path / "other").mkdir()
        other = Workspace(tmp_path / "other").write(files).commit()
        allowed = "-c", "protocol.file.allow=always"
        workspace.commit().git(*allowed, "submodule", "add", other.folder, name)
        return workspace.commit()

    return add


@pytest.mark.parametrize(
    ("budget", "name", "emptied"),
    [
        (BUDGET, "prompts", ["prompts unreadable"]),
        *(
            (bundle_of(line), "p/sub", ["p/sub unreadable", "promptsize.toml unused-pattern"])
            for line in ("p/**/*.md", "**/a.md", "p/*/a.md", "p/", "/p/sub/a.md")
        ),
    ],
)
def test_a_submodules_prompts_are_judged_or_missed_aloud(
    workspace, add_submodule, budget, name, emptied
):
    workspace.write(budget)
    add_submodule(name, {"a.md": LONG})
    assert (
        verdict(workspace) == verdict(workspace, "--changed", name) == [f"{name}/a.md over-budget"]
    )
    assert [each["status"] for each in workspace.json("compare")["prompts"]] == ["unchanged"]
    workspace.run("baseline")
    assert verdict(workspace) == []
    workspace.git("submodule", "deinit", name)
    assert verdict(workspace) == emptied


def test_the_ceilings_of_an_empty_submodule_are_kept(workspace, add_submodule):
    workspace.write(BUDGET)
    add_submodule("library", {"SOUL.md": LONG}).run("baseline")
    workspace.git("submodule", "deinit", "library")
    assert workspace.run("baseline").status == 1
    assert "library/SOUL.md" in workspace.read("promptsize-baseline.toml")


@pytest.mark.parametrize("flags", [[], ["--all"]])
def test_a_real_commit_hook_sees_into_a_submodule(workspace, add_submodule, flags):
    workspace.write(BUDGET)
    add_submodule("library", {"a.txt": "a"})
    workspace.write({".git/hooks/pre-commit": f"#!/bin/sh\n'{BIN}/promptsize' check --changed"})
    Path(".git/hooks/pre-commit").chmod(0o755)
    workspace.stage({"notes.txt": "a"})
    workspace.git("commit", "--message=Change", *flags)

    Workspace(workspace.folder / "library").write({"SOUL.md": LONG}).commit()
    workspace.stage({})
    with pytest.raises(subprocess.CalledProcessError) as failure:
        workspace.git("commit", "--message=Change", *flags)
    assert b"library/SOUL.md:1:25: over-budget" in failure.value.stderr


def test_compare_tells_of_prompts_that_leave_with_a_submodule(workspace, add_submodule):
    add_submodule("library", {"SOUL.md": LONG, "a.txt": "a"})
    Workspace(workspace.folder / "library").write({"SOUL.md": None}).commit()
    assert [each["status"] for each in workspace.json("compare")["prompts"]] == ["deleted"]
    workspace.git("rm", "--force", "library")
    assert [each["path"] for each in workspace.json("compare")["findings"]] == ["library"]


def test_a_submodule_is_its_own_project_to_whoever_works_in_it(workspace, add_submodule):
    workspace.write(BUDGET)
    add_submodule("library", {"SOUL.md": LONG})
    os.chdir("library")
    assert verdict(workspace) == []
    os.chdir("..")
    workspace.git("submodule", "deinit", "library")
    assert verdict(workspace) == []


def test_a_sparse_checkout_gives_what_a_whole_one_does(workspace):
    files = {"a/SOUL.md": words(3), "b/SOUL.md": words(3), "b/c/GEMINI.md": Path("../SOUL.md")}
    workspace.write(files | bundle_of("SOUL.md") | {"CLAUDE.md": "@b/c/GEMINI.md"})
    workspace.run("baseline", "--all")
    workspace.commit()
    commands = [("check", "--no-baseline"), ("count", "CLAUDE.md"), ("compare",), ("baseline",)]
    whole = [workspace.json(*command) for command in commands]
    workspace.git("sparse-checkout", "set", "a")
    assert not Path("b").exists()
    assert [workspace.json(*command) for command in commands] == whole


@pytest.mark.parametrize("off", ["false", "no"])
def test_a_checkout_without_symlinks_gives_what_one_with_them_does(workspace, tmp_path, off):
    links = {"CLAUDE.md": Path("AGENTS.md"), "SOUL.md": Path("d/a.md"), "d": Path("x")}
    files = {"AGENTS.md": LONG, "x/a.md": LONG, "y/a.md": "a", "prompts": Path("y")}
    whole = workspace.write(links | files | BUDGET).commit().json("check")
    workspace.git("clone", "--config", f"core.symlinks={off}", ".", tmp_path / "clone")
    os.chdir(tmp_path / "clone")
    assert Path("CLAUDE.md").read_text() == "AGENTS.md"
    assert workspace.json("check") == whole


@needs.posix
@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(("exclude", "status"), [([], 1), (["p/"], 0)])
def test_a_folder_that_cant_be_listed_is_reported(workspace, in_git, exclude, status):
    workspace.write({"p/SOUL.md": "a", "promptsize.toml": f"exclude = {exclude}"})
    if in_git:
        workspace.commit()
    powers = "-dac_override,-dac_read_search"
    as_anyone = ["setpriv", f"--bounding-set={powers}"] if os.geteuid() == 0 else []
    Path("p").chmod(0)
    done = subprocess.run([*as_anyone, BIN / "promptsize", "check"], capture_output=True, text=True)
    Path("p").chmod(0o700)
    assert (done.returncode, "folder can't be listed" in done.stdout) == (status, bool(status))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-16-le", "utf-8"])
@pytest.mark.parametrize(
    ("key", "expected"), [("first_mes", ["cards/a.json unreadable"]), ("a", [])]
)
def test_a_card_that_is_too_large_or_not_utf_8_is_reported(workspace, encoding, key, expected):
    text = "a" * (17 << 20) if encoding == "utf-8" else "é"
    workspace.write({"cards/a.json": f'{{"name": "A", "{key}": "{text}"}}'.encode(encoding)})
    assert verdict(workspace) == expected


def test_fix_leaves_what_isnt_checked_out(workspace):
    untidy = "Never. \n\n \n \n \nEver.\n"
    workspace.write({"a/SOUL.md": untidy, "b/SOUL.md": untidy}).commit()
    workspace.git("sparse-checkout", "set", "a")
    assert [each["path"] for each in workspace.json("fix")["changes"]] == ["a/SOUL.md"]
    assert not Path("b").exists()
