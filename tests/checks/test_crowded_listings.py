"""The room that all of a host's skills share."""

import pytest

from promptsize.project.project import Project
from promptsize.project.startup import startup

OPENCLAW = {"promptsize.toml": '[budget]\nhosts = ["openclaw"]'}


def skills(count, length, folder=".claude/skills"):
    """For Claude Code, each entry is a name of 4 characters, a space and the description."""
    text = f"---\ndescription: {'x' * length}\n---\n"
    return {f"{folder}/s{n:03}/SKILL.md": text for n in range(count)}


def settings(**values):
    return {".claude/settings.json": values}


def messages(workspace):
    return [f"{each['path']} {each['message']}" for each in workspace.json("check")["findings"]]


CASES = {
    "exactly full": (skills(8, 995), None),
    # With no descriptions they take 40, which leaves room for 7 of 996.
    "over": (
        skills(10, 995),
        ".claude/skills/s008/SKILL.md Listing 10 skills takes 10,000 characters, 2,000 over the "
        "8,000 that Claude Code has room for with a 200K window. It drops about 3 descriptions",
    ),
    "commands draw on it": (
        skills(8, 995) | {".claude/commands/a.md": "Go"},
        ".claude/commands/a.md Listing 9 skills takes 8,004 characters",
    ),
    "a larger share": (skills(16, 995) | settings(skillListingBudgetFraction=0.02), None),
    "past a larger share": (
        skills(17, 995) | settings(skillListingBudgetFraction=0.02),
        ".claude/skills/s016/SKILL.md Listing 17 skills takes 17,000 characters, 1,000 over",
    ),
    "a fixed size": (
        skills(9, 995) | settings(env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": "9000"}),
        None,
    ),
    "a mistyped share": (skills(8, 995) | settings(skillListingBudgetFraction=[0]), None),
    "one turned off": (skills(9, 995) | settings(skillOverrides={"s000": "off"}), None),
    "one that git ignores": (skills(9, 995) | {".gitignore": "s000/"}, None),
    "another host's folder": (skills(9, 995, ".agents/skills") | settings(), None),
    "codex sends no descriptions": (skills(99, 995, ".codex/skills"), None),
    # Its own take 50, and each of these is 33 bytes, which it takes for 9 tokens.
    "codex leaves skills out": (
        skills(9, 9, ".codex/skills") | {".codex/config.toml": "skills.max_context_tokens = 104"},
        ".codex/skills/s006/SKILL.md Listing 9 skills takes 81 estimated tokens, 27 over the 54 "
        'that Codex has room for. It leaves out 3 skills, from "s006" on.',
    ),
    "openclaw's count": (
        {f"skills/{n:02x}/SKILL.md": "---\ndescription: x\n---\n" for n in range(151)} | OPENCLAW,
        "skills/96/SKILL.md 151 skills, 1 over the 150 that OpenClaw has room for.",
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_findings(workspace, files, expected):
    found = messages(workspace.write(files).commit())
    assert [each[: len(expected or "")] for each in found] == ([expected] if expected else [])


def test_the_total_leaves_out_the_descriptions_that_are_dropped(workspace):
    workspace.write(skills(10, 995))
    loaded = startup(Project.open(), workspace.folder, "claude-code").loaded
    assert [each.note for each in loaded] == ["description only"] * 7 + ["name only"] * 3
    assert [bool(each.cut_tokens) for each in loaded] == [False] * 7 + [True] * 3


def test_openclaw_shortens_every_description_to_its_compact_length(workspace):
    workspace.write(skills(20, 900, "skills") | OPENCLAW)
    loaded = startup(Project.open(), workspace.folder, "openclaw").loaded
    assert {each.text.count("x") for each in loaded} == {220}


@pytest.mark.parametrize(
    "change",
    [
        {".claude/skills/a/SKILL.md": "One more"},
        settings(skillListingBudgetFraction=0.009),
        settings(env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": 7_999}),
    ],
)
def test_the_hook_reports_the_commit_that_crowds_the_listing(workspace, change):
    names = workspace.write(skills(8, 995)).commit().stage(change)
    expected = [".claude/skills/s007/SKILL.md:2:14 host-limit"]
    assert workspace.findings("--changed", *names) == workspace.findings() == expected


@pytest.mark.parametrize(
    "setting", ["skills.max_context_tokens = 104", "features.omit_skill_descriptions = false"]
)
def test_the_hook_reports_a_setting_that_no_one_skill_depends_on(workspace, setting):
    workspace.write(skills(30, 995, ".codex/skills")).commit()
    names = workspace.stage({".codex/config.toml": setting})
    assert workspace.findings("--changed", *names) == workspace.findings() != []


def test_a_baseline_holds_a_crowded_listing_until_it_grows(workspace):
    workspace.write(skills(9, 995)).commit().run("baseline")
    assert workspace.findings() == []
    assert workspace.write(skills(10, 995)).findings() == [".claude/skills/s008/SKILL.md:2:14 grew"]
