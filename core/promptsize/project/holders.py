"""Finds the prompts that import or include a file.

An editor asks this of every file that it opens, so the search goes by names where it can, and
leaves the memo few dependencies to check at each keystroke.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from promptsize import formats
from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import require_inside
from promptsize.base.memo import remembered
from promptsize.base.progress import checkpoint
from promptsize.formats.agents.search_paths import found_by
from promptsize.formats.endings import PROSE_ENDINGS
from promptsize.model.hosts.catalogue import HOSTS
from promptsize.model.hosts.recognition import kind_of
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project

_TEMPLATE_SETTINGS = frozenset({"template", "variables", "parse_as"})


@remembered
def holders_of(project: Project, path: Path) -> Mapping[Path, Certainty]:
    """Finds the files that `check` takes for prompts, and that take in the text of this one."""
    if formats.is_source(path):
        return {}
    budgets, folder = project.budgets, path.parent
    if budgets.is_in_project(folder):
        root = budgets.outer_root(folder)
        likely = [*_importers(project, root), *_naming_templates(project, root, path)]
        likely += _given_its_name(project, path)
    else:
        # Where nothing marks a project the root may be a home folder, too much to search.
        likely = list(importers_at_start(project, folder))
    return {
        each: certainty
        for each in likely
        if each != path and (certainty := project.selection.certainty(each))
        if path in _taken_in(project, each, certainty)
    }


def importers_at_start(project: Project, folder: Path) -> Iterator[Path]:
    """Yields what the hosts that follow imports load when they start in a folder."""
    root = project.budgets.root(folder)
    for name, host in HOSTS.items():
        if any(place.kind.imports for place in host.places):
            yield from found_by(name, project.files, folder, root)


@remembered
def _importers(project: Project, root: Path) -> Sequence[Path]:
    return [path for path in _able_to_import(project, root) if "@" in _text(project, path)]


@remembered
def _able_to_import(project: Project, root: Path) -> Sequence[Path]:
    """Goes by names alone, so that the list outlives an edit to any of them."""
    markdown = _ending_in(project, root, (".md",))
    return [path for path in markdown if (kind := kind_of(path)) and kind.imports]


def _naming_templates(project: Project, root: Path, path: Path) -> list[Path]:
    """Lists the templates that name a file, or name a template that does."""
    budget_file = project.budgets.for_file(path)
    layers = [budget_file.budget, *budget_file.entries] if budget_file else []
    endings = formats.TEMPLATE_ENDINGS
    if any(_TEMPLATE_SETTINGS.intersection(layer.values) for layer in layers):
        endings += PROSE_ENDINGS
    others = {each: None for each in _ending_in(project, root, endings) if each != path}
    found, latest = [], [path]
    while latest:
        names = {name for each in latest for name in formats.names_of(each)}
        latest = [each for each in others if not names.isdisjoint(_names_in(project, each))]
        found += latest
        for each in latest:
            del others[each]
    return found


def _given_its_name(project: Project, path: Path) -> Iterator[Path]:
    """Yields the templates that may include a file through a variable's sample value."""
    if budget_file := project.budgets.for_file(path):
        for entry in budget_file.entries:
            if path.name in str(entry.values.get("variables", "")):
                yield from project.selection.members(budget_file, entry)


@remembered
def _names_in(project: Project, template: Path) -> set[str]:
    return formats.included_names(_text(project, template))


def _text(project: Project, path: Path) -> str:
    checkpoint()
    files = project.files
    try:
        # This needn't be recorded, since the read depends on all that it does.
        if files.base.is_link(path):
            require_inside(files, path, project.budgets.root_of(path))
        return files.read(path).decode(errors="replace")
    except Unreadable:
        return ""


@remembered
def _ending_in(project: Project, root: Path, endings: tuple[str, ...]) -> Sequence[Path]:
    try:
        names = project.files.below(root)
    except PromptsizeError:
        # That git can't list a project is no reason to deny a file its own counts.
        return []
    return [root / name for name in names if name.lower().endswith(endings)]


@remembered
def _taken_in(project: Project, holder: Path, certainty: Certainty) -> set[Path]:
    checkpoint()
    prompts = project.analyse(holder, certainty).prompts
    inclusions = (each for prompt in prompts for each in prompt.parsed.inclusions)
    return {each.passage.location.source.path for each in inclusions}
