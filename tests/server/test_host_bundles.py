"""A host's start-up budget, in the editor."""

from pathlib import Path

import pytest

from tests.project.test_host_bundles import SECTIONS, budget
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
