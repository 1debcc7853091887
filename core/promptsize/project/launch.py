"""Starts a bundle's host as it would start in a fresh clone, so that all get the same total."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from promptsize.base.files import absolute, is_inside
from promptsize.base.memo import remembered
from promptsize.model.findings import Problem
from promptsize.model.hosts.catalogue import HostName
from promptsize.model.measuring.bundle import BundleKey
from promptsize.project.startup import Startup, startup
from promptsize.tokenizers import Tokenizer

if TYPE_CHECKING:
    from promptsize.project.project import Project


class Launch(NamedTuple):
    host: HostName
    folder: Path
    tokenizer: Tokenizer | None
    """None leaves the choice to each file."""
    is_shared: bool
    """Git doesn't ignore the budget file, so the files that it does ignore are left out."""


def launch_of(project: "Project", key: BundleKey) -> Launch | None:
    """Returns None for a bundle with no host, or whose folder is at fault."""
    budget_file = project.budgets.load(key.budget_file)
    layer = budget_file.layer_at(key.table)
    host = budget_file.host_of(layer)
    if not host or folder_fault(project, key):
        return None
    tokenizer = project.budgets.invocation.flags.tokenizer or layer.tokenizer
    # The hook lists no untracked file, so only git can tell a new one from one that it ignores.
    is_private = _unlisted(project, [key.budget_file]) and project.files.is_ignored(key.budget_file)
    return Launch(host, _folder(project, key), tokenizer, is_shared=not is_private)


def folder_fault(project: "Project", key: BundleKey) -> Problem | None:
    """Says why no host can be started in a bundle's folder."""
    if not (reason := _why_not_started(project, key)):
        return None
    budget_file = project.budgets.load(key.budget_file)
    folder = budget_file.folder_of(budget_file.layer_at(key.table))
    place = budget_file.locate((*key.table, "folder"))
    return Problem("invalid-config", place, f'The folder "{folder}" {reason}')


def _why_not_started(project: "Project", key: BundleKey) -> str | None:
    folder, root = _folder(project, key), project.budgets.outer_root(key.budget_file.parent)
    files, outside = project.files, "lies outside the project's root, so nothing in it is read."
    # Its spelling is judged first, so that nothing outside is even looked at.
    if not folder.is_relative_to(root):
        return outside
    if files.is_folder(folder):
        return None if is_inside(files, folder, root) else outside
    if files.is_file(folder):
        return "is a file. Name the folder in which the host starts."
    return "doesn't exist. It is relative to this file."


@remembered
def loaded_at(project: "Project", launch: Launch) -> Startup:
    host, folder, tokenizer, is_shared = launch
    found, dependencies = project.memo.record(startup, project, folder, host, tokenizer)
    if not is_shared:
        return found
    _, of_settings = project.memo.record(project.budgets.for_folder, folder)
    read = (Path(each.path) for each in {*dependencies} - {*of_settings} if each.kind == "content")
    private = {p for p in _unlisted(project, read) if not project.budgets.is_budget_file(p)}
    # Without an override or a setting of one's own, the host may load other files.
    return loaded_at(project.without(private), launch) if private else found


def _folder(project: "Project", key: BundleKey) -> Path:
    budget_file = project.budgets.load(key.budget_file)
    return absolute(budget_file.folder / budget_file.folder_of(budget_file.layer_at(key.table)))


def _unlisted(project: "Project", paths: Iterable[Path]) -> set[Path]:
    """Picks the files in a repository that git doesn't list, and the links to those."""
    files = project.files
    by_top: dict[Path, dict[Path, list[Path]]] = {}
    for path in filter(files.is_file, paths):
        # Git knows a file by its real folder. It may ignore a link, or what that leads to.
        for real in files.resolve(path.parent) / path.name, files.resolve(path):
            if top := project.budgets.top_level(real.parent):
                by_top.setdefault(top, {}).setdefault(real, []).append(path)
    unlisted: set[Path] = set()
    for top, inside in by_top.items():
        names = tuple(sorted({real.name for real in inside}))
        listed = {top / name for name in files.named(top, names)}
        unlisted.update(path for real in inside.keys() - listed for path in inside[real])
    return unlisted
