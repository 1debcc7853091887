"""Works out what a baseline should hold today. Nothing is written."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base import git
from promptsize.checks import rules
from promptsize.checks.ceilings import whole_size
from promptsize.checks.checking import judge
from promptsize.checks.rules import grew
from promptsize.model.findings import Finding
from promptsize.model.measuring.prompt import Budgeted
from promptsize.project import scope
from promptsize.project.baseline import BASELINE, Baseline, Baselines, Ceiling, CeilingKey, Ceilings
from promptsize.project.project import Project
from promptsize.project.snapshot import snapshot


class Update(NamedTuple):
    old: Ceilings
    """Under today's paths."""
    moved: Mapping[Path, Path]
    """The new path of each renamed file that took its ceilings along."""
    new: Baseline
    refused: Ceilings
    """Today's sizes that only `may_raise` would accept."""
    obstacles: Sequence[Finding]
    """While there are any, sizes are missing or wrong, and nothing should be saved."""


def update(project: Project, start: Path, *, everything: bool, may_raise: bool) -> Update:
    baselines = Baselines(project.files, project.lookup)
    existing = baselines.governing(start)
    path = existing.path if existing else _home(project, start) / BASELINE
    old = existing.ceilings if existing else {}
    report = judge(project, scope.named(project, [path.parent]), baseline=False)
    obstacles = [each for each in report.findings if rules.BY_NAME[each.rule].always_error]
    if existing and not may_raise:
        obstacles += (Finding(p.rule, "error", p.location, p.message) for p in existing.problems)

    subjects: list[Budgeted] = [*report.prompts, *report.bundles]
    today = dict(report.overshoots)
    if everything or any(gauge.rule == grew.RULE.name for gauge in old):
        for gauge, size in map(whole_size, subjects):
            today[gauge] = max(size, today.get(gauge, size))

    moved = _moved(project, path, old, today)
    old = {g._replace(path=moved.get(g.path, g.path)): ceiling for g, ceiling in old.items()}
    ceilings: dict[CeilingKey, Ceiling] = {}
    refused: dict[CeilingKey, Ceiling] = {}
    for gauge, size in today.items():
        nearest = baselines.governing(gauge.path.parent)
        if path.parent not in gauge.path.parents or (nearest and nearest.path != path):
            continue
        if may_raise or not existing or _is_tighter(gauge, size, old.get(gauge)):
            ceilings[gauge] = size
        else:
            refused[gauge] = size
            if gauge in old:
                ceilings[gauge] = old[gauge]
    return Update(old, moved, Baseline(path, ceilings), refused, obstacles)


def _moved(project: Project, baseline: Path, old: Ceilings, today: Ceilings) -> dict[Path, Path]:
    """The renames since the baseline was last committed."""
    was, now = ({gauge.path for gauge in ceilings} for ceilings in (old, today))
    gone = [path for path in was - now if not project.files.is_file(path)]
    top = project.lookup.top_level(baseline.parent)
    if not (gone and top and (commit := git.last_change(top, baseline))):
        return {}
    with snapshot(top, commit, project.files) as files:
        return {old: new for new, old in files.moves(gone, sorted(now - was)).items()}


def _is_tighter(gauge: CeilingKey, size: Ceiling, old: Ceiling | None) -> bool:
    if old is None:
        # A ceiling on a whole prompt excuses nothing. One on a new overshoot would.
        return gauge.rule == grew.RULE.name
    return size.tokenizer == old.tokenizer and size.size <= old.size


def _home(project: Project, start: Path) -> Path:
    """Beside the budget file, else at the root."""
    budget_file = project.lookup.governing(start)
    if budget_file and start.is_relative_to(budget_file.folder):
        return budget_file.folder
    return project.lookup.root(start)
