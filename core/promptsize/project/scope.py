"""What one run judges."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from promptsize.base.errors import PromptsizeError
from promptsize.base.files import exists, folder_name, is_present
from promptsize.base.memo import remembered, stored
from promptsize.model.hosts.recognition import kind_of
from promptsize.model.measuring.bundle import BundleKey
from promptsize.project.aliases import is_alias, kind_name
from promptsize.project.baseline import BASELINE
from promptsize.project.budgets import file_names
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile


class Scope(NamedTuple):
    files: Mapping[Path, Certainty] = {}
    budget_files: Sequence[Path] = ()
    bundles: Sequence[BundleKey] = ()
    links: Mapping[Path, Certainty] = {}
    """Links counted under another name, but loaded by another host, whose limits hold too."""


def named(project: Project, paths: Iterable[Path], *, cards_anywhere: bool = False) -> Scope:
    """Returns the scope of the files and folders that a user names."""
    paths, files = tuple(paths), project.files
    for path in paths:
        is_there = is_present(files, path) or files.is_folder(path) or exists(path)
        if not (is_there or project.budgets.is_budget_file(path)):
            raise PromptsizeError(f"No such file or folder: {path}")
    return _named(project, paths, cards_anywhere)


@stored
def _named(project: Project, paths: tuple[Path, ...], cards_anywhere: bool) -> Scope:
    files: dict[Path, Certainty] = {}
    links: dict[Path, Certainty] = {}
    budget_files: list[BudgetFile | None] = []
    budgets = project.budgets
    for path in paths:
        if path.name == BASELINE and project.files.is_file(path):
            path = path.parent
        if project.files.is_folder(path):
            below = project.selection.below(path, cards_anywhere=cards_anywhere)
            distinct, aliases = split_aliases(project, dict(below))
            files, links = distinct | files, aliases | links
            budget_files += budget_files_below(project, path)
        elif budgets.is_budget_file(path):
            budget_files.append(budgets.load(path))
        else:
            files[path] = Certainty.NAMED
    return around(project, files, budget_files)._replace(links=links)


def opened(project: Project, path: Path, *, forced: bool = False) -> Scope:
    """Returns the scope of a file in an editor, which opens any kind.

    `forced` makes it a prompt.
    """
    if project.budgets.is_budget_file(path):
        return named(project, [path])
    # A host also loads files from above its bundle's budget file.
    top = project.budgets.outer_top(path.parent)
    further_down = _host_bundles_in(project, top) if top else ()
    if forced:
        return around(project, {path: Certainty.NAMED}, [], further_down)
    for cards_anywhere in (True, False):
        certainty = project.selection.certainty(path, cards_anywhere=cards_anywhere)
        if certainty > Certainty.CONTENT or (
            certainty and _holds_prompts(project, path, certainty)
        ):
            return around(project, {path: certainty}, [], further_down)
    # A bundle may select strings from a file that has no prompts of its own.
    held = around(project, {path: Certainty.NONE}, [], further_down)
    return held._replace(files={}) if held.bundles else Scope()


def around(
    project: Project,
    files: Mapping[Path, Certainty],
    asked: "Iterable[BudgetFile | None]",
    elsewhere: Iterable[BundleKey] = (),
) -> Scope:
    """Adds the files' budget files, and the bundles that hold the files or are in those `asked`.

    It looks in the budget files above the files, and tries the hosts' bundles `elsewhere` too.
    """
    budget_files = dict.fromkeys(filter(None, asked))
    bundles = {BundleKey(each.path, b.path): None for each in budget_files for b in each.bundles}
    hosted = list(elsewhere)
    for paths in by_folder(files).values():
        if nearest := project.budgets.for_file(paths[0]):
            budget_files[nearest] = None
            for each in project.budgets.above(nearest.folder):
                holding = (layer for path in paths for layer in each.bundles_for(path))
                bundles |= {BundleKey(each.path, layer.path): None for layer in holding}
                hosted += (BundleKey(each.path, layer.path) for layer in each.host_bundles)
    untried = [key for key in dict.fromkeys(hosted) if key not in bundles]
    bundles |= {key: None for key in untried if _loads_any(project, key, files)}
    owners = [*(each.path for each in budget_files), *(key.budget_file for key in bundles)]
    return Scope(files, list(dict.fromkeys(owners)), list(bundles))


def by_folder(paths: Iterable[Path]) -> dict[str, list[Path]]:
    folders: dict[str, list[Path]] = {}
    for path in paths:
        folders.setdefault(folder_name(path), []).append(path)
    return folders


def budget_files_below(project: Project, folder: Path) -> "Iterator[BudgetFile | None]":
    """Yields the budget file that governs a folder, and those further down."""
    yield project.budgets.for_folder(folder)
    if not project.budgets.invocation.config:
        for name in project.files.named(folder, file_names.NAMES):
            yield project.budgets.for_file(folder / name)


def split_aliases(
    project: Project, files: Mapping[Path, Certainty]
) -> tuple[dict[Path, Certainty], dict[Path, Certainty]]:
    """Returns the prompts to count, each real file once, and the other names that hosts load."""
    targets = {path: project.files.resolve(path) for path in linked(project, files)}
    if not targets:
        return dict(files), {}
    names = {target.name for target in targets.values()}
    originals = (path for path in files if path.name in names and path not in targets)
    counted_as = {project.files.resolve(path): path for path in originals}
    distinct, links = dict(files), {}
    for link, target in targets.items():
        original = counted_as.setdefault(target, link)
        if original != link and is_alias(project, project.analyse(link, files[link]), original):
            del distinct[link]
            kind = kind_of(link)
            if kind and (kind.chained or kind.name != kind_name(original)):
                links[link] = files[link]
    return distinct, links


def linked(project: Project, paths: Iterable[Path]) -> list[Path]:
    """Lists the paths that are links, or that lie behind one."""
    found: list[Path] = []
    for folder, inside in by_folder(paths).items():
        is_linked = project.budgets.is_linked_folder(folder)
        found += inside if is_linked else filter(project.files.is_link, inside)
    return found


@remembered
def _host_bundles_in(project: Project, top: Path) -> Sequence[BundleKey]:
    try:
        budget_files = dict.fromkeys(filter(None, budget_files_below(project, top)))
    except PromptsizeError:
        # That git can't list a project is no reason to deny a file its own counts.
        return ()
    return [BundleKey(each.path, b.path) for each in budget_files for b in each.host_bundles]


def _loads_any(project: Project, key: BundleKey, paths: Collection[Path]) -> bool:
    from promptsize.project.bundles import holds_any

    return holds_any(project, key, paths)


def _holds_prompts(project: Project, path: Path, certainty: Certainty) -> bool:
    analysis = project.analyse(path, certainty)
    return bool(analysis.prompts or analysis.failure)
