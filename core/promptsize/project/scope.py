"""What one run judges: the paths that a user names, or what a commit affects."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from promptsize.base import git
from promptsize.base.errors import PromptsizeError
from promptsize.base.files import Overlay
from promptsize.model.hosts.catalogue import kind_of
from promptsize.project.baseline import BASELINE
from promptsize.project.budgets import file_names
from promptsize.project.budgets.layers import Layer
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project
from promptsize.project.selector import is_present, select_below

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile


class Scope(NamedTuple):
    files: dict[Path, Certainty]
    budget_files: "list[BudgetFile]"
    bundles: "list[tuple[BudgetFile, Layer]]"
    links: Mapping[Path, Certainty] = {}
    """Counted under another name, but loaded by another host, whose limits hold too."""


def named(project: Project, paths: Iterable[Path], *, cards_anywhere: bool = False) -> Scope:
    files: dict[Path, Certainty] = {}
    links: dict[Path, Certainty] = {}
    budget_files: list[BudgetFile | None] = []
    lookup = project.lookup
    for path in paths:
        if path.name == BASELINE and project.files.is_file(path):
            path = path.parent
        if project.files.is_folder(path):
            below = select_below(lookup, project.files, path, cards_anywhere=cards_anywhere)
            distinct, aliases = _split_aliases(project, dict(below))
            files, links = distinct | files, aliases | links
            budget_files += lookup.governing(path), *_budget_files_below(project, path)
        elif lookup.is_budget_file(path):
            budget_files.append(lookup.load(path))
        elif is_present(project.files, path) or path.exists():
            files[path] = Certainty.NAMED
        else:
            raise PromptsizeError(f"No such file or folder: {path}")
    return _complete(project, files, budget_files, files)._replace(links=links)


def opened(project: Project, path: Path, *, forced: bool = False) -> Scope:
    """For an editor, which opens every kind of file. `forced` makes it a prompt."""
    if project.lookup.is_budget_file(path):
        return named(project, [path])
    certainty = Certainty.NAMED if forced else project.certainty(path, cards_anywhere=True)
    if certainty and (certainty > Certainty.CONTENT or _holds_prompts(project, path, certainty)):
        return _complete(project, {path: certainty}, [], [path])
    return Scope({}, [], [])


def changed(project: Project, paths: Iterable[Path], folder: Path) -> Scope:
    """The selected prompts that these files, or the deletions staged in git, affect."""
    root = project.lookup.root(folder)
    deleted = git.staged_deletions(root) if project.lookup.top_level(folder) else []
    touched = {*paths, *deleted}
    selected = dict(select_below(project.lookup, project.files, root))
    selected |= {
        path: certainty
        for path in sorted(touched - selected.keys() - set(deleted))
        if is_present(project.files, path) and (certainty := project.certainty(path))
    }
    for path in sorted(filter(project.lookup.is_budget_file, touched)):
        project.lookup.load(path)
    rebased = {path.parent for path in touched if path.name == BASELINE}
    changed_budgets = [
        each
        for each in project.lookup.loaded.values()
        if each.consulted & touched or not rebased.isdisjoint(each.path.parents)
    ]
    whole_folders = rebased | {path.parent for path in touched if _lost_budget(project, path)}
    files, links = (
        {
            path: certainty
            for path, certainty in candidates.items()
            if project.budget_file(path) in changed_budgets
            or (whole_folders and not whole_folders.isdisjoint(path.parents))
            or not touched.isdisjoint(project.analyse(path, certainty).consulted)
        }
        for candidates in _split_aliases(project, selected)
    )
    emptied = [project.budget_file(path) for path in deleted if project.certainty(path)]
    scope = _complete(project, files, changed_budgets, [*files, *deleted])
    return scope._replace(budget_files=_distinct([*scope.budget_files, *emptied]), links=links)


def _lost_budget(project: Project, path: Path) -> bool:
    """Whether a budget file was deleted or lost our table, which hands its prompts to another."""
    if path.name not in file_names.NAMES or project.lookup.is_budget_file(path):
        return False
    if (top := project.lookup.top_level(path.parent)) is None:
        return False
    try:
        committed = git.run(top, "cat-file", "blob", f"HEAD:{path.relative_to(top).as_posix()}")
    except PromptsizeError:
        return False
    return file_names.is_budget_file(Overlay(project.files, {path: committed}), path)


def _complete(
    project: Project,
    files: dict[Path, Certainty],
    budget_files: "Iterable[BudgetFile | None]",
    possible_members: Iterable[Path],
) -> Scope:
    """Adds the files' budget files, and the bundles of those asked for or that hold the files."""
    asked = _distinct(budget_files)
    bundles = {(each, layer.path): layer for each in asked for layer in each.bundles}
    for path in possible_members:
        nearest = project.budget_file(path)
        for each in project.lookup.above(nearest.folder) if nearest else ():
            name = each.relative(path) if each.bundles else None
            bundles |= {(each, b.path): b for b in each.bundles if name and name in b.files}
    governing = map(project.budget_file, files)
    return Scope(
        files,
        _distinct([*asked, *governing, *(each for each, _ in bundles)]),
        [(each, layer) for (each, _), layer in bundles.items()],
    )


def _budget_files_below(project: Project, folder: Path) -> "Iterator[BudgetFile | None]":
    if not project.lookup.forced:
        names = (name for name in project.files.below(folder) if name.endswith(file_names.NAMES))
        yield from (project.budget_file(folder / name) for name in names)


def _split_aliases(
    project: Project, files: dict[Path, Certainty]
) -> tuple[dict[Path, Certainty], dict[Path, Certainty]]:
    """The prompts to count, each real file once; and the other names that hosts load them by."""
    targets = {path: project.files.resolve(path) for path in files if project.files.is_link(path)}
    names = {target.name for target in targets.values()}
    originals = (path for path in files if path.name in names and path not in targets)
    counted_as = {project.files.resolve(path): path for path in originals}
    distinct, links = dict(files), {}
    for link, target in targets.items():
        original = counted_as.setdefault(target, link)
        if original != link and _is_alias(project, link, original, files[link]):
            del distinct[link]
            kind = kind_of(link)
            # What Codex has room for depends on where an AGENTS.md stands.
            if kind and (kind.name == "agents-md" or kind.name != _kind_name(original)):
                links[link] = files[link]
    return distinct, links


def _is_alias(project: Project, link: Path, original: Path, certainty: Certainty) -> bool:
    """A link is a prompt of its own if it has other settings, or its host follows imports in it."""
    if project.configuration(link).settings != project.configuration(original).settings:
        return False
    prompts = project.analyse(link, certainty).prompts
    imports = any(part.kind == "import" for each in prompts for part in each.body.children)
    return not imports or _kind_name(link) == _kind_name(original)


def _kind_name(path: Path) -> str | None:
    kind = kind_of(path)
    return kind and kind.name


def _holds_prompts(project: Project, path: Path, certainty: Certainty) -> bool:
    analysis = project.analyse(path, certainty)
    return bool(analysis.prompts or analysis.failure)


def _distinct(budget_files: "Iterable[BudgetFile | None]") -> "list[BudgetFile]":
    return [each for each in dict.fromkeys(budget_files) if each]
