from contextvars import Context
from pathlib import Path

import pytest

from promptsize.base import progress
from promptsize.base.dependencies import FileChange
from promptsize.base.watched_disk import WatchedDisk


def watching(workspace, files):
    workspace.write(files)
    disk = WatchedDisk()
    for name in files:
        disk.is_file(workspace.folder / name)
    return disk


def test_a_file_that_is_saved_under_another_name_and_moved_is_not_told_of_again(workspace):
    disk, folder = watching(workspace, {"a.md": "old", "b.md": "old"}), workspace.folder
    workspace.write({"a.new": "newer", "b.new": "newer"})
    for name in "ab":
        (folder / f"{name}.new").replace(folder / f"{name}.md")
    disk.note_rewritten(folder / "a.md")
    assert list(disk.changes()) == [FileChange(folder / "b.md", "tree")]


@pytest.mark.parametrize(
    ("before", "after"),
    [("text", Path("b.md")), (Path("b.md"), "text"), (Path("b.md"), Path("c.md")), ("text", None)],
)
def test_no_other_change_passes_for_a_save(workspace, before, after):
    disk = watching(workspace, {"b.md": "b", "c.md": "c", "a.md": before})
    workspace.write({"a.md": None}).write({"a.md": after})
    disk.note_rewritten(workspace.folder / "a.md")
    assert list(disk.changes()) == [FileChange(workspace.folder / "a.md", "tree")]


def test_a_look_that_is_cancelled_leaves_the_rest_for_the_next(workspace):
    disk, found = watching(workspace, {"a.md": "old", "b.md": "old"}), []
    workspace.write({"a.md": "newer", "b.md": "newer"})

    def look():
        progress.cancellation.set(lambda: bool(found))
        for change in disk.changes():
            found.append(change.path.name)

    with pytest.raises(progress.Cancelled):
        Context().run(look)
    assert (found, [change.path.name for change in disk.changes()]) == (["a.md"], ["b.md"])


FORGET, LIST = "forget", "list"
HISTORIES = {
    "while no listing is held": [FORGET, {"new.md": ""}],
    "before the folder is listed again": [{"new.md": ""}, FORGET, LIST],
    "and goes after it was listed": [{"new.md": ""}, FORGET, LIST, {"new.md": None}],
}


@pytest.mark.parametrize("steps", HISTORIES.values(), ids=HISTORIES)
def test_a_file_that_comes_is_told_of_once(workspace, steps):
    disk, folder = WatchedDisk(), workspace.folder
    for step in [LIST, *steps]:
        if step == LIST:
            disk.below(folder)
        elif step == FORGET:
            disk.forget_listings()
        else:
            workspace.write(step)
    assert list(disk.arrivals()) == [FileChange(folder / "new.md", "entry")]
    disk.forget_listings()
    assert list(disk.arrivals()) == []
