"""A way to make a prompt smaller, and a change to offer its author."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base.text.edits import Edit
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Source


class Trim(NamedTuple):
    """Proposed, not proven: its saving is found by recounting an edited copy."""

    title: str
    """What goes, such as "Remove the last 2 examples"."""
    edits: Sequence[Edit] = ()
    """To the text of the prompt's own file."""
    text_edits: Mapping[Passage, Sequence[Edit]] = {}
    """To passages in that file, whose quoting and copies are then taken care of."""


class QuickFix(NamedTuple):
    title: str
    changes: Mapping[Source, Sequence[Edit]]
    """Each source's edits are in order and don't overlap."""
    rule: str | None = None
    """Of the finding that it answers."""
    lossy: bool = False
    """Text is lost, so the author should see a preview."""
    preferred: bool = False
    new_files: Mapping[Path, str] = {}
