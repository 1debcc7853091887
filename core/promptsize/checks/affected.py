"""What a commit affects: everything whose verdict depends on something that it changes."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import TypeVar

from promptsize.base.dependencies import Dependency, FileChange
from promptsize.base.files import is_present, path_order
from promptsize.base.memo import stored
from promptsize.checks import judging
from promptsize.checks.checking import listings_among
from promptsize.checks.result import SharedListing, Skill
from promptsize.formats import is_source
from promptsize.model.measuring.bundle import BundleKey
from promptsize.project import scope
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project
from promptsize.project.scanning import loaded_by, within_reach
from promptsize.project.scope import Scope
from promptsize.project.staged import is_another_programs, staged_changes

_Key = TypeVar("_Key")


def affected(project: Project, named: Iterable[Path], folder: Path) -> Scope:
    """Returns the scope that a commit affects, where `named` are the staged files.

    Every prompt file is read, unless the cache knows what it depends on, but only those affected
    are counted. Of the code, only what the commit can reach is parsed.
    """
    changes = staged_changes(project, named, folder)
    root = project.budgets.root(folder)
    selected = dict(project.selection.candidates(root))
    for path in sorted((path for path, _ in changes if path not in selected), key=path_order):
        if is_present(project.files, path) and (certainty := project.selection.certainty(path)):
            selected[path] = certainty
    loaded = loaded_by(project, [path for path, _ in changes if path in selected], root)
    selected = _without_distant_code(project, selected, changes, loaded, root)
    selected = dict(project.selection.confirmed(selected.items(), root))
    linked = scope.linked(project, selected)
    files, links = scope.split_aliases(project, selected) if linked else (selected, {})
    changed_budgets = (path for path, _ in changes if project.budgets.is_budget_file(path))
    budget_files = (
        *scope.budget_files_below(project, root),
        *map(project.budgets.load, changed_budgets),
    )
    everything = scope.around(project, {}, budget_files)

    record = project.memo.record
    gathered = {
        path: record(_gather_file, project, path, certainty)
        for path, certainty in (*files.items(), *links.items())
    }
    of_files = [(path, dependencies) for path, (_, dependencies) in gathered.items()]
    of_bundles = [(key, record(_gather_bundle, project, key)[1]) for key in everything.bundles]
    # With only itself at hand, a budget file is judged without parsing the code that it lists.
    of_budget_files = [
        (path, record(judging.budget_file_result, project, path, (path,), "check")[1])
        for path in everything.budget_files
    ]
    # Any one skill brings its whole listing to be judged.
    of_files += (
        (listing.skill, record(_read_host_settings, project, listing)[1])
        for listing in listings_among(project, (gathered[path][0] for path in files))
    )
    stale = _stale(project, changes, [*of_files, *of_bundles, *of_budget_files])
    # The commit may be what makes a prompt of a file that its code loads.
    touched = _touched(of_files, stale) + sorted(loaded, key=path_order)
    touched += _newly_counted_links(project, _only(files, linked), touched, changes)
    found = scope.around(project, _only(files, touched), [])
    bundles = list(dict.fromkeys([*found.bundles, *_touched(of_bundles, stale)]))
    owners = *found.budget_files, *_touched(of_budget_files, stale)
    return Scope(found.files, list(dict.fromkeys(owners)), bundles, _only(links, touched))


def _without_distant_code(
    project: Project,
    listed: Mapping[Path, Certainty],
    changes: Sequence[FileChange],
    loaded: set[Path],
    root: Path,
) -> dict[Path, Certainty]:
    """Leaves out the code and the guesses whose text and settings are out of the changes' reach."""
    costly = {path for path, each in listed.items() if each.is_from_scan or is_source(path)}
    if not costly:
        return dict(listed)
    near = loaded | within_reach(project, {path for path, _ in changes}, listed, root)
    by_folder = scope.by_folder(costly)
    of_folders = [
        (folder, project.memo.record(_read_settings, project, paths[0])[1])
        for folder, paths in by_folder.items()
    ]
    for folder in _touched(of_folders, _stale(project, changes, of_folders)):
        near.update(by_folder[folder])
    return {path: each for path, each in listed.items() if path in near or path not in costly}


@stored
def _gather_file(project: Project, path: Path, certainty: Certainty) -> Skill | None:
    """Asks the files all that judging one would ask, and counts nothing."""
    judging.file_case(project, path, certainty, "check")
    return Skill.among(project.analyse(path, certainty).prompts)


@stored
def _gather_bundle(project: Project, key: BundleKey) -> None:
    from promptsize.project.bundles import sketch

    judging.bundle_case(project, sketch(project, key), "check")


@stored
def _read_host_settings(project: Project, listing: SharedListing) -> None:
    from promptsize.formats.agents.search_paths import Search

    host, folder, _ = listing
    _ = Search(host, project.files, folder, project.budgets.root(folder)).settings


def _read_settings(project: Project, path: Path) -> None:
    project.budgets.for_file(path)
    project.baselines.for_folder(path.parent)


def _stale(
    project: Project,
    changes: Sequence[FileChange],
    dependencies: Iterable[tuple[object, Collection[Dependency]]],
) -> Set[Dependency]:
    asked = set[Dependency]().union(*(each for _, each in dependencies))
    # Every prompt asks for the role of a pyproject.toml, which most edits leave as it was.
    unchanged = (path for path, _ in changes if is_another_programs(project, path))
    asked -= {Dependency("role", str(path)) for path in unchanged}
    return project.memo.touched_by(changes, asked)


def _newly_counted_links(
    project: Project,
    links: Collection[Path],
    touched: Iterable[Path],
    changes: Sequence[FileChange],
) -> list[Path]:
    """Lists the links that may have been counted under another name until this commit."""
    gone = (path for path, _ in changes if not is_present(project.files, path))
    if not links or any(map(project.selection.certainty, gone)):
        return list(links)
    targets = set(map(project.files.resolve, touched))
    return [link for link in links if project.files.resolve(link) in targets]


def _touched(
    dependencies: Iterable[tuple[_Key, Collection[Dependency]]], stale: Set[Dependency]
) -> list[_Key]:
    return [key for key, each in dependencies if not stale.isdisjoint(each)]


def _only(files: Mapping[Path, Certainty], paths: Iterable[Path]) -> dict[Path, Certainty]:
    return {path: files[path] for path in paths if path in files}
