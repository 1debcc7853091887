"""Inputs of our own, against what SillyTavern 1.19.0 itself made of them."""

import json
from pathlib import Path

import pytest
import tomlkit

CASES = sorted(path.parent for path in Path(__file__).parent.glob("recorded/*/expected.json"))


def load(path):
    return json.loads(path.read_text("utf-8"))


def budget_file(settings):
    lore = settings.pop("world_info")
    return tomlkit.dumps({"budget": {"sillytavern": settings | lore}})


def test_every_recording_is_found():
    assert len(CASES) == 26


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_simulation_matches_the_recording(workspace, case):
    workspace.write({path.name: path.read_bytes() for path in case.iterdir()})
    workspace.write({"promptsize.toml": budget_file(load(case / "settings.json"))})
    given = (name for name in ("lorebook", "preset") if (case / f"{name}.json").exists())
    flags = [word for name in given for word in (f"--{name}", f"{name}.json")]
    card = next(case.glob("card.*")).name

    run = workspace.run("simulate", card, "--chat", "chat.jsonl", *flags, "--format", "json")

    actual, expected = json.loads(run.out), load(case / "expected.json")
    del expected["sillytavern_version"]
    assert {key: actual[key] for key in expected} == expected
    assert run.status == (1 if expected["error"] else 0)
