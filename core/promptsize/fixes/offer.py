"""A verified change to offer an author in an editor."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base.text.edits import Edit
from promptsize.base.text.source import Source
from promptsize.fixes.verifier import Revision
from promptsize.model.findings import RuleName


class QuickFix(NamedTuple):
    title: str
    changes: Mapping[Source, Sequence[Edit]]
    """Each source's edits are in order and don't overlap."""
    new_files: Mapping[Path, str]
    rule: RuleName | None
    """The rule of the finding that it answers."""
    lossy: bool
    """Text is lost, so the author should see a preview."""
    preferred: bool


def offer(
    title: str,
    revision: Revision,
    rule: RuleName | None = None,
    *,
    lossy: bool = False,
    preferred: bool = False,
) -> QuickFix:
    changes = {file.original: file.edits for file in revision.files.values() if not file.is_new}
    new_files = {path: file.text for path, file in revision.files.items() if file.is_new}
    return QuickFix(title, changes, new_files, rule, lossy, preferred)
