import asyncio
from threading import Event

from lsprotocol import types

from promptsize.api import progress
from promptsize.api.editor import FileChange
from promptsize_server.client import Client
from promptsize_server.lane import Lane
from promptsize_server.right_of_way import RightOfWay
from promptsize_server.workspace import Workspace
from tests.server.editor import PATIENCE_SECONDS


def editor_in(folder):
    return Workspace(Client(types.InitializeParams(types.ClientCapabilities()), "utf-16"), [folder])


def test_a_fix_waits_at_its_checkpoint_while_the_quick_lane_works(workspace):
    editor, at_checkpoint, past_checkpoint = editor_in(workspace.folder), Event(), Event()
    way = RightOfWay()
    quick, slow = Lane(editor, way, is_urgent=True), Lane(editor, way)

    def fix(_):
        at_checkpoint.set()
        progress.checkpoint()
        past_checkpoint.set()

    def hover(_):
        return at_checkpoint.wait(PATIENCE_SECONDS), past_checkpoint.wait(0.2)

    async def both():
        return await asyncio.gather(quick.run(hover), slow.run(fix))

    assert asyncio.run(both()) == [(True, False), None]
    assert past_checkpoint.is_set()


def test_a_save_keeps_what_was_worked_out_from_other_files(workspace):
    folder = workspace.write({"a.md": "Old", "b.md": "Old"}).folder
    editor = editor_in(folder)
    lane = Lane(editor, RightOfWay(), is_urgent=True)

    def analyses(opened):
        return [opened.project.analyse(folder / name) for name in ("a.md", "b.md")]

    async def around_a_save():
        before = await lane.run(analyses)
        workspace.write({"a.md": "Newer"})
        editor.note_save()
        lane.tell(FileChange(folder / "a.md", "content"))
        await lane.run(analyses)
        await lane.look_at_disk()
        return before, await lane.run(analyses)

    (_, other_before), (saved, other) = asyncio.run(around_a_save())
    assert saved.prompts[0].source.text == "Newer"
    assert other is other_before


def test_the_last_of_very_many_changes_is_not_lost(workspace):
    folder = workspace.write({"a.md": "Old"}).folder
    lane = Lane(editor_in(folder), RightOfWay(), is_urgent=True)

    def text(opened):
        return opened.project.analyse(folder / "a.md").prompts[0].source.text

    assert asyncio.run(lane.run(text)) == "Old"
    workspace.write({"a.md": "New"})
    for name in (*(f"{number}.log" for number in range(5000)), "a.md"):
        lane.tell(FileChange(folder / name, "content"))
    assert asyncio.run(lane.run(text)) == "New"
