"""Opens and saves the card inside a PNG or CHARX file as a JSON document."""

from pathlib import Path

from promptsize import formats
from promptsize.base.disk import Disk
from promptsize.base.errors import PromptsizeError
from promptsize.base.text.edits import Edit
from promptsize.base.text.source import Source
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.saving import save
from promptsize.fixes.verifier import Revision
from promptsize.formats.sillytavern.document import CardDocument
from promptsize.formats.sillytavern.stored import containers
from promptsize.project.project import Project
from promptsize.syntax.json_nodes import parse_json


def open_card(path: Path) -> CardDocument:
    return CardDocument(containers.extract(path, Disk().read(path, formats.size_limit(path))))


def save_card(project: Project, path: Path, text: str, expected: str | None = None) -> str:
    """Writes an edited card back, and returns its token.

    Refuses a text that is not a card, and a file whose card doesn't have the `expected` token.
    """
    document, data = open_card(path), text.encode(errors="backslashreplace")
    if expected not in (None, document.token):
        raise PromptsizeError(f"The card in {path.name} has changed since it was read.")
    if failure := project.edited({path: data}).analyse(path).failure:
        raise PromptsizeError(f"Line {failure.location.line}: {failure.message}")
    stored, new = document.stored, document.to_store(Source.decode(path, data))
    if new == stored.text:
        return document.token
    proposal = Proposal("Save", {stored: [Edit(0, len(stored.text), new)]}, by_author=True)
    if not (revision := Revision(project, {}).after(proposal)):
        raise PromptsizeError("With its V1 copies put back, this is no longer a card.")
    save(revision.files.values())
    # Read from the disk, the token could be that of a card that has replaced this one since.
    return CardDocument(parse_json(Source(path, new))).token
