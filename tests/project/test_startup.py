from pathlib import Path

import pytest

from tests.hosts.cases import CODEX_LABELS
from tests.tokenizers.reference import reference
from tests.workspace import words

SKILL = f"---\ndescription: {words(3)}\n---\n{words(90)}"
LISTED = 4
"""The tokens of that skill's entry: its folder's name, and its description."""
NAMED_SKILL = "---\nname: s\ndescription: word\n---\n"


def loaded(workspace, folder="."):
    hosts = workspace.json("explain", folder, "--tokenizer", "o200k_base")["startup"]
    for host in hosts:
        assert host["tokens"] == sum(f["tokens"] for f in host["files"]) + host["label_tokens"]
    return {host["host"]: {f["path"]: f["tokens"] for f in host["files"]} for host in hosts}


def rule(front_matter):
    return f"---\n{front_matter}\n---\n{words(5)}"


def named(host):
    return {"promptsize.toml": f'[budget]\nhosts = ["{host}"]'}


def each_a_word(*names):
    return dict.fromkeys(names, "word")


def ones(*names):
    return dict.fromkeys(names, 1)


PLUGIN = ".claude-plugin/plugin.json"
# A host, the project's files, and what it loads at the top. A fourth item is another folder.
CASES = {
    "claude": (
        "claude-code",
        {"CLAUDE.md": "@a.md", "a.md": words(7), "b/CLAUDE.md": "B", "AGENTS.md": "A",
         ".claude/CLAUDE.md": Path("../a.md"),
         ".claude/rules/all.md": words(6), ".claude/rules/some.md": rule("paths:\n  - src/**"),
         ".claude/skills": Path("../skills"), "skills/s/SKILL.md": SKILL},
        {"CLAUDE.md": 3, "a.md": 7, ".claude/rules/all.md": 6, ".claude/skills/s/SKILL.md": LISTED},
    ),
    "claude falls back": (
        "claude-code", {"AGENTS.md": words(4), ".claude/settings.json": ""}, {"AGENTS.md": 4},
    ),
    "claude's exclusions": (
        "claude-code",
        {".claude/settings.json": {"claudeMdExcludes": ["**/rules/rust/**", "CLAUDE.md", 7]},
         ".claude/settings.local.json": {"claudeMdExcludes": ["**/*.{local,old}.md"]},
         **each_a_word("CLAUDE.md", "CLAUDE.local.md", ".claude/rules/rust.md",
                       ".claude/rules/rust/deep.md")},
        ones("CLAUDE.md", ".claude/rules/rust.md"),
    ),
    "claude's settings aren't inherited": (
        "claude-code",
        {".claude/settings.json": {"claudeMdExcludes": ["**"]}, **each_a_word("CLAUDE.md", "a/b")},
        ones("CLAUDE.md"),
        "a",
    ),
    "claude's overrides": (
        "claude-code",
        {".claude/settings.json": {"skillOverrides": {
            "a": "off", "b": "name-only", "c": "user-invocable-only", "d": "off"}},
         ".claude/settings.local.json": {"skillOverrides": {"d": "on"}},
         **{f".claude/skills/{name}/SKILL.md": SKILL for name in "abcd"}},
        {".claude/skills/b/SKILL.md": 1, ".claude/skills/d/SKILL.md": LISTED},
    ),
    "claude's listing": (
        "claude-code",
        {".claude/skills/a/SKILL.md": rule("description: word\nwhen_to_use: word word"),
         ".claude/skills/b/SKILL.md": rule("description: word\ndisable-model-invocation: true"),
         ".claude/skills/group/c/SKILL.md": SKILL,
         ".claude/commands/a.md": SKILL, ".claude/commands/d.md": f"\n{words(6)}\n\nMore",
         ".claude/agents/e.md": rule("name: e\ndescription: word"),
         ".claude/agents/f.md": rule("name: f"), ".claude/agents/README.md": "About"},
        {".claude/skills/a/SKILL.md": 4, ".claude/commands/d.md": 7, ".claude/agents/e.md": 2},
    ),
    "claude's output style": (
        "claude-code",
        {".claude/settings.json": {"outputStyle": "Terse"},
         ".claude/output-styles/a.md": rule("name: Terse"), ".claude/output-styles/b.md": "B"},
        {".claude/output-styles/a.md": 5},
    ),
    "a plugin": (
        "claude-plugin",
        {f"p/{PLUGIN}": {"name": "p"}, "p/skills/s/SKILL.md": SKILL, "p/commands/c.md": SKILL,
         "p/agents/a.md": SKILL, "p/CLAUDE.md": "A", "p/output-styles/no.md": "A",
         "p/output-styles/yes.md": rule("force-for-plugin: true")},
        {"p/output-styles/yes.md": 5,
         **dict.fromkeys(["p/skills/s/SKILL.md", "p/commands/c.md", "p/agents/a.md"], LISTED)},
        "p",
    ),
    "a plugin's own paths": (
        "claude-plugin",
        {PLUGIN: {"commands": ["./one/a.md", "./two/"], "skills": "./more"},
         **dict.fromkeys(["commands/c.md", "one/a.md", "one/x.md", "two/b.md", "more/m/SKILL.md",
                          "skills/s/SKILL.md"], SKILL)},
        dict.fromkeys(["skills/s/SKILL.md", "more/m/SKILL.md", "one/a.md", "two/b.md"], LISTED),
    ),
    "copilot": (
        "copilot",
        {".github/copilot-instructions.md": rule("a: b"), "a/AGENTS.md": "A", "AGENTS.md": "word",
         "CLAUDE.md": "@a.md", "a.md": words(9), ".claude/rules/a.md": words(2),
         ".github/instructions/a.instructions.md": rule("applyTo: '*'"),
         ".github/instructions/b.instructions.md": rule("applyTo: ['*.py', '**']"),
         ".github/instructions/c.instructions.md": rule("applyTo: '**/*.py'")},
        {".github/copilot-instructions.md": 5, "AGENTS.md": 1, "CLAUDE.md": 3,
         ".claude/rules/a.md": 2, ".github/instructions/a.instructions.md": 5,
         ".github/instructions/b.instructions.md": 5,
         ".github/instructions/c.instructions.md":
             len(reference().encode(".github/instructions/c.instructions.md **/*.py"))},
        "a",
    ),
    "cursor": (
        "cursor",
        {".cursor/rules/a.mdc": rule("globs: **/*\nalwaysApply: true"),
         ".cursor/rules/b.mdc": rule("description: word\nglobs: *.go"),
         ".cursor/rules/c.mdc": rule("description: word\nalwaysApply: false"),
         ".cursor/rules/d.mdc": rule("alwaysApply: false"),
         ".agents/skills/s/SKILL.md": SKILL, ".claude/skills": Path("../.agents/skills")},
        {".cursor/rules/a.mdc": 5, ".cursor/rules/c.mdc": 1, ".agents/skills/s/SKILL.md": LISTED},
    ),
    "front matter that is indented, or has its keys in quotes": (
        "cursor",
        {".cursor/rules/a.mdc": rule("  alwaysApply: true"),
         ".cursor/rules/b.mdc": rule('"description": word\n"globs": [a]')},
        {".cursor/rules/a.mdc": 5},
    ),
    "windsurf": (
        "windsurf",
        {".devin/rules/a.md": rule("trigger: always_on"), ".devin/rules/b.md": rule("a: b"),
         ".agents/skills/s/SKILL.md": SKILL},
        {".devin/rules/a.md": 5, ".agents/skills/s/SKILL.md": LISTED},
    ),
    "openclaw": (
        "openclaw",
        each_a_word("SOUL.md", "USER.md", "TOOLS.md", "HEARTBEAT.md") | named("openclaw"),
        ones("SOUL.md", "USER.md"),
    ),
    "cline": (
        "cline",
        {".clinerules/scoped.md": rule("paths: [a]"), ".clinerules/off.md": rule("paths: []"),
         **each_a_word(".clinerules/a.md", ".clinerules/b/c.txt", ".clinerules/workflows/d.md",
                       ".cursorrules", "AGENTS.md")},
        ones(".clinerules/a.md", ".clinerules/b/c.txt", ".cursorrules", "AGENTS.md"),
    ),
    "roo": (
        "roo",
        each_a_word(".roo/rules/a.json", ".roo/rules/b/c.md", ".roo/rules/d.bak", ".roorules",
                    ".roo/rules/f.part", ".roo/rules-code/e.md", "AGENTS.md", "AGENT.md"),
        ones("AGENTS.md", ".roo/rules/a.json", ".roo/rules/b/c.md"),
    ),
    "roo falls back": (
        "roo", each_a_word(".roorules", ".clinerules", "AGENT.md"), ones("AGENT.md", ".roorules"),
    ),
    "kilo": (
        "kilo",
        {"kilo.jsonc": {"instructions": ["d.md"]},
         **each_a_word("CLAUDE.md", "d.md", ".kilocode/rules/a.md", ".kilo/rules/b/c.md",
                       ".kilo/rules-code/e.md")},
        ones("CLAUDE.md", "d.md", ".kilocode/rules/a.md", ".kilo/rules-code/e.md"),
    ),
    "kiro": (
        "kiro",
        {".kiro/steering/a.md": "#[[file:api/b.yaml]]", "api/b.yaml": words(7),
         ".kiro/steering/c.md": rule("inclusion: manual"),
         ".kiro/steering/d.md": rule("inclusion: auto\ndescription: word"),
         ".kiro/steering/e.md": rule("inclusion: always")},
        {".kiro/steering/a.md": len(reference().encode("#[[file:api/b.yaml]]")), "api/b.yaml": 7,
         ".kiro/steering/e.md": 5, ".kiro/steering/d.md": 2},
    ),
    "junie": (
        "junie",
        each_a_word("AGENTS.md", ".junie/rules/a.md", ".junie/guidelines.md"),
        ones("AGENTS.md", ".junie/rules/a.md"),
    ),
    "junie's own": (
        "junie", each_a_word("AGENTS.md", ".junie/AGENTS.md"), ones(".junie/AGENTS.md"),
    ),
    "junie's oldest": ("junie", each_a_word(".junie/guidelines.md"), ones(".junie/guidelines.md")),
    "amp": (
        "amp",
        {"AGENTS.md": "@docs/*.md", "docs/b.md": rule("globs: ['*.ts']"), **named("amp"),
         **each_a_word("docs/a.md", "docs/c.txt", "CLAUDE.md", "a/CLAUDE.md")},
        {"AGENTS.md": len(reference().encode("@docs/*.md")), "docs/a.md": 1, "a/CLAUDE.md": 1},
        "a",
    ),
    "qwen": (
        "qwen-code",
        {"QWEN.md": "Ask @alice", ".qwen/rules/b.md": rule("paths: a"),
         **each_a_word("AGENTS.md", ".qwen/rules/a.md")},
        {"QWEN.md": len(reference().encode("Ask @alice")), **ones("AGENTS.md", ".qwen/rules/a.md")},
    ),
    "qwen's names": (
        "qwen-code",
        {".qwen/settings.json": {"context": {"fileName": "A.md"}},
         **each_a_word("A.md", "QWEN.md")},
        ones("A.md"),
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_what_loads(workspace, case):
    host, files, expected, *folder = case
    assert loaded(workspace.write(files).commit(), *folder)[host] == expected


@pytest.mark.parametrize(
    ("files", "hosts"),
    [
        ({"system.md": "A"}, []),
        ({"AGENTS.md": "A"}, ["codex"]),
        # This file is for Gemini's reviews on GitHub, which are another program's.
        ({".gemini/config.yaml": "", ".agents/skills/s/SKILL.md": NAMED_SKILL}, ["codex"]),
        ({"AGENTS.md": "A", ".kiro/a": "", "opencode.json": {}}, ["codex", "kiro", "opencode"]),
        ({"CLAUDE.md": "A", "skills/s/SKILL.md": SKILL, "commands/a.md": "A"}, ["claude-code"]),
    ],
)
def test_only_hosts_in_use_are_reported(workspace, files, hosts):
    assert list(loaded(workspace.write(files).commit())) == hosts


@pytest.mark.parametrize(
    ("settings", "unknown"),
    [
        ("{", "opencode.json"),
        (b"\xff", "opencode.json"),
        ({"instructions": ["https://example.com/a.md"]}, "https://example.com"),
        # Any other part of an address may hold a secret.
        ({"instructions": ["https://me:key@example.com/key?key#key"]}, "https://example.com"),
        ({"instructions": ["https://me:k/e@y@example.com?key"]}, "an address"),
        ({"agent": {"build": {"prompt": "{file:a.md}"}}}, "agent.build.prompt"),
        ({"instructions": ["~/a.md"]}, "~/a.md"),
        ({"instructions": ["../*.md"]}, "../*.md"),
        ({"instructions": ["link.md"]}, "link.md"),
    ],
)
def test_what_settings_hide_from_us_makes_a_floor(workspace, settings, unknown):
    files = {"opencode.json": settings, "../secret.md": words(50), "link.md": Path("../secret.md")}
    workspace.write(files | {"CONTEXT.md": "word"}).commit()
    (host,) = workspace.json("explain", ".")["startup"]
    assert (host["floor"], host["unknowns"]) == (True, [unknown])
    assert [(each["path"], each["tokens"]) for each in host["files"]] == [("CONTEXT.md", 1)]


@pytest.mark.parametrize("link", [".claude/skills", ".claude/skills/s"])
def test_skills_behind_a_link_out_of_the_root_make_a_floor(workspace, link):
    workspace.write({"../away/s/SKILL.md": SKILL, link: workspace.folder.parent / "away"}).commit()
    (host,) = workspace.json("explain", ".")["startup"]
    assert (host["tokens"], host["unknowns"]) == (0, [link])


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff{\r\n"context": {"fileName": "A.md"}\r\n}\r\n',
        '{"a": "//", /* "b" */ "context": {"fileName": [null, 1, " A.md ", "",],}, // c\n}',
        '{"skills": null, "context": {"fileName": ["A.md", "A.md", "./A.md"]}}',
    ],
)
def test_settings_as_people_save_them(workspace, text):
    workspace.write({".gemini/settings.json": text, "A.md": "word"})
    assert loaded(workspace) == {"gemini-cli": {"A.md": 1}}


def test_text_that_is_cut_is_left_out_of_the_total(workspace):
    workspace.write({"AGENTS.md": words(30), ".codex/config.toml": "project_doc_max_bytes = 49"})
    out = workspace.run("explain", ".").out
    assert out.splitlines()[:3] == [
        f"Codex loads {10 + CODEX_LABELS} tokens at start-up · o200k_base",
        "  10  AGENTS.md  20 more are cut",
        f"  {CODEX_LABELS}  its labels for these files",
    ]
