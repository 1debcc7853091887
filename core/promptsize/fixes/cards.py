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
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project.project import Project
from promptsize.syntax.json_nodes import Node, parse_json


def has_prose_view(prompt: MeasuredPrompt) -> bool:
    """Tells whether a prompt is a card or a lorebook that is stored as JSON."""
    return bool(prompt.parsed.front_end) and prompt.source.text[:99].lstrip().startswith("{")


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
    project: Project, path: Path, text: str, expected: str | None = None, *, as_prose: bool = False
) -> str:
    """Writes an edited card back, and returns its token.

    Refuses a text that is not a card, and a file whose card doesn't have the `expected` token.
    """
    document = open_card(path, as_prose=as_prose)
    stored = document.stored
    if expected not in (None, document.token):
        raise PromptsizeError(f"The card in {path.name} has changed since it was read.")
    edits = document.edits_for(Source.decode(path, text.encode(errors="backslashreplace")))
    if not edits:
        return document.token
    new = apply_edits(stored.text, edits)
    if failure := project.edited({path: new.encode()}).analyse(path).failure:
        raise PromptsizeError(failure.message)
    if not (
        revision := Revision(project, {}).after(Proposal("Save", {stored: edits}, by_author=True))
    ):
        raise PromptsizeError("With this change the file is no longer a card.")
    save(revision.files.values())
    # Read from the disk, the token could be that of a card that has replaced this one since.
    return CardDocument(parse_json(Source(path, new))).token
