"""Which of the hosts' files are found with no entry, and as what."""

import pytest

import promptsize
from promptsize.model.hosts.globs import matches
from tests.workspace import words

TEXT = "---\nkey: value\n---\nword"
TOML = 'prompt = "word"\ndeveloper_instructions = "word"'
PLUGIN = {"p/.claude-plugin/plugin.json": {"name": "p"}}


@pytest.mark.parametrize(
    ("name", "others", "is_found"),
    [
        *((name, {}, True) for name in [
            ".claude/output-styles/a.md", ".gemini/agents/a.md", ".gemini/commands/a/b.toml",
            ".codex/agents/a.toml", ".opencode/agents/a.md", ".opencode/command/a.md",
            ".clinerules/a.txt", ".roo/rules-code/a.md", ".roorules", ".kilo/rules/a.md",
            ".kilocode/rules-ask/a.md", ".kiro/steering/a.md", ".junie/guidelines.md",
            "a/AGENT.md", "QWEN.md", ".qwen/rules/a.md",
        ]),
        *((name, {}, False) for name in [
            "a.toml", "guidelines.md", "CONTEXT.md", "agent.md", ".kiro/specs/a.md",
            ".codex/config.toml", ".roo/rules/a.png", "p/commands/a.md", "TOOLS.md",
        ]),
        ("p/commands/git/a.md", PLUGIN, True),
        ("p/agents/a.md", PLUGIN, True),
        ("p/docs/commands/a.md", PLUGIN, False),
        ("commands/a.md", PLUGIN, False),
        ("p/commands/a.md", {"p/.claude-plugin/plugin.json": {"commands": "./b"}}, False),
        ("docs/a.md", {"opencode.json": {"instructions": ["docs/*.md"]}}, True),
        ("docs/a/b.md", {"opencode.json": {"instructions": ["docs/*.md"]}}, False),
        ("vendor/A.md", {"opencode.json": {"instructions": ["A.md"]}}, False),
        ("base.md", {".codex/config.toml": 'model_instructions_file = "../base.md"'}, True),
        ("a/base.md", {".codex/config.toml": 'model_instructions_file = "../base.md"'}, False),
    ],
)  # fmt: skip
def test_what_is_found(workspace, name, others, is_found):
    workspace.write({name: TOML if name.endswith(".toml") else TEXT, **others}).commit()
    found = [each["path"] for each in workspace.json("count")["prompts"]]
    assert found == ([name] if is_found else [])


def test_a_plugins_file_is_counted_as_claudes_own_is(workspace):
    text = f"---\nname: a\ndescription: {words(9)}\ntools: Read\n---\n{words(50)}"
    workspace.write({"p/agents/a.md": text, ".claude/agents/a.md": text, **PLUGIN}).commit()
    own, packaged = promptsize.check().prompts
    assert (packaged.tokens, packaged.tokenizer) == (own.tokens, own.tokenizer)
    assert (
        workspace.write({"p/agents/a.md": f"{text} "}).json("compare")["prompts"][0]["before"]
        == own.tokens
    )


def test_a_command_in_toml_counts_its_prompt(workspace):
    text = f'description = "Tidies"\nprompt = """\n{words(9)}\\\n   word"""\n'
    workspace.write({".gemini/commands/a.toml": text})
    (prompt,) = promptsize.check().prompts
    assert (prompt.body.text.sent, prompt.tokenizer) == (f"{words(9)}word", "gemma")


@pytest.mark.parametrize("text", ['description = "A"', "prompt = 1", "prompt = "])
def test_a_command_with_no_prompt_is_unreadable(workspace, text):
    (finding,) = workspace.write({".gemini/commands/a.toml": text}).json("check")["findings"]
    assert finding["rule"] == "unreadable"


@pytest.mark.parametrize(
    ("pattern", "matching", "others"),
    [
        ("a/*.md", ["a/b.md", "a/.md"], ["a/b/c.md", "b/a/b.md", "a/bxmd"]),
        ("**/b.md", ["b.md", "/a/c/b.md"], ["ab.md"]),
        ("a/**", ["a/b", "a/b/c"], ["a"]),
        ("?.{md,t*}", ["a.md", "a.txt"], ["ab.md", "a.rst"]),
        ("a(+[.md", ["a(+[.md"], ["a.md"]),
        ("*a" * 40 + "b", [], ["a" * 200]),
    ],
)
def test_patterns(pattern, matching, others):
    assert [path for path in matching + others if matches(pattern, path)] == matching
