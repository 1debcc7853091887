from pathlib import Path

import pytest

from tests.workspace import words

OPENCLAW = {"promptsize.toml": '[budget]\nhosts = ["openclaw"]\n[[prompt]]\nfiles = ["*.md"]'}
CODEX = {".codex/config.toml": ""}


def renderer(size):
    """In lines of 100 bytes, so offset N is on line N // 100 + 1, at column N % 100 + 1."""
    return (("x" * 99 + "\n") * (size // 100 + 1))[:size]


def skill(**values):
    return "".join(["---\n", *(f"{key}: {value}\n" for key, value in values.items()), "---\n"])


def findings(workspace, *arguments):
    found = workspace.json("check", *arguments)["findings"]
    return ["{path}:{line}:{column} {rule} {severity}".format(**each) for each in found]


CASES = {
    "codex, at the limit": ({"AGENTS.md": renderer(32_768)}, []),
    "codex, perhaps not in use": (
        {"AGENTS.md": renderer(32_769)},
        ["AGENTS.md:328:69 host-limit warning"],
    ),
    "codex, by its folder": (
        {"AGENTS.md": renderer(32_769), **CODEX},
        ["AGENTS.md:328:69 host-limit error"],
    ),
    "codex, by name": (
        {"AGENTS.md": renderer(32_769), "promptsize.toml": '[budget]\nhosts = ["codex"]'},
        ["AGENTS.md:328:69 host-limit error"],
    ),
    "codex, in the middle of a character": (
        {"AGENTS.md": "語" * 11_000},
        [f"AGENTS.md:1:{32_768 // 3 + 1} host-limit warning"],
    ),
    # 32,768 bytes are 324 lines of 101, and 44 more.
    "codex, with CRLF": (
        {"AGENTS.md": renderer(32_768).replace("\n", "\r\n")},
        ["AGENTS.md:325:45 host-limit warning"],
    ),
    "codex, with a BOM": (
        {"AGENTS.md": "\ufeff" + renderer(32_768)},
        ["AGENTS.md:328:66 host-limit warning"],
    ),
    "codex, with a name from its settings": (
        {"a/TEAM.md": renderer(32_769), "b/TEAM.md": renderer(32_769), "b/AGENTS.md": "B"}
        | {".codex/config.toml": 'project_doc_fallback_filenames = ["TEAM.md"]'},
        ["a/TEAM.md:328:69 host-limit error"],
    ),
    "codex, with another host's file": (
        {"CLAUDE.md": f"<!-- {'x' * 32_768} -->"}
        | {".codex/config.toml": 'project_doc_fallback_filenames = ["CLAUDE.md"]'},
        ["CLAUDE.md:1:32769 host-limit error"],
    ),
    "codex, with its limit raised": (
        {"AGENTS.md": renderer(40_001), ".codex/config.toml": "project_doc_max_bytes = 40000"},
        ["AGENTS.md:401:1 host-limit error"],
    ),
    "codex, with a broken configuration": (
        {"AGENTS.md": renderer(32_769), ".codex/config.toml": "project_doc_max_bytes = "},
        ["AGENTS.md:328:69 host-limit error"],
    ),
    "a chain is reported where it is cut": (
        {"AGENTS.md": renderer(30_000), "a/b/AGENTS.md": renderer(3_000), "a/b/c/AGENTS.md": "C"},
        ["a/b/AGENTS.md:28:69 host-limit warning"],
    ),
    "a chain that is exactly full": (
        {"AGENTS.md": renderer(32_768), "a/AGENTS.md": "A", "a/b/AGENTS.md": "B"},
        ["a/AGENTS.md:1:1 host-limit warning"],
    ),
    "siblings don't add up": (
        {"a/AGENTS.md": renderer(20_000), "b/AGENTS.md": renderer(20_000)},
        [],
    ),
    "an override replaces its neighbour": (
        {"AGENTS.md": renderer(40_000), "AGENTS.override.md": "A", "a/AGENTS.md": renderer(30_000)},
        [],
    ),
    "an override is codex's own": (
        {"AGENTS.override.md": renderer(32_769)},
        ["AGENTS.override.md:328:69 host-limit error"],
    ),
    "protected text below the cut": (
        {"AGENTS.md": f"{renderer(33_000)}## Safety\nBe safe.\n", **CODEX},
        ["AGENTS.md:328:69 host-limit error", "AGENTS.md:331:1 never-trim-cut error"],
    ),
    "protected text above the cut": (
        {"AGENTS.md": f"## Safety\n{renderer(80)}\n## Other\n{renderer(33_000)}"},
        ["AGENTS.md:330:69 host-limit warning"],
    ),
    "protected text in a file that is never reached": (
        {"AGENTS.md": renderer(32_769), "a/AGENTS.md": "## Safety\nBe safe.\n"},
        ["AGENTS.md:328:69 host-limit warning", "a/AGENTS.md:1:1 never-trim-cut warning"],
    ),
    "advice is never an error": (
        {"CLAUDE.md": "<!-- free -->\n" + "A\n" * 201},
        ["CLAUDE.md:202:1 host-limit warning"],
    ),
    "a large import": (
        {"CLAUDE.md": "\n@a.md", "a.md": renderer(40_001)},
        ["CLAUDE.md:2:1 host-limit warning"],
    ),
    "a skill in a collection": (
        {"a/SKILL.md": skill(description="x" * 1_025)},
        ["a/SKILL.md:2:1038 host-limit warning"],
    ),
    "an installed skill": (
        {".claude/skills/a/SKILL.md": skill(name="x" * 65, compatibility="x" * 500)},
        [".claude/skills/a/SKILL.md:2:71 host-limit warning"],
    ),
    "a skill that its host loads whole": (
        {".gemini/skills/a/SKILL.md": skill(name="a", description="x" * 1_600)}
        | {".claude/settings.json": {}},
        [".gemini/skills/a/SKILL.md:3:1038 host-limit warning"],
    ),
    "a skill that a link brings to claude": (
        {".agents/skills/a/SKILL.md": skill(description="x" * 1_000, when_to_use="x" * 537)}
        | {".claude/skills/a": Path("../../.agents/skills/a")},
        [".agents/skills/a/SKILL.md:3:550 host-limit error"],
    ),
    "a skill's listing, with its limit raised": (
        {".claude/skills/a/SKILL.md": skill(description="x" * 1_000, when_to_use="x" * 2_001)}
        | {".claude/settings.json": {"skillListingMaxDescChars": 3_000}},
        [".claude/skills/a/SKILL.md:3:2014 host-limit error"],
    ),
    "a skill's listing": (
        {".claude/skills/a/SKILL.md": skill(description="x" * 1_000, when_to_use="x" * 537)},
        [".claude/skills/a/SKILL.md:3:550 host-limit error"],
    ),
    "a skill's body": (
        {"SKILL.md": skill(description=words(50)) + words(5_001)},
        ["SKILL.md:4:25000 host-limit warning"],
    ),
    "a copilot agent": (
        {"a.agent.md": skill(name="a") + renderer(30_001)},
        ["a.agent.md:304:1 host-limit error"],
    ),
    "a cursor rule": (
        {".cursor/rules/a.mdc": skill(globs="**/*") + "A\n" * 501},
        [".cursor/rules/a.mdc:504:1 host-limit warning"],
    ),
    "a second-hand figure": (
        {".windsurf/rules/a.md": renderer(12_001)},
        [".windsurf/rules/a.md:121:1 host-limit warning"],
    ),
    "openclaw, not named": ({"SOUL.md": renderer(30_000)}, []),
    "openclaw, at the limit": ({"SOUL.md": renderer(19_999) + "x\n\n", **OPENCLAW}, []),
    # Its marker takes 106 of the 20,000, and three quarters of the rest is 14,920.
    "openclaw keeps the head and the tail": (
        {"SOUL.md": f"{renderer(16_000)}# Role\n# B\n{renderer(9_000)}# Safety\nSafe.", **OPENCLAW},
        ["SOUL.md:150:21 host-limit error", "SOUL.md:161:1 never-trim-cut error"],
    ),
    "openclaw counts in UTF-16": (
        {"AGENTS.md": "x" * 19_999 + "😀", **OPENCLAW},
        ["AGENTS.md:1:9001 host-limit error"],
    ),
    "openclaw's retired files take nothing": (
        dict.fromkeys(["AGENTS.md", "SOUL.md", "IDENTITY.md"], "x" * 19_000)
        | {"TOOLS.md": "x" * 30_000, "HEARTBEAT.md": "x", **OPENCLAW},
        ["HEARTBEAT.md:1:1 not-loaded error", "TOOLS.md:1:1 not-loaded error"],
    ),
    # 3,000 are left, less a marker of 103.
    "openclaw's files share a limit": (
        dict.fromkeys(["AGENTS.md", "SOUL.md", "IDENTITY.md"], "x" * 19_000)
        | {"USER.md": "x" * 3_001, "MEMORY.md": "M", **OPENCLAW},
        ["USER.md:1:2173 host-limit error"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_findings(workspace, files, expected):
    assert findings(workspace.write(files)) == expected


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (skill(name="m") + "<!-- a -->\n" + "A\n" * 201, "205:1"),
        (renderer(100) * 300, "201:1"),
        ("x" * 25_001 + "\n" * 300, "1:25001"),
    ],
    ids=["lines", "lines first", "bytes first"],
)
def test_memory_is_cut_once(workspace, text, place):
    name = ".claude/agent-memory/a/MEMORY.md"
    assert findings(workspace.write({name: text}), name) == [f"{name}:{place} host-limit error"]


@pytest.mark.parametrize(("in_git", "severity"), [(True, "error"), (False, "warning")])
def test_codex_has_a_chain_only_in_git(workspace, in_git, severity):
    workspace.write({"AGENTS.md": renderer(30_000), "a/AGENTS.md": renderer(3_000), **CODEX})
    if in_git:
        workspace.commit()
    assert findings(workspace) == [f"a/AGENTS.md:28:69 host-limit {severity}"]


def test_codex_advice_names_line_ends_and_trust(workspace):
    workspace.write({"AGENTS.md": renderer(32_700).replace("\n", "\r\n")})
    (finding,) = workspace.json("check")["findings"]
    assert "CRLF line ends take 327 bytes" in finding["message"]
    assert "only in a trusted project" in finding["message"]


def test_the_message_names_what_is_lost(workspace):
    text = f"# Guide\n## Kept\n## Long\n{renderer(3_000)}### Deep\n## Last\n### Inside\n"
    workspace.write({"AGENTS.md": renderer(30_000), "a/AGENTS.md": text, "a/b/AGENTS.md": "B"})
    (finding,) = workspace.json("check")["findings"]
    assert finding["message"].startswith(
        "33,052 bytes together with ../AGENTS.md, 284 over Codex's limit of 32,768. It drops "
        'everything from here on. Lost: "Long" (in part), "Deep" and "Last"; all of b/AGENTS.md.'
    )


@pytest.mark.parametrize("changed", ["AGENTS.md", "AGENTS.override.md", ".codex/config.toml"])
def test_the_hook_judges_the_file_where_a_chain_is_cut(workspace, changed):
    workspace.write({"AGENTS.md": renderer(30_000), "a/AGENTS.md": renderer(3_000)}).commit()
    assert workspace.findings("--changed", changed) == ["a/AGENTS.md:28:69 host-limit"]


def test_a_baseline_holds_a_cut_until_it_grows(workspace):
    text = f"{renderer(33_000)}## Safety\nBe safe.\n"
    workspace.write({"AGENTS.md": text, **CODEX}).commit().run("baseline")
    assert workspace.findings() == []
    assert "grew" in workspace.write({"AGENTS.md": f"{text}More.\n"}).run("check").out


@pytest.mark.parametrize(("real", "link"), [("AGENTS.md", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md")])
def test_a_linked_file_is_counted_once_and_judged_for_both_hosts(workspace, real, link):
    workspace.write({real: renderer(33_000), link: Path(real)}).commit()
    assert [each["path"] for each in workspace.json("count")["prompts"]] == [real]
    expected = ["AGENTS.md:328:69 host-limit", "CLAUDE.md:201:1 host-limit"]
    assert workspace.findings() == workspace.findings("--changed", real) == expected


@pytest.mark.parametrize(
    ("text", "counted"), [("A", ["AGENTS.md"]), ("@b.md", ["AGENTS.md", "CLAUDE.md"])]
)
def test_a_link_is_its_own_prompt_when_its_host_loads_more(workspace, text, counted):
    links = dict.fromkeys(["AGENTS.md", "CLAUDE.md"], Path("docs/ai.md"))
    workspace.write({"docs/ai.md": text, "docs/b.md": "B", **links})
    report = workspace.json("check")
    assert ([each["path"] for each in report["prompts"]], report["findings"]) == (counted, [])
