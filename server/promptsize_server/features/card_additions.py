"""Adds and removes greetings and lore entries in a card's prose view."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lsprotocol import types

from promptsize.api import (
    PromptsizeError,
    Source,
)
from promptsize.api.editor import apply_edits
from promptsize_server.command_names import CommandName
from promptsize_server.open_project import OpenProject
from promptsize_server.positions import Positions
from promptsize_server.server import Server
from promptsize_server.view import View
from promptsize_server.workspace_edits import text_edits

if TYPE_CHECKING:
    from promptsize.api.cards import ProseView


def lenses(view: View, prose: "ProseView") -> Iterator[types.CodeLens]:
    from promptsize.api.cards import additions

    if view.client.applies_edits:
        for kind, addition in additions(prose).items():
            command = types.Command(
                addition.title, CommandName.ADD_TO_CARD, arguments=[view.document.uri, kind]
            )
            yield types.CodeLens(view.document.positions.range(0, 0), command)


def actions(view: View, prose: "ProseView", cursor: types.Position) -> Iterator[types.CodeAction]:
    """Offers, on a heading, to remove its greeting or entry and to add another."""
    from promptsize.api.cards import additions, removal_of

    document, offset = view.document, view.document.offset(cursor)
    on_heading = (s for s in prose.sections if s.location.start <= offset <= s.heading.end)
    if not (section := next(on_heading, None)):
        return
    kind, refactor = section.block.kind, types.CodeActionKind.Refactor
    if (addition := additions(prose).get(kind)) and view.client.applies_edits:
        command = types.Command(
            addition.title, CommandName.ADD_TO_CARD, arguments=[document.uri, kind]
        )
        yield types.CodeAction(addition.title, refactor, command=command)
    if removal := removal_of(section):
        edit = types.WorkspaceEdit(changes={document.uri: text_edits(document, [removal.edit])})
        yield types.CodeAction(removal.title, refactor, edit=edit)


async def add_to_card(server: Server, uri: str, kind: str) -> None:
    from promptsize.api.cards import additions

    def find(opened: OpenProject) -> tuple[types.ApplyWorkspaceEditParams, types.Range]:
        document = opened.fresh_view(uri).document
        if not (addition := document.prose and additions(document.prose).get(kind)):
            raise PromptsizeError(f'There is no place here for a new "{kind}".')
        edit = types.WorkspaceEdit(changes={uri: text_edits(document, [addition.edit])})
        after = Source(document.path, apply_edits(document.positions.source.text, [addition.edit]))
        cursor = Positions(after, document.encoding).range(addition.cursor, addition.cursor)
        return types.ApplyWorkspaceEditParams(edit, addition.title), cursor

    request, cursor = await server.quick_lane.run(find)
    is_applied = (await server.workspace_apply_edit_async(request)).applied
    if is_applied and server.editor.client.capability("window.show_document.support"):
        server.window_show_document(
            types.ShowDocumentParams(uri, take_focus=True, selection=cursor)
        )
