"""Inputs of our own, against what SillyTavern 1.19.0 itself made of them."""

import json
import shutil
from pathlib import Path

import pytest
import tomlkit

from tests.workspace import REPOSITORY

CASES = sorted(path.parent for path in Path(__file__).parent.glob("recorded/*/expected.json"))
# These hold SillyTavern's own templates and settings, which aren't ours to ship.
OUTSIDE = REPOSITORY.parent / "shared" / "sillytavern-setups"
STOCK_CASES = sorted(path.parent for path in OUTSIDE.glob("*/instruct.json"))
needs_stock_files = pytest.mark.skipif(
    not OUTSIDE.is_dir(), reason="the recordings with SillyTavern's own files aren't here"
)
FLAGS = {
    "lorebook.json": "--lorebook",
    "group.json": "--group",
    "user.json": "--settings",
    **{f"{name}.json": "--preset" for name in ("preset", "instruct", "context", "sysprompt")},
}


def load(path):
    return json.loads(path.read_text("utf-8"))


def assert_matches(run, expected):
    actual = json.loads(run.out)
    del expected["sillytavern_version"]
    assert {key: actual[key] for key in expected} == expected
    assert run.status == (1 if expected["error"] else 0)


def replay(workspace, case):
    workspace.write({path.name: path.read_bytes() for path in case.iterdir()})
    table, expected = load(case / "settings.json"), load(case / "expected.json")
    table.pop("templates", None)
    flags = ["--continue"] if table.pop("continue", False) else []
    if "user_settings" in table:
        workspace.write({"user.json": table.pop("user_settings")})
    card = next(case.glob("card.*"))
    if speaker := table.pop("speaker", None):
        card = next(path for path in case.glob("card*") if load(path)["data"]["name"] == speaker)
        if card.name != "card.json":
            del expected["editor"]
    table |= table.pop("world_info")
    workspace.write({"promptsize.toml": tomlkit.dumps({"budget": {"sillytavern": table}})})
    given = (name for name in FLAGS if (workspace.folder / name).exists())
    flags += (word for name in given for word in (FLAGS[name], name))

    run = workspace.run("simulate", card.name, "--chat", "chat.jsonl", *flags, "--format", "json")

    assert_matches(run, expected)


def test_every_recording_is_found():
    assert len(CASES) == 42


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_simulation_matches_the_recording(workspace, case):
    replay(workspace, case)


@needs_stock_files
def test_every_recording_with_stock_templates_is_found():
    assert len(STOCK_CASES) == 8


@pytest.mark.parametrize("case", STOCK_CASES, ids=lambda case: case.name)
def test_simulation_matches_the_recording_with_stock_templates(workspace, case):
    replay(workspace, case)


@needs_stock_files
def test_a_data_folder_needs_no_flag_but_the_chat(workspace):
    shutil.copytree(OUTSIDE / "data-folder", "user", copy_function=shutil.copyfile)
    card, chat = "user/characters/Brannoch.png", "user/chats/Brannoch/case.jsonl"
    run = workspace.run("simulate", card, "--chat", chat, "--format", "json")
    assert_matches(run, load(OUTSIDE / "instruct-chatml-fits" / "expected.json"))
    assert json.loads(run.out)["warnings"] == []
