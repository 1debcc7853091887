from pathlib import Path

import pytest

from tests.workspace import words

SKILL = f"---\ndescription: {words(3)}\n---\n{words(90)}"


def loaded(workspace, folder="."):
    hosts = workspace.json("explain", folder, "--tokenizer", "o200k_base")["startup"]
    for host in hosts:
        assert host["tokens"] == sum(each["tokens"] for each in host["files"])
    return {host["host"]: [(f["path"], f["tokens"]) for f in host["files"]] for host in hosts}


def rule(front_matter):
    return f"---\n{front_matter}\n---\n{words(5)}"


@pytest.mark.parametrize(
    ("files", "folder", "expected"),
    [
        ({"system.md": "A"}, ".", {}),
        (
            {"AGENTS.md": words(4), "a/AGENTS.md": "A", "a/AGENTS.override.md": words(2),
             "a/b/AGENTS.md": "B", ".agents/skills/s/SKILL.md": SKILL},
            "a",
            {"codex": [("AGENTS.md", 4), ("a/AGENTS.override.md", 2),
                       (".agents/skills/s/SKILL.md", 3)]},
        ),
        (
            {"CLAUDE.md": "@a.md", "a.md": words(7), "b/CLAUDE.md": "B",
             ".claude/CLAUDE.md": Path("../a.md"),
             ".claude/rules/all.md": words(6), ".claude/rules/some.md": rule("paths:\n  - src/**"),
             ".claude/skills": Path("../skills"), "skills/s/SKILL.md": SKILL},
            ".",
            {"claude-code": [("CLAUDE.md", 3), ("a.md", 7), (".claude/rules/all.md", 6),
                             (".claude/skills/s/SKILL.md", 3)]},
        ),
        (
            {"AGENTS.md": words(4), ".claude/settings.json": "{}"},
            ".",
            {"claude-code": [("AGENTS.md", 4)], "codex": [("AGENTS.md", 4)]},
        ),
        (
            {".cursor/rules/a.mdc": rule("globs: **/*\nalwaysApply: true"),
             ".cursor/rules/b.mdc": rule("description: word\nglobs: *.go"),
             ".cursor/rules/c.mdc": rule("description: word\nalwaysApply: false")},
            ".",
            {"cursor": [(".cursor/rules/a.mdc", 5), (".cursor/rules/c.mdc", 1)]},
        ),
        (
            {".github/copilot-instructions.md": words(2),
             ".github/instructions/a.instructions.md": rule('applyTo: "**"'),
             ".github/instructions/b.instructions.md": rule('applyTo: "**/*.py"')},
            ".",
            {"copilot": [(".github/copilot-instructions.md", 2),
                         (".github/instructions/a.instructions.md", 5)]},
        ),
        (
            {"SOUL.md": words(2), "USER.md": words(3),
             "promptsize.toml": '[budget]\nhosts = ["openclaw"]'},
            ".",
            {"openclaw": [("SOUL.md", 2), ("USER.md", 3)]},
        ),
        (
            {".devin/rules/a.md": rule("trigger: always_on"), ".agents/skills/s/SKILL.md": SKILL,
             ".claude/skills": Path("../.agents/skills"), ".cursorrules": words(2)},
            ".",
            {"claude-code": [(".claude/skills/s/SKILL.md", 3)],
             "codex": [(".agents/skills/s/SKILL.md", 3)],
             "cursor": [(".cursorrules", 2), (".agents/skills/s/SKILL.md", 3)],
             "windsurf": [(".devin/rules/a.md", 5), (".agents/skills/s/SKILL.md", 3)]},
        ),
        ({".claude/skills": Path("../../skills"), "../skills/s/SKILL.md": SKILL}, ".", {}),
    ],
)  # fmt: skip
def test_what_loads(workspace, files, folder, expected):
    assert loaded(workspace.write(files).commit(), folder) == expected


def test_text_that_is_cut_is_left_out_of_the_total(workspace):
    workspace.write({"AGENTS.md": words(30), ".codex/config.toml": "project_doc_max_bytes = 49"})
    out = workspace.run("explain", ".").out
    assert "Codex loads 10 tokens at start-up · o200k_base\n  10  AGENTS.md  20 more are cut" in out
