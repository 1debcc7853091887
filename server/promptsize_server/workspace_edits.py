"""A fix from the core as an edit for the client to apply."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from lsprotocol import types

from promptsize.api import Location, PromptsizeError, Source
from promptsize.api.editor import Edit, line_ending
from promptsize_server.documents import Document
from promptsize_server.view import View

if TYPE_CHECKING:
    from promptsize.api.cards import ProseView
    from promptsize.api.quick_fixes import QuickFix

_LOSSY = "lossy"

Replacement = types.TextEdit | types.AnnotatedTextEdit


def is_editable(view: View, fix: "QuickFix") -> bool:
    """Tells whether an editor can make a fix.

    It can't reach a card that isn't open, or change what a prose view doesn't show.
    """
    return not any(
        source.contained or ((prose := _prose(view, source)) and prose.shown_edits(edits) is None)
        for source, edits in fix.changes.items()
    )


def workspace_edit(view: View, fix: "QuickFix") -> types.WorkspaceEdit:
    """Returns the changes to files that exist. LSP can only create a file empty."""
    supports = view.client.capability("workspace.workspace_edit")
    supports = supports or types.WorkspaceEditClientCapabilities()
    if not supports.document_changes:
        changes = {view.uri(each.path): _edits(view, fix, each) for each in fix.changes}
        return types.WorkspaceEdit(changes=changes)
    # An editor may let the user confirm one file and not another.
    is_one_file = len(fix.changes) + len(fix.new_files) == 1
    mark = _LOSSY if fix.lossy and is_one_file and supports.change_annotation_support else None
    return types.WorkspaceEdit(
        document_changes=list(_changes(view, fix, mark)),
        change_annotations={mark: types.ChangeAnnotation(fix.title, True)} if mark else None,
    )


def preview(view: View, fix: "QuickFix") -> dict[str, object]:
    """Returns all of a fix, for a client that shows and applies it by itself."""
    new_files = [{"uri": view.uri(path), "text": text} for path, text in fix.new_files.items()]
    return {"title": fix.title, "changes": list(_changes(view, fix, None)), "newFiles": new_files}


def _changes(view: View, fix: "QuickFix", mark: str | None) -> Iterator[types.TextDocumentEdit]:
    for source in fix.changes:
        document = view.unsaved.get(source.path)
        changed = types.OptionalVersionedTextDocumentIdentifier(
            view.uri(source.path), document.version if document else None
        )
        yield types.TextDocumentEdit(changed, [_marked(e, mark) for e in _edits(view, fix, source)])


def text_edits(document: Document, edits: Iterable[Edit]) -> list[types.TextEdit]:
    """Translates edits to the text that a document itself shows."""
    line_end, place = line_ending(document.lines[0].encode()), document.positions.range
    return [types.TextEdit(place(a, b), text.replace("\n", line_end)) for a, b, text in edits]


def _edits(view: View, fix: "QuickFix", source: Source) -> list[types.TextEdit]:
    edits = fix.changes[source]
    if prose := _prose(view, source):
        if (shown := prose.shown_edits(edits)) is None:
            raise PromptsizeError("This change can't be made in the prose view. Use the JSON.")
        return text_edits(view.unsaved[source.path], shown)
    line_end = line_ending(view.project.files.read(source.path))
    return [
        types.TextEdit(view.range(Location(source, start, end)), text.replace("\n", line_end))
        for start, end, text in edits
    ]


def _prose(view: View, source: Source) -> "ProseView | None":
    return view.unsaved[source.path].prose if source.path in view.unsaved else None


def _marked(edit: types.TextEdit, mark: str | None) -> Replacement:
    return types.AnnotatedTextEdit(mark, edit.range, edit.new_text) if mark else edit
