"""The commands that make a fix."""

from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types

from promptsize.api import PromptsizeError
from promptsize.api.quick_fixes import QuickFix, Write, take_back, write_all
from promptsize_server.features.refusals import refusal_to_trim
from promptsize_server.features.sync import reload
from promptsize_server.open_project import OpenProject
from promptsize_server.server import Server
from promptsize_server.view import View
from promptsize_server.workspace_edits import is_editable, preview, workspace_edit

Deliverable = dict[str, object] | types.ApplyWorkspaceEditParams
"""A fix for the client's own preview, or an edit to ask it for."""


async def trim_to_fit(server: Server, uri: str) -> object:
    client = server.editor.client
    if not (client.preview_command or client.applies_edits):
        raise PromptsizeError("This editor takes no edits from a command. Use the quick fix.")

    def find(opened: OpenProject) -> Deliverable:
        view = opened.fresh_view(uri)
        trims = view.fixes.trims()
        fix = trims.to_fit() if trims else None
        if not (fix and is_editable(view, fix)):
            raise refusal_to_trim(view)
        return deliverable(view, fix)

    return deliver(server, await server.slow_lane.run(find))


async def apply_fix(server: Server, uri: str, start: int, end: int, title: str) -> None:
    """Makes a quick fix that has new files.

    They are written first, since an editor would keep their text unsaved, and out of sight.
    """

    def find(opened: OpenProject) -> tuple[Mapping[Path, str], types.ApplyWorkspaceEditParams]:
        view = opened.fresh_view(uri)
        for fix in view.fixes.at(start, end):
            if fix.title == title:
                return fix.new_files, _request(view, fix)
        raise PromptsizeError("A file has changed since this fix was offered, so it isn't applied.")

    # The editor may not have told us yet of a file that has appeared.
    server.editor.reload()
    new_files, request = await server.slow_lane.run(find)
    writes = [Write(path, None, text.encode()) for path, text in new_files.items()]
    folders = write_all(writes)
    reload(server)
    if not (await server.workspace_apply_edit_async(request)).applied:
        take_back(writes, folders)
        reload(server)
        raise PromptsizeError("The editor refused the edit, so no part of the fix is applied.")


def deliverable(view: View, fix: QuickFix) -> Deliverable:
    return preview(view, fix) if view.client.preview_command else _request(view, fix)


def deliver(server: Server, found: Deliverable) -> dict[str, object] | None:
    """Returns the command's result."""
    if isinstance(found, dict):
        return found
    server.workspace_apply_edit(found)
    return None


def _request(view: View, fix: QuickFix) -> types.ApplyWorkspaceEditParams:
    return types.ApplyWorkspaceEditParams(workspace_edit(view, fix), fix.title)
