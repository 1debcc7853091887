"""With no budget, `fix --move` works to the limit at which a host cuts."""

from pathlib import Path

import pytest

from tests.fixes.moving.cases import lines_of, markdown
from tests.workspace import words

CODEX_BYTES = 32_768
IN_USE = {".codex/config.toml": ""}


def sections(count, title="Topic"):
    """A file of a little over 2,000 bytes for each section."""
    return "\n".join(f"## {title} {'I' * (n + 1)}\n{words(400)}\n" for n in range(count))


def size(workspace, *names):
    return sum(len(workspace.read(name).encode()) for name in names)


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": sections(20)},
        {"AGENTS.md": sections(20).replace("\n", "\r\n"), **IN_USE},
        {"AGENTS.md": sections(20), "CLAUDE.md": Path("AGENTS.md")},
        {"AGENTS.md": sections(10), "a/AGENTS.md": sections(10, "Part")},
        {"AGENTS.md": sections(20), "a/AGENTS.md": words(400)},
        {"AGENTS.md": sections(20), "a/AGENTS.md": sections(20, "Part")},
    ],
)
def test_it_moves_just_enough_that_nothing_is_cut(workspace, files):
    before = markdown(workspace.write(files).commit())
    assert workspace.run("fix", "--move").status == 0
    chain = [name for name in files if name.endswith("AGENTS.md")]
    assert CODEX_BYTES - 2500 < size(workspace, *chain) <= CODEX_BYTES
    assert not any("host-limit" in each for each in workspace.findings())
    assert lines_of(before) <= lines_of(markdown(workspace))
    assert workspace.json("fix", "--move")["changes"] == []


def test_a_new_file_for_one_folder_is_not_cut_either(workspace):
    own = f"## `app/`\n{words(1200)}\n"
    workspace.write({"AGENTS.md": f"{sections(20)}\n{own}", "app/a.c": "", **IN_USE}).commit()
    assert workspace.run("fix", "--move").status == 0
    assert workspace.findings() == []


@pytest.mark.parametrize(
    ("more", "flags", "moves"),
    [
        ({}, ["--max-input-tokens", 9000], False),
        (IN_USE, ["--max-input-tokens", 9000], True),
        ({**IN_USE, "promptsize.toml": '[rules]\nhost-limit = "off"'}, [], False),
    ],
)
def test_a_budget_beats_only_a_limit_that_may_not_hold(workspace, more, flags, moves):
    workspace.write({"AGENTS.md": sections(20), **more})
    assert bool(workspace.json("fix", "--move", *flags)["changes"]) == moves


def test_advice_moves_nothing(workspace):
    text = "## A\n" + "word word\n" * 150 + "\n## B\n" + "word\n" * 150
    assert workspace.write({"CLAUDE.md": text}).findings() == ["CLAUDE.md:201:1 host-limit"]
    assert workspace.json("fix", "--move")["changes"] == []


def test_a_file_that_cannot_fit_is_left_with_a_reason(workspace):
    text = f"{words(7000)}\n\n{sections(1)}"
    status, out, err = workspace.write({"AGENTS.md": text}).run("fix", "--move")
    assert (status, workspace.read("AGENTS.md")) == (1, text)
    assert "/ 32,768 bytes for Codex" in out + err
