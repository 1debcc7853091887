import pytest

from promptsize.base.text.edits import apply_edits
from promptsize.fixes.quick_fixes import QuickFixes
from promptsize.project.project import Project
from tests.workspace import words

# "#", the title and each line break are one token, so a section is 4 more than its words.
ROLE, STEPS = f"# Role\n{words(6)}\n", f"# Steps\n{words(16)}\n"
EXAMPLES = "# Examples\n" + "".join(f"## {name}\n{words(26)}\n" for name in "ABC")
OWN_ENTRY = "[[prompt]]\nfiles = ['system.md']\nmax_lines = 1\n"


def offered(workspace, files):
    """The fixes at the ▮ in one of the files."""
    [(name, text)] = [each for each in files.items() if "▮" in each[1]]
    workspace.write(files | {name: text.replace("▮", "")})
    project, path, cursor = Project.open(), workspace.folder / name, text.index("▮")
    return QuickFixes(project, path).at(cursor, cursor)


def apply(workspace, fixes, title):
    [fix] = [each for each in fixes if each.title.startswith(title)]
    workspace.write({s.path: apply_edits(s.text, edits) for s, edits in fix.changes.items()})
    workspace.write(fix.new_files)


def budget(tokens):
    return {"promptsize.toml": f"[budget]\nmax_input_tokens = {tokens}\n"}


@pytest.mark.parametrize(
    ("tokens", "text", "expected"),
    [
        (
            70,
            f"{ROLE}{STEPS[:-1]}▮\n{EXAMPLES}",
            [
                "Trim to fit: remove the last 2 examples (−60 tokens, fits)",
                "Remove the last 2 examples (−60 tokens, fits)",
                "Raise this prompt's budget to 200",
                'Mark "Steps" as never-trim',
            ],
        ),
        # It is now 40 over, and the section is half of that.
        (
            83,
            f"{ROLE}{STEPS[:-1]}▮\n{EXAMPLES}",
            [
                "Trim to fit: remove the last 2 examples (−60 tokens, fits)",
                'Remove "Steps" (−20 tokens)',
                "Remove the last 2 examples (−60 tokens, fits)",
                "Raise this prompt's budget to 200",
                'Mark "Steps" as never-trim',
            ],
        ),
        # On its heading, the author has picked it.
        (
            70,
            f"{ROLE}▮{STEPS}{EXAMPLES}",
            [
                "Trim to fit: remove the last 2 examples (−60 tokens, fits)",
                'Remove "Steps" (−20 tokens)',
                "Remove the last 2 examples (−60 tokens, fits)",
                "Raise this prompt's budget to 200",
                'Mark "Steps" as never-trim',
            ],
        ),
        (
            20,
            f"▮{ROLE}{STEPS}",
            ["Raise this prompt's budget to 100", 'Unmark "Role" as never-trim'],
        ),
        (
            10,
            f"{ROLE}▮{EXAMPLES}",
            [
                'Trim to fit: remove "Examples", including all 3 examples (−93 tokens, fits)',
                'Remove "Examples", including all 3 examples (−93 tokens, fits)',
                "Raise this prompt's budget to 200",
                'Mark "Examples" as never-trim',
            ],
        ),
        (99, f"{ROLE}▮{STEPS}", ['Mark "Steps" as never-trim']),
        (99, f"{ROLE}{STEPS}▮", []),
    ],
)
def test_offers(workspace, tokens, text, expected):
    fixes = offered(workspace, {"system.md": text, **budget(tokens)})
    assert [fix.title for fix in fixes] == expected
    assert all(fix.lossy == ("token" in fix.title) for fix in fixes)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "promptsize.toml",
            "# Why.\n[budget]\nmax_lines = 1 # tight",
            '# Why.\n[budget]\nmax_lines = 1 # tight\n\n[[prompt]]\nfiles = ["/system.md"]\n'
            "max_lines = 100\n",
        ),
        (
            "promptsize.toml",
            "[[prompt]]\nfiles = ['/system.md']\nmax_lines = 1 # tight\n\n[rules]\n",
            "[[prompt]]\nfiles = ['/system.md']\nmax_lines = 100 # tight\n\n[rules]\n",
        ),
        (
            "promptsize.toml",
            "[[prompt]]\nfiles = ['system.md']\nmax_lines = 1\n[[prompt]]\nfiles = ['*.md']\n",
            "[[prompt]]\nfiles = ['system.md']\nmax_lines = 100\n[[prompt]]\nfiles = ['*.md']\n",
        ),
        (
            "pyproject.toml",
            "[[tool.promptsize.prompt]]\nfiles = ['*.md']\nmax_lines = 1\n\n[tool.x]\ny = 1\n",
            "[[tool.promptsize.prompt]]\nfiles = ['*.md']\nmax_lines = 1\n\n"
            '[[tool.promptsize.prompt]]\nfiles = ["/system.md"]\nmax_lines = 100\n\n'
            "[tool.x]\ny = 1\n",
        ),
    ],
)
def test_raising_a_budget_keeps_the_rest_of_the_file(workspace, name, before, after):
    apply(workspace, offered(workspace, {name: before, "system.md": f"▮{STEPS}"}), "Raise")
    assert workspace.read(name) == after


