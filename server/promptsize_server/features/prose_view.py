"""What only a card's prose view has: counts at its own headings, and new greetings and entries."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lsprotocol import types

from promptsize.api import (
    MeasuredPart,
    MeasuredPrompt,
    MeasuredSection,
    PromptsizeError,
    Source,
    line_end,
)
from promptsize.api.editor import apply_edits, paragraphs, walk
from promptsize_server.open_project import OpenProject
from promptsize_server.positions import Positions
from promptsize_server.server import Server
from promptsize_server.summary import part_facts
from promptsize_server.view import View
from promptsize_server.workspace_edits import text_edits

if TYPE_CHECKING:
    from promptsize.api.cards import ProseView, Section

ADD_TO_CARD = "promptsize.server.addToCard"


def counted_sections(
    prose: "ProseView", prompt: MeasuredPrompt
) -> Iterator[tuple["Section", MeasuredPart | None]]:
    """Yields each section with the part that it shows. An empty or unsent field may have none."""
    parts = {part.location.start: part for part in prompt.body.descendants() if part.text}
    for section in prose.sections:
        place = prose.place_at(section.location.start)
        yield section, parts.get(place.member.start) if place else None


def labels(prose: "ProseView", prompt: MeasuredPrompt, start: int, end: int) -> dict[int, str]:
    """Gives the counts to show in a stretch of the view, by their offsets."""
    found = {}
    for section, part in counted_sections(prose, prompt):
        if part and part.text and section.location.start <= end and start <= section.location.end:
            if part.tokens:
                found[section.heading.end] = part_facts(part, prompt)
            precision = prompt.precision._replace(floor=False)
            for location, tokens in paragraphs(part.text):
                found[prose.in_view(*location[1:])[1]] = precision.counted(tokens, "token")
            # A heading's count covers all below it, so it wins over that of its own line.
            for inner in walk(part.parts):
                if isinstance(inner, MeasuredSection) and inner.tokens:
                    at = prose.in_view(*inner.location[1:])[0]
                    found[line_end(prose.source.text, at)] = part_facts(inner, prompt)
    return found


def lenses(view: View, prose: "ProseView") -> Iterator[types.CodeLens]:
    from promptsize.api.cards import additions

    if view.client.applies_edits:
        for kind, addition in additions(prose).items():
            command = types.Command(
                addition.title, ADD_TO_CARD, arguments=[view.document.uri, kind]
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
        command = types.Command(addition.title, ADD_TO_CARD, arguments=[document.uri, kind])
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
