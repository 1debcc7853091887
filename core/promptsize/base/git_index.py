"""What git's index says of a work tree: which files it has, and how the next commit differs."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from promptsize.base import git

LINK = "120000"
SUBMODULE = "160000"

_NAME = re.compile(r"(?:\? |[^\t]*+\t)([^\0]*+)\0")
_UNUSUAL = re.compile(r"\0(?:\?|(S(?= )|.(?= 1[26])) (\d+) (\w+) \d)[ \t]([^\0]*+)")
_UNLISTED = re.compile(rb"could not open directory '(.*/)'")


class Entry(NamedTuple):
    """Anything but a plain, tracked file that is checked out."""

    name: str
    mode: str
    """Empty if git doesn't track it."""
    blob: str
    is_left_out: bool
    """A sparse checkout doesn't want it."""


class Listing(NamedTuple):
    names: set[str]
    unusual: list[Entry]
    unlisted: list[str]
    """The folders that git wasn't allowed to open, each ending in a slash."""


def listing(top: Path, *, untracked: bool = False, all_but: Iterable[str] | None = None) -> Listing:
    """`all_but` asks for ignored files too, except in the folders of those names."""
    options = ["--others", "--exclude-standard"] if untracked else []
    if all_but is not None:
        options = ["--others", *(f"--exclude={name}/" for name in all_but)]
    with git.running(top, "ls-files", "-z", "-t", "--stage", *options) as output:
        printed, warnings = output()
    text = os.fsdecode(printed)
    unusual = _UNUSUAL.findall(f"\0{text}")
    return Listing(
        set(_NAME.findall(text)),
        [Entry(name, mode, blob, tag == "S") for tag, mode, blob, name in unusual],
        list(map(os.fsdecode, _UNLISTED.findall(warnings))),
    )


StagedChange = Literal["edited", "added", "deleted", "link"]
"""The last is any change to a link or a submodule."""


@contextmanager
def asking_staged(top: Path) -> Iterator[Callable[[], dict[str, StagedChange]]]:
    """Asks for the files that differ from HEAD in the index, by their names in the repository."""
    options = ("-z", "--cached", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
    with git.running(top, "diff", *options) as output:

        def answer() -> dict[str, StagedChange]:
            listed = git.fields(output().printed)
            return dict(zip(listed[1::2], map(_change, listed[::2]), strict=True))

        yield answer


def _change(details: str) -> StagedChange:
    modes, letter = details[: len(":100644 100644")], details[-1]
    if LINK in modes or SUBMODULE in modes:
        return "link"
    if letter == "M":
        return "edited"
    return "deleted" if letter == "D" else "added"


def committed(top: Path, path: Path) -> bytes | None:
    """Returns a file's content at HEAD."""
    try:
        return git.run(top, "cat-file", "blob", f"HEAD:{path.relative_to(top).as_posix()}")
    except git.Failure:
        return None
