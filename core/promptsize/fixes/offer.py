"""A verified change to offer an author in an editor."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base.text.edits import Edit
from promptsize.base.text.source import Source
from promptsize.fixes.draft import Draft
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


def lore_saving(before: Draft, after: Draft) -> Iterator[str]:
    """Says how much less lore is always on, if any less is. A card's total doesn't show that."""
    old, new = (each.prompts[0].lore_budget for each in (before, after))
    if old and new and new.tokens < old.tokens:
        yield f"{after.precision.saving(old.tokens - new.tokens, 'token')} of always-on lore"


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
