"""Files that have several names, so that a write to one changes the others."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

Inode = tuple[int, int]


def shared_inode(path: Path) -> Inode | None:
    """Returns what the hard-linked names of a file have in common, or None if it has one name."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_nlink > 1 else None


def hard_links(folder: Path, others: Iterable[Path]) -> Mapping[Inode, list[Path]]:
    """Groups the names that one write would change, among a folder's own and some others."""
    found = defaultdict(list)
    for path in {*folder.iterdir(), *others}:
        if inode := shared_inode(path):
            found[inode].append(path)
    return found