@pytest.mark.parametrize(
    "files",
    [
        {"promptsize.toml": OWN_ENTRY, "other/system.md": ""},
        {"promptsize.toml": f"{OWN_ENTRY}[[prompt]]\nfiles = ['*.md']\nmax_lines = 1\n"},
    ],
)
def test_an_entry_that_is_shared_or_overruled_is_not_raised(workspace, files):
    apply(workspace, offered(workspace, {**files, "system.md": f"▮{STEPS}"}), "Raise")
    assert workspace.read("promptsize.toml").startswith(files["promptsize.toml"])
    assert workspace.findings() == []


def test_a_file_of_an_unknown_kind_only_has_its_budget_raised(workspace):
    entry = "[[prompt]]\nfiles = ['p.rule']\nmax_input_tokens = 30"
    fixes = offered(workspace, {"promptsize.toml": entry, "p.rule": f"▮{STEPS}{EXAMPLES}"})
    assert [fix.title for fix in fixes] == ["Raise this prompt's budget to 200"]


def test_a_context_window_is_not_raised(workspace):
    files = {"promptsize.toml": "[budget]\nmax_context = 5", "system.md": f"▮{words(9)}"}
    assert offered(workspace, files) == []


@pytest.mark.parametrize(
    ("files", "title"),
    [
        ({"promptsize.toml": "[budget]\nmax_▮line = 9"}, 'Change to "max_lines"'),
        ({"promptsize.toml": "[rules]\ngrew = '▮warn'"}, 'Change to "warning"'),
        ({"SOUL.md": f"▮{STEPS}", "agent.toml": "[prompt]\n[budget]\nmax_lines = 1"}, "Raise"),
        (
            {"SOUL.md": f"▮{STEPS}", "pyproject.toml": "tool.promptsize = {budget={max_lines=1}}"},
            "Raise",
        ),
        ({"system.md": "# A\n<!-- never▮trim -->"}, "Change to <!-- never-trim -->"),
        ({"system.md": f"# Role\na\n▮{STEPS}", **budget(15)}, 'Remove "Steps"'),
        ({"system.md": f"a\n```\n▮{words(20)}\n```\n", **budget(15)}, "Remove the code block"),
        (
            {"a.md": f"▮{STEPS}", "promptsize.toml": "[[bundle]]\nfiles = ['a.md']\nmax_lines = 1"},
            "Raise",
        ),
    ],
)
def test_a_fix_clears_its_finding(workspace, files, title):
    fixes = offered(workspace, files)
    assert workspace.findings()
    apply(workspace, fixes, title)
    assert workspace.findings() == []


@pytest.mark.parametrize(
    ("text", "title", "protected"),
    [
        (f"▮{STEPS}", "Mark", True),
        ("▮# Steps", "Mark", True),
        ("▮# Steps\n<!-- trim-first -->\nword", "Mark", True),
        ("▮# Steps\n<!-- never-trim -->\nword", "Unmark", False),
        (f"▮{ROLE}", "Unmark", False),
    ],
)
def test_protection_is_toggled(workspace, text, title, protected):
    apply(workspace, offered(workspace, {"system.md": text, **budget(999)}), title)
    report = workspace.json("check")
    assert (report["prompts"][0]["parts"][0]["never_trim"], report["findings"]) == (protected, [])


@pytest.mark.parametrize("title", ["Move sections to fit", 'Move "Release steps" to docs/agents/'])
def test_a_section_moves_to_a_linked_file(workspace, title):
    story = f"# Release steps\n\n{words(99)}\n"
    fixes = offered(workspace, {"AGENTS.md": f"{ROLE}▮{story}", **budget(50)})
    assert not any(fix.lossy or "remove" in fix.title for fix in fixes if fix.new_files)
    apply(workspace, fixes, title)
    assert workspace.read("docs/agents/release-steps.md") == story
    assert "(docs/agents/release-steps.md)" in workspace.read("AGENTS.md")
    assert workspace.findings() == []
    fixes = offered(workspace, {"system.md": f"{ROLE}▮{story}"})
    assert not any(fix.title.startswith("Move") for fix in fixes)
