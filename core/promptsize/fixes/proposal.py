"""An edit that nobody has checked yet."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base.text.edits import Edit
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Source


class Move(NamedTuple):
    """A section, or a part of one, that goes to a new file. A card's text stays in its own."""

    title: str
    origin: Path
    destination: Path
    tokens: int
    is_stressed: bool
    """Its author marked it as critical, in a title or with a word in capitals."""


class Proposal(NamedTuple):
    """A change that may span files. What it saves is found by recounting the edited copies."""

    title: str
    """What it does, such as "Join wrapped lines". One that only removes text has no title, since
    losses are read from the edits."""
    edits: Mapping[Source, Sequence[Edit]] = {}
    """Edits to the text of files."""
    text_edits: Mapping[Passage, Sequence[Edit]] = {}
    """Edits to passages, whose quoting and copies are then taken care of."""
    new_files: Mapping[Path, str] = {}
    move: Move | None = None
    by_author: bool = False
    """The author spelt out this very change, so it may touch never-trim text."""
    holder: Path | None = None
    """The file whose prompts take in the edited passages, if that may not be their own."""
