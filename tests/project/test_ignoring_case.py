"""These run where the temporary folder ignores case, as on Windows and macOS."""

from pathlib import Path

import pytest

UNTIDY = "Never.\n\n \n \n \n \nEver.\n"


@pytest.fixture(autouse=True)
def _ignoring_case(workspace):
    workspace.write({"docs/a.md": UNTIDY})
    if not Path("DOCS").exists():
        pytest.skip("The disk heeds case")


def test_a_folder_can_be_named_in_another_case(workspace):
    workspace.write({"promptsize.toml": "[[prompt]]\nfiles = ['docs/*']\nmax_chars = 2"})
    assert workspace.findings("Docs") == ["docs/a.md:1:3 over-budget"]


def test_an_import_in_another_case_is_judged_by_the_hook(workspace):
    workspace.write({"CLAUDE.md": "@Docs/A.md"})
    report = workspace.json("check", "--changed", "docs/a.md")
    assert [each["path"] for each in report["prompts"]] == ["CLAUDE.md"]


@pytest.mark.parametrize(("title", "is_kept"), [("Safety", True), ("Steps", False)])
def test_an_import_in_another_case_protects(workspace, title, is_kept):
    workspace.write({"CLAUDE.md": f"# {title}\n@Docs/A.md"}).run("fix", "docs/a.md")
    assert (workspace.read("docs/a.md") == UNTIDY) == is_kept
