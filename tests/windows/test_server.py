"""Drive letters, which each editor spells in its own way."""

import pytest

from tests import needs
from tests.server.editor import Editor
from tests.server.samples import budget
from tests.workspace import words

pytestmark = needs.windows
AS_VS_CODE, AS_NEOVIM = "utf-16", "utf-8"


@pytest.fixture(params=[AS_VS_CODE, AS_NEOVIM])
def editor(request, workspace):
    editor = Editor(request.param)
    editor.change_folders(added=[workspace.folder])
    drive = workspace.folder.drive[0]
    start = f"{drive.lower()}%3A" if request.param == AS_VS_CODE else f"{drive.upper()}:"
    assert editor.uri("a.md").startswith(f"file:///{start}/")
    yield editor
    editor.quit()


def test_a_change_on_disk_reaches_an_open_file(editor, workspace):
    name, budget_file = "Mes notes é/AGENTS.md", "Mes notes é/promptsize.toml"
    workspace.write({name: words(100)})
    editor.open(name)
    assert editor.status(name)["prompts"][0]["tokens"] == 100
    workspace.write({budget_file: budget(50)})
    created = {"uri": editor.uri(budget_file), "type": 1}
    editor.notify("workspace/didChangeWatchedFiles", changes=[created])
    editor.until(lambda: editor.rules(name) == ["over-budget"])


def test_a_file_keeps_its_findings_as_it_is_opened_and_closed(editor, workspace):
    """The server has its own spelling for a closed file, and the editor takes both for one."""
    workspace.write({"promptsize.toml": "oops = 1", "AGENTS.md": "Hello"})
    editor.open("AGENTS.md")
    for step in (editor.open, editor.close):
        editor.settle()
        step("promptsize.toml")
        editor.settle()
        assert editor.rules("promptsize.toml") == ["invalid-config"]
