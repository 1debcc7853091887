"""Skills and agents that hosts refuse. tests/hosts/ holds the hosts that we run to recordings."""

from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from promptsize.formats.agents.flaws import PLAIN_YAML

SHARED, CLAUDE = ".agents/skills/a/SKILL.md", ".claude/skills/a/SKILL.md"
AGENT = ".claude/agents/a.md"
CODEX, GEMINI, ROO = {".codex/config.toml": ""}, {".gemini/settings.json": ""}, {".roorules": "A"}


def skill(*lines):
    return "\n".join(["---", *lines, "---", "Body"])


GOOD = skill("name: a", "description: Tidies.")
BOM = f"\ufeff{GOOD}"
COLON = skill("name: a", "description: Use when: asked")


def refusals(workspace):
    found = [each for each in workspace.json("check")["findings"] if each["rule"] == "not-loaded"]
    return ["{line}:{column} {severity} {message}".format(**each) for each in found]


CASES = {
    "a good skill": ({SHARED: GOOD, **CODEX, **GEMINI, **ROO}, []),
    "CRLF": ({SHARED: GOOD.replace("\n", "\r\n"), **CODEX, **GEMINI, **ROO}, []),
    "a BOM": ({SHARED: BOM, **CODEX, **GEMINI}, ["1:1 error Codex skips this skill: it starts"]),
    "perhaps not in use": ({SHARED: BOM}, ["1:1 warning Codex skips"]),
    "a host that doesn't look there": ({CLAUDE: BOM, **CODEX}, []),
    "a link from where it does": (
        {CLAUDE: BOM, ".agents/skills": Path("../.claude/skills"), **CODEX},
        ["1:1 error Codex skips"],
    ),
    "one reason for two hosts": (
        {SHARED: skill("name: a"), **CODEX, **GEMINI},
        ["1:1 error Codex and Gemini CLI skip this skill: it has no description."],
    ),
    "a reason each": (
        {SHARED: skill("description:"), **CODEX, **GEMINI},
        ["1:1 error Gemini CLI skips this skill: it has no name.", "2:1 error Codex skips"],
    ),
    "a collection": ({"skills/a/SKILL.md": BOM, **CODEX}, []),
    "a collection for a named host": (
        {"skills/a/SKILL.md": BOM, "promptsize.toml": '[budget]\nhosts = ["codex"]'},
        ["1:1 error Codex skips"],
    ),
    "a mistake behind one that is forgiven": (
        {SHARED: skill("name: a", "description: A: b", "c: 'd' e"), **CODEX},
        ["4:1 error Codex skips this skill: its front matter isn't valid YAML"],
    ),
    "a colon, second-hand": ({CLAUDE: COLON}, ["3:1 warning Claude Code may not see"]),
    "a colon in a plugin": (
        {"p/skills/a/SKILL.md": COLON, "p/.claude-plugin/plugin.json": {}},
        ["3:1 warning Claude Code may not see"],
    ),
    "claude's own example": ({CLAUDE: skill("argument-hint: [file] [format]")}, []),
    "claude needs no front matter": ({CLAUDE: "Tidy up."}, []),
    "a subagent with no description": (
        {AGENT: skill("name: a")},
        ["1:1 error Claude Code skips this subagent"],
    ),
    "a plugin's agent, of which the manual says no such thing": (
        {"agents/a.md": skill("name: a"), ".claude-plugin/plugin.json": {}}
        | {"promptsize.toml": '[budget]\nhosts = ["claude-code"]'},
        [],
    ),
    "a note among the subagents": ({AGENT: "# About these agents"}, []),
    "roo wants the folder's name": (
        {SHARED: skill("name: b", "description: B"), **ROO},
        ["2:7 error Roo Code skips this skill: its name isn't that of its folder."],
    ),
    "roo's longest description": (
        {SHARED: skill("name: a", f"description: {'x' * 1_024}"), **ROO},
        [],
    ),
    "past roo's longest": (
        {SHARED: skill("name: a", f"description: {'x' * 1_025}"), **ROO},
        ["3:1 error Roo Code skips"],
    ),
    "a skill in a group": (
        {".claude/skills/group/a/SKILL.md": GOOD},
        ["1:1 warning Claude Code finds no skill here"],
    ),
    "a group that a link opens": (
        {".claude/skills/group/a/SKILL.md": GOOD, ".claude/skills/a": Path("group/a")},
        [],
    ),
    "a skill's own sample": ({CLAUDE: GOOD, ".claude/skills/a/samples/b/SKILL.md": GOOD}, []),
    "a file that gemini's settings name": (
        {
            "a/NOTES.md": "Ask @alice",
            ".gemini/settings.json": {"context": {"fileName": "NOTES.md"}},
        },
        ["1:5 error @alice: Gemini CLI takes this for an import"],
    ),
    "a file that gemini doesn't read": ({"AGENTS.md": "Ask @alice", **GEMINI}, []),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_findings(workspace, files, expected):
    found = refusals(workspace.write(files).commit())
    assert len(found) == len(expected), found
    assert [each[: len(start)] for each, start in zip(found, expected, strict=True)] == expected


def test_a_codex_role_may_hold_only_settings(workspace):
    config = '[agents.fast]\ndescription = "Quick"\nconfig_file = "agents/fast.toml"'
    workspace.write({".codex/config.toml": config, ".codex/agents/fast.toml": 'model = "gpt-5"'})
    assert workspace.findings() == []


def test_the_hook_judges_a_file_when_a_setting_first_names_it(workspace):
    workspace.write({"AGENTS.md": "Ask @alice", "NOTES.md": "Ask @bob"}).commit()
    settings = {"context": {"fileName": ["AGENTS.md", "NOTES.md"]}}
    names = workspace.stage({".gemini/settings.json": settings})
    expected = ["AGENTS.md:1:5 not-loaded", "NOTES.md:1:5 not-loaded"]
    assert workspace.findings("--changed", *names) == expected


LINES = st.sampled_from(["a:", "a: ", "  b: ", "  - ", "  ", ""])
VALUES = st.text("aé1 :#'\"[]-,&\t\\", max_size=5)


@given(st.lists(st.tuples(LINES, VALUES).map("".join), max_size=4))
def test_front_matter_that_is_spared_parsing_is_valid_yaml(lines):
    text = "".join(f"{line}\n" for line in lines)
    if PLAIN_YAML.fullmatch(text):
        yaml.compose(text)
