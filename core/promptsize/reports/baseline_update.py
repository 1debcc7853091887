"""Works out what a baseline should hold today."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base import git_history
from promptsize.base.errors import PromptsizeError
from promptsize.base.files import is_inside, path_order
from promptsize.base.writing import Write, write_all
from promptsize.checks.ceilings import whole_size
from promptsize.checks.checking import judge
from promptsize.model.findings import Finding
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.project import scope
from promptsize.project.baseline import (
    BASELINE,
    Baseline,
    Ceiling,
    CeilingKey,
    Ceilings,
    dump,
)
from promptsize.project.past import files_at
from promptsize.project.project import Project


class Update(NamedTuple):
    old: Ceilings
    """The earlier ceilings, under today's paths."""
    moved: Mapping[Path, Path]
    """The new path of each renamed file that took its ceilings along."""
    new: Baseline
    refused: Ceilings
    """Today's sizes that only `may_raise` would accept."""
    obstacles: Sequence[Finding]
    """While there are any, sizes are missing or wrong, and nothing should be saved."""
    saved: bytes | None
    """What the file held when it was read."""

    def write(self) -> None:
        write_all([Write(self.new.path, self.saved, dump(self.new).encode())])


def update(project: Project, start: Path, *, everything: bool, may_raise: bool) -> Update:
    baselines = project.baselines
    existing = baselines.for_folder(start)
    path = existing.path if existing else _folder_for_new(project, start) / BASELINE
    if not is_inside(project.files, path, project.budgets.top_level(path.parent) or path.parent):
        raise PromptsizeError(f"{path} is a link to outside the project's root. Delete it first.")
    saved = project.files.read(path) if project.files.is_file(path) else None
    old = existing.ceilings if existing else {}
    report = judge(project, scope.named(project, [path.parent]), "no-baseline")
    obstacles = report.obstacles
    if existing and not may_raise:
        obstacles += (problem.finding("error") for problem in existing.problems)

    subjects: list[Budgeted] = [*report.prompts, *report.fragments, *report.bundles]
    today = dict(report.overshoots)
    if everything or any(key.is_whole for key in old):
        for key, size in map(whole_size, subjects):
            today[key] = max(size, today.get(key, size))

    moved = _moved(project, path, old, today)
    old = {key._replace(path=moved.get(key.path, key.path)): size for key, size in old.items()}
    old = _under_present_names(old, subjects)
    ceilings: dict[CeilingKey, Ceiling] = {}
    refused: dict[CeilingKey, Ceiling] = {}
    for key, size in today.items():
        nearest = baselines.for_folder(key.path.parent)
        if path.parent not in key.path.parents or (nearest and nearest.path != path):
            continue
        if may_raise or not existing or _is_tighter(key, size, old.get(key)):
            ceilings[key] = size
        else:
            refused[key] = size
            if key in old:
                ceilings[key] = old[key]
    return Update(old, moved, Baseline(path, ceilings), refused, obstacles, saved)


def _under_present_names(old: Ceilings, subjects: Sequence[Budgeted]) -> Ceilings:
    names = {(each.path, was): each.name or "" for each in subjects for was in each.former_names}
    renamed: dict[CeilingKey, Ceiling] = {}
    for key, size in old.items():
        key = key._replace(name=names.get((key.path, key.name), key.name))
        renamed[key] = max(size, renamed.get(key, size))
    return renamed


def _moved(project: Project, baseline: Path, old: Ceilings, today: Ceilings) -> dict[Path, Path]:
    """Finds the renames since the baseline was last committed."""
    was, now = ({key.path for key in ceilings} for ceilings in (old, today))
    gone = [path for path in was - now if not project.files.is_file(path)]
    top = project.budgets.top_level(baseline.parent)
    if not (gone and top and (commit := git_history.last_change(top, baseline))):
        return {}
    with files_at(top, commit, project.files) as files:
        arrived = sorted(now - was, key=path_order)
        return {old: new for new, old in files.moves(gone, arrived).items()}


def _is_tighter(key: CeilingKey, size: Ceiling, old: Ceiling | None) -> bool:
    if old is None:
        # A ceiling on a whole prompt excuses nothing. One on a new overshoot would.
        return key.is_whole
    return size.tokenizer == old.tokenizer and size.size <= old.size


def _folder_for_new(project: Project, start: Path) -> Path:
    """Returns the folder for a new baseline: beside the budget file, else the root."""
    budget_file = project.budgets.for_folder(start)
    if budget_file and start.is_relative_to(budget_file.folder):
        return budget_file.folder
    return project.budgets.root(start)
