"""A host's start-up budget, in the editor."""

from pathlib import Path

import pytest

from tests.project.test_host_bundles import SECTIONS, budget, skill
from tests.server.test_fixes import actions, titled
from tests.server.test_sync import CREATED, on_disk
from tests.workspace import words


def test_it_follows_new_and_unsaved_files(editor, workspace):
    rule = ".claude/rules/z.md"
    workspace.write({"CLAUDE.md": words(10), rule: words(60), **budget()}).commit()
    editor.open(rule)
    assert 'Bundle "Claude Code at start-up": 70 / 100 tokens' in editor.hover(rule, "word")
    workspace.write({".claude/rules/a.md": words(60)})
    on_disk(editor, ".claude/rules/a.md", CREATED)
    editor.until(lambda: editor.rules(rule) == ["over-budget"])
    editor.open(".claude/rules/a.md", "word")
    editor.until(lambda: editor.rules(rule) == [])


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("CLAUDE.md", {}),
        ("AGENTS.md", {"CLAUDE.md": Path("AGENTS.md")}),
        ("AGENTS.md", {"CLAUDE.md": "@AGENTS.md"}),
        ("notes.md", {"CLAUDE.md": "@notes.md"}),
    ],
)
def test_a_file_that_loads_is_offered_ways_to_fit(editor, workspace, name, others):
    workspace.write({name: SECTIONS, **others, **budget(most=280)})
    editor.open(name)
    found = actions(editor, name, "word")
    assert "fits" in titled(found, "Move sections to fit")["title"]
    assert titled(found, 'Raise the budget of "Claude Code at start-up"')


def test_a_move_is_offered_for_a_hosts_own_limit(editor, workspace):
    workspace.write({"AGENTS.md": f"## A\n{words(4000)}\n\n## B\n{words(4000)}\n"})
    editor.open("AGENTS.md")
    assert titled(actions(editor, "AGENTS.md", "word"), "Move sections to fit")


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("CLAUDE.md", {}),
        ("AGENTS.md", {"CLAUDE.md": Path("AGENTS.md")}),
        ("notes.md", {"CLAUDE.md": "@notes.md"}),
        (".claude/rules/a.md", {}),
    ],
)
def test_each_file_in_it_shows_that_it_is_over(editor, workspace, name, others):
    workspace.write({name: words(50), **others, **skill("z", 70), **budget()})
    editor.open(name)
    editor.until(lambda: editor.rules(name) == ["over-budget"])
    [shown] = editor.diagnostics[editor.uri(name)]
    assert "goes over in .claude/skills/z/SKILL.md" in shown["message"]
    assert not shown.get("tags"), "none of this file is past the limit"
    editor.replace(name, 4, len(words(50)), "")
    editor.until(lambda: editor.rules(name) == [])


def test_a_file_shows_growth_but_not_what_the_baseline_accepts(editor, workspace):
    workspace.write({"CLAUDE.md": words(50), **skill("z", 70), **budget()}).run("baseline")
    editor.open("CLAUDE.md")
    editor.settle()
    assert editor.rules("CLAUDE.md") == []
    editor.replace("CLAUDE.md", 0, 0, "word ")
    editor.until(lambda: editor.rules("CLAUDE.md") == ["grew"])


def test_an_imported_file_is_told_once(editor, workspace):
    workspace.write({"CLAUDE.md": "@notes.md", "notes.md": words(200), **budget()})
    editor.open("notes.md")
    editor.settle()
    assert editor.rules("notes.md") == ["over-budget"]


def test_a_bundle_further_down_holds_the_files_above_it(editor, workspace):
    limits = budget()["promptsize.toml"]
    workspace.write({"CLAUDE.md": words(200), "sub/promptsize.toml": limits}).commit()
    editor.open("CLAUDE.md")
    editor.settle()
    assert editor.rules("CLAUDE.md") == ["over-budget"]


@pytest.mark.parametrize(
    ("name", "settings", "rule"),
    [
        (
            ".agents/skills/a/SKILL.md",
            {".codex/config.toml": "skills.max_context_tokens = 9"},
            "host-limit",
        ),
        (
            "NOTES.md",
            {".gemini/settings.json": {"context": {"fileName": "NOTES.md"}}},
            "not-loaded",
        ),
    ],
)
def test_an_open_file_follows_a_hosts_new_settings(editor, workspace, name, settings, rule):
    # The host is in use already, so that there is an earlier verdict to forget.
    workspace.write({".codex/notes": ""})
    workspace.write({name: "---\nname: a\ndescription: A\n---\nAsk @alice"}).commit()
    editor.open(name)
    editor.status(name)
    assert editor.rules(name) == []
    workspace.write(settings)
    on_disk(editor, *settings, CREATED)
    editor.until(lambda: editor.rules(name) == [rule])
