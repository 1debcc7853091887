"""What holds for any project, however its files take each other in."""

import json
import os

from hypothesis import HealthCheck, given, settings

from promptsize.base.dependencies import FileChange
from promptsize.base.text.edits import apply_edits
from promptsize.checks.checking import judge
from promptsize.fixes.quick_fixes import QuickFixes
from promptsize.project import scope
from promptsize.project.project import Project
from tests.projects import LEAVES, NO_PROMPTS, PROJECTS, histories

quickly = settings(max_examples=15, suppress_health_check=list(HealthCheck))


def assert_protected(generated, texts):
    for name, paragraph, is_protected in generated.paragraphs():
        if is_protected and name in texts:
            assert paragraph in texts[name]


def on_disk(workspace, generated):
    return {name: workspace.read(name) for name, *_ in generated.paragraphs()}


@quickly
@given(generated=PROJECTS)
def test_fix_changes_all_but_the_protected_text(workspace, generated):
    workspace.clear().write(generated.files()).commit()
    assert workspace.run("fix").status == 0
    texts = on_disk(workspace, generated)
    for name, paragraph, is_protected in generated.paragraphs():
        assert (paragraph in texts[name]) == (is_protected or name in NO_PROMPTS), paragraph

    workspace.write(generated.files()).run("fix", "--lossy", "--drop=Steps", "--drop=Safety")
    assert_protected(generated, on_disk(workspace, generated))


@settings(quickly, max_examples=10)
@given(generated=PROJECTS)
def test_no_quick_fix_changes_protected_text(workspace, generated):
    workspace.clear().write(generated._replace(budget=5).files()).commit()
    project, offered = Project.open(), 0
    for name, paragraph, _ in generated.paragraphs():
        cursor = workspace.read(name).index(paragraph)
        for fix in QuickFixes(project, workspace.folder / name).at(cursor, cursor):
            for source, edits in fix.changes.items():
                edited = source.path.relative_to(workspace.folder).as_posix()
                assert_protected(generated, {edited: apply_edits(source.text, edits)})
            offered += fix.lossy
    assert offered


def verdicts(project, folder):
    results = judge(project, scope.named(project, [folder])).results
    leaves = (folder / name for name in LEAVES if (folder / name).exists())
    trims = filter(None, (QuickFixes(project, path).trims() for path in leaves))
    fixes = [fix for each in trims for fix in (each.tidy(), each.to_fit()) if fix]
    # Only plain data survives JSON.
    return json.loads(
        json.dumps([results, [[*f.changes.values()] for f in fixes]], default=os.fspath)
    )


@quickly
@given(history=histories())
def test_a_project_that_is_told_of_edits_equals_a_fresh_one(workspace, history):
    files, edits = history
    folder = workspace.clear().write(files).commit().folder
    warm = Project.open()
    verdicts(warm, folder)
    for name, content in edits:
        path = folder / name
        is_edit, had_folder = path.is_file() and isinstance(content, str), path.parent.exists()
        workspace.write({name: content})
        warm.forget(
            [FileChange(path if had_folder else path.parent, "content" if is_edit else "tree")]
        )
        if is_edit and path.is_symlink():
            warm.forget([FileChange(path.resolve(), "content")])
        assert verdicts(warm, folder) == verdicts(Project.open(), folder)


@quickly
@given(history=histories())
def test_the_hook_reports_whatever_check_newly_does(workspace, history):
    def findings(*arguments):
        found = workspace.json("check", *arguments)["findings"]
        return {(each["path"], each["line"], each["rule"], each["severity"]) for each in found}

    files, edits = history
    workspace.clear().write(files).commit()
    before = findings()
    for name, content in edits:
        # No commit holds an ignored file.
        if name != "CLAUDE.local.md":
            staged = workspace.stage({name: content})
            now = findings()
            assert now - before <= findings("--changed", *staged) <= now
            before = now
            workspace.commit()
