"""Spells a path that the user gave as the project around it does."""

from collections.abc import Iterable
from pathlib import Path

from promptsize.base import git
from promptsize.base.disk import Disk
from promptsize.base.files import StrPath, absolute
from promptsize.project.budgets import file_names


def all_anchored(paths: Iterable[StrPath]) -> list[Path]:
    disk = Disk()
    return [anchored(path, disk) for path in paths]


def anchored(given: StrPath, disk: Disk | None = None) -> Path:
    """Follows a link that leads into a project from outside, and takes the disk's own case.

    A link inside a project stays as it is, since its own name decides what it is.
    """
    disk = disk or Disk()
    path = disk.spelling(absolute(given))
    links = [each for each in (*reversed(path.parents), path) if disk.is_link(each)]
    for link in filter(disk.is_folder, links):
        real = disk.resolve(link)
        if not _is_in_a_project(disk, link.parent) and _is_in_a_project(disk, real.parent):
            return real / path.relative_to(link)
    return path


def _is_in_a_project(disk: Disk, folder: Path) -> bool:
    return any(
        git.is_top_level(each) or disk.is_file(each / file_names.OWN)
        for each in (folder, *folder.parents)
    )
