"""What prompts ask of a file's text, beyond what it says itself."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base.files import path_order
from promptsize.base.text.ranges import Ranges


class Claims(NamedTuple):
    protected: Ranges = Ranges()
    quoted: Ranges = Ranges()
    """What some prompt takes in inside a fence or a tag."""
    protectors: Sequence[Path] = ()
    """The files that take it in below protected text."""
    broken: Sequence[Path] = ()
    """The prompts that may mean to protect it, but have a mistake."""


def combined(claims: Iterable[Claims]) -> Claims:
    every = list(claims)
    return Claims(
        Ranges(stretch for each in every for stretch in each.protected),
        Ranges(stretch for each in every for stretch in each.quoted),
        sorted({path for each in every for path in each.protectors}, key=path_order),
        sorted({path for each in every for path in each.broken}, key=path_order),
    )
