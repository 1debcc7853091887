"""The command that has the user's model shorten a prompt."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from lsprotocol import types

from promptsize.api import PromptsizeError, progress
from promptsize.api.quick_fixes import Rewriter, Shortened, Shortening
from promptsize_server.features.fixing import Deliverable, deliver, deliverable
from promptsize_server.features.refusals import why_untouched
from promptsize_server.lane import Lane
from promptsize_server.models import rewriter_of
from promptsize_server.open_project import OpenProject
from promptsize_server.server import Server
from promptsize_server.view import View
from promptsize_server.work_done import showing_progress


async def shorten(
    server: Server, uri: str, cursor: types.Position | None, token: types.ProgressToken | None
) -> object:
    """Shortens the section at the cursor or, with no cursor, until the prompt fits."""
    client, rewriter = server.editor.client, rewriter_of(server)
    if not (client.preview_command or client.applies_edits):
        raise PromptsizeError("This editor takes no edits from a command.")
    # A model can take minutes, for which no other fix should wait.
    lane = Lane(server.editor, server.right_of_way)
    async with showing_progress(server, "Shortening with a model", token) as watcher:
        shortened, read = await lane.run(partial(_ask, uri, cursor, rewriter, watcher))

    def if_unchanged(opened: OpenProject) -> Deliverable:
        view = opened.fresh_view(uri)
        for path, data in read.items():
            if view.project.files.read(path) != data:
                raise PromptsizeError(
                    f"{path.name} changed while the model was at work, so nothing is applied."
                )
        return deliverable(view, shortened.fix)

    if fix := deliver(server, await lane.run(if_unchanged)):
        return fix | {"message": shortened.message}
    server.window_show_message(types.ShowMessageParams(types.MessageType.Info, shortened.message))
    return None


def _ask(
    uri: str,
    cursor: types.Position | None,
    rewriter: Rewriter,
    watcher: progress.Watcher,
    opened: OpenProject,
) -> tuple[Shortened, Mapping[Path, bytes]]:
    """Also returns the files that the prompt was made of when the model was asked."""
    view = opened.view(uri)
    shortening = _wanted(view, cursor)
    read = {path: view.project.files.read(path) for path in shortening.trims.draft.paths}
    progress.watcher.set(watcher)
    return shortening.by(rewriter), read


def _wanted(view: View, cursor: types.Position | None) -> Shortening:
    trims = view.fixes.trims()
    if not trims or not (cursor or trims.is_over):
        raise PromptsizeError(why_untouched(view))
    return view.fixes.shortening(trims, view.offset(cursor) if cursor else None)
