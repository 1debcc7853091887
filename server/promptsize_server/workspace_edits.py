"""A fix from the core as an edit for the client to apply."""

from collections.abc import Iterator

from lsprotocol import types

from promptsize.api import Location, Source
from promptsize.api.editor import QuickFix, line_ending
from promptsize_server.view import View

_LOSSY = "lossy"
_START = types.Range(types.Position(0, 0), types.Position(0, 0))

Replacement = types.TextEdit | types.AnnotatedTextEdit
Change = types.TextDocumentEdit | types.CreateFile


def workspace_edit(view: View, fix: QuickFix) -> types.WorkspaceEdit | None:
    """Returns None if this client can't make it."""
    supports = view.client.capability("workspace.workspace_edit")
    supports = supports or types.WorkspaceEditClientCapabilities()
    creates = supports.document_changes and "create" in (supports.resource_operations or ())
    if any(source.contained for source in fix.changes) or (fix.new_files and not creates):
        return None
    if not supports.document_changes:
        changes = {view.uri(each.path): list(_edits(view, fix, each)) for each in fix.changes}
        return types.WorkspaceEdit(changes=changes)
    mark = _LOSSY if fix.lossy and supports.change_annotation_support else None
    return types.WorkspaceEdit(
        document_changes=list(_changes(view, fix, mark)),
        change_annotations={mark: types.ChangeAnnotation(fix.title, True)} if mark else None,
    )


def _changes(view: View, fix: QuickFix, mark: str | None) -> Iterator[Change]:
    for path, text in fix.new_files.items():
        created = types.OptionalVersionedTextDocumentIdentifier(view.uri(path))
        yield types.CreateFile(created.uri, annotation_id=mark)
        yield types.TextDocumentEdit(created, [_marked(types.TextEdit(_START, text), mark)])
    for source in fix.changes:
        document = view.unsaved.get(source.path)
        changed = types.OptionalVersionedTextDocumentIdentifier(
            view.uri(source.path), document.version if document else None
        )
        yield types.TextDocumentEdit(changed, [_marked(e, mark) for e in _edits(view, fix, source)])


def _edits(view: View, fix: QuickFix, source: Source) -> Iterator[types.TextEdit]:
    line_end = line_ending(view.project.files.read(source.path))
    for start, end, text in fix.changes[source]:
        yield types.TextEdit(view.range(Location(source, start, end)), text.replace("\n", line_end))


def _marked(edit: types.TextEdit, mark: str | None) -> Replacement:
    return types.AnnotatedTextEdit(mark, edit.range, edit.new_text) if mark else edit
