"""What each host sends of a file."""

import subprocess
import sys

import pytest

import promptsize
from tests.workspace import words

FRONT = "---\nglobs: **/*\nalwaysApply: true\n---\n"
SKILL = "---\nname: pdf\ndescription: {}\nlicense: MIT\n---\nBody\n"


def sent(name):
    (prompt,) = promptsize.check(name).prompts
    return [part.text.sent for part in prompt.body.loaded() if part.text]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("system.md", f"{FRONT}<!-- a -->\nB\n", [f"{FRONT}<!-- a -->\nB\n"]),
        ("AGENTS.md", f"{FRONT}<!-- a -->\nB\n", [f"{FRONT}<!-- a -->\nB\n"]),
        ("GEMINI.md", "<!-- a -->\nB\n", ["<!-- a -->\nB\n"]),
        ("CLAUDE.md", "A\n<!-- one\n\ntwo -->\nB\n", ["A\nB\n"]),
        ("CLAUDE.md", "A\n  <!-- a -->  \nB @someone\n", ["A\nB @someone\n"]),
        ("CLAUDE.md", "<!-- a --> kept\n", [" kept\n"]),
        ("CLAUDE.md", "A <!-- inline -->\n", ["A <!-- inline -->\n"]),
        ("CLAUDE.md", "```\n<!-- a -->\n```\n", ["```\n<!-- a -->\n```\n"]),
        ("CLAUDE.md", "<!-- never closed\nB\n", ["<!-- never closed\nB\n"]),
        ("CLAUDE.MD", "\ufeffA\r\n<!-- a -->\r\nB", ["A\nB"]),
        (".claude/rules/a/b.md", "---\npaths:\n- src/**\n---\n<!-- a -->\nB\n", ["B\n"]),
        ("MEMORY.md", f"{FRONT}<!-- a -->\nB\n", ["B\n"]),
        ("a.mdc", f"{FRONT}<!-- a -->\nB\n", ["<!-- a -->\nB\n"]),
        ("a.mdc", "---\ndescription: Go\nglobs: *.go\n---\nB\n", ["B\n"]),
        ("a.mdc", "---\ndescription: Go\nglobs:\n---\nB\n", ["B\n", "Go"]),
        ("a.instructions.md", "---\napplyTo: '**'\n---\nB\n", ["B\n"]),
        ("a.agent.md", "---\ndescription: Plans\n---\nB\n", ["B\n"]),
        (".cursorrules", f"{FRONT}B\n", [f"{FRONT}B\n"]),
        ("SKILL.md", "No front matter\n", ["No front matter\n"]),
        ("SKILL.md", SKILL.format("x\ndisable-model-invocation: true"), ["Body\n"]),
    ],
)
def test_sent_text(workspace, name, text, expected):
    workspace.write({name: text})
    assert sent(name) == expected


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Reads C# files", "Reads C# files"),
        ("Use when: a PDF is named", "Use when: a PDF is named"),
        ("Reads PDFs # a note", "Reads PDFs"),
        ('"Say \\"hi\\""', 'Say "hi"'),
        ("'It''s here'", "It's here"),
        ("|-\n  One\n\n  Two", "One\n\nTwo"),
        (">-\n  One\n  two", "One two"),
        ("One\n  two", "One two"),
        ("\n  One\n  two", "One two"),
        ('"Unclosed', '"Unclosed'),
        ("*star: x\n  more", "*star: x\n  more"),
    ],
)
def test_a_description_is_read_whether_or_not_it_is_valid_yaml(workspace, written, meant):
    workspace.write({"SKILL.md": SKILL.format(written)})
    assert sent("SKILL.md") == ["Body\n", "pdf", meant]


def test_a_skill_counts_its_body_and_its_listing(workspace):
    workspace.write({"SKILL.md": f"---\nname: word\ndescription: {words(7)}\n---\n{words(20)}"})
    (prompt,) = workspace.json("count")["prompts"]
    parts = {part["name"]: part["tokens"] for part in prompt["parts"]}
    assert parts == {"(front matter)": 0, "(text)": 20, "name": 1, "description": 7}
    assert prompt["tokens"] == 28


def test_a_stripped_marker_is_free_and_still_protects(workspace):
    workspace.write({"CLAUDE.md": f"# Notes\n<!-- never-trim -->\n{words(10)}"})
    (prompt,) = workspace.json("count", "--tokenizer", "o200k_base")["prompts"]
    assert prompt["tokens"] == prompt["never_trim_tokens"] == 13


def test_parse_as_text_leaves_the_host_out(workspace):
    text = "<!-- a -->\n@a.md\n"
    workspace.write({"CLAUDE.md": text, "promptsize.toml": '[budget]\nparse_as = "text"'})
    assert sent("CLAUDE.md") == [text]


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("CLAUDE.md", "claude-opus-4-7"),
        (".claude/skills/a/SKILL.md", "claude-opus-4-7"),
        ("GEMINI.md", "gemini-2.5-pro"),
        ("AGENTS.md", "gpt-5"),
        ("skills/a/SKILL.md", "gpt-5"),
    ],
)
def test_a_hosts_own_file_takes_its_tokenizer(workspace, name, model):
    workspace.write({name: "Hello"})
    assert promptsize.check().prompts[0].tokenizer == promptsize.tokenizers.for_model(model).name
    assert workspace.json("count", "--model", "gpt-4")["prompts"][0]["tokenizer"] == "cl100k_base"


@pytest.mark.parametrize(
    ("files", "unwanted"),
    [
        ({"system.md": "Hi"}, "promptsize.formats.agents.loading"),
        ({"SKILL.md": SKILL.format('"Quoted"'), "a.mdc": FRONT}, "yaml"),
    ],
)
def test_nothing_is_loaded_without_need(workspace, files, unwanted):
    workspace.write(files)
    code = f"import sys, promptsize; promptsize.check(); sys.exit({unwanted!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
