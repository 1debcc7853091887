"""Opens and saves a card or a lorebook as a document to edit: its JSON, or its prose view."""

from pathlib import Path

from promptsize import formats
from promptsize.base.disk import Disk
from promptsize.base.errors import PromptsizeError
from promptsize.base.files import Files
from promptsize.base.text.edits import apply_edits
from promptsize.base.text.source import Source
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.saving import save
from promptsize.fixes.verifier import Revision
from promptsize.formats.sillytavern.document import CardAsProse, CardDocument
from promptsize.formats.sillytavern.stored import containers
from promptsize.project.project import Project
from promptsize.syntax.json_nodes import Node, parse_json


def stored_json(files: Files, path: Path) -> Node:
    """Reads the JSON that a file is, or that a picture or an archive holds."""
    data = files.read(path, formats.size_limit(path))
    if containers.is_container(data):
        return containers.extract(path, data)
    return parse_json(Source.decode(path, data))


def open_card(path: Path, *, as_prose: bool = False) -> CardDocument:
    root = stored_json(Disk(), path)
    return CardAsProse(root) if as_prose else CardDocument(root)


def save_card(
    project: Project, document: CardDocument, text: str, began_as: CardDocument | None = None
) -> CardDocument:
    """Writes an edited text over the card that was just read, and returns the card as saved.

    `began_as` is the card that the text is an edit of, if that is another. Refuses what is no card.
    """
    stored, path = document.stored, document.stored.path
    edited = Source.decode(path, text.encode(errors="backslashreplace"))
    edits = began_as.edits_over(document, edited) if began_as else document.edits_for(edited)
    if not edits:
        return document
    new = apply_edits(stored.text, edits)
    if failure := project.edited({path: new.encode()}).analyse(path).failure:
        raise PromptsizeError(failure.message)
    if not (
        revision := Revision(project, {}).after(Proposal("Save", {stored: edits}, by_author=True))
    ):
        raise PromptsizeError("With this change the file is no longer a card.")
    save(revision.files.values())
    # Read from the disk, it could be a card that has replaced this one since.
    return type(document)(parse_json(Source(path, new, contained=stored.contained)))
