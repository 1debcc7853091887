"""Holds one run's sizes against their baseline ceilings."""

from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path

from promptsize.base.text.source import Location
from promptsize.checks.rules import grew
from promptsize.model.findings import Overshoot, Problem
from promptsize.model.measuring.prompt import Budgeted, Bundle
from promptsize.model.measuring.units import TOKENS
from promptsize.project.baseline import Baseline, Baselines, Ceiling, CeilingKey
from promptsize.project.project import Project

Sized = tuple[CeilingKey, Ceiling]


class Verdicts:
    def __init__(self, project: Project) -> None:
        self.baselines = Baselines(project.files, project.lookup)
        self.excused: set[CeilingKey] = set()
        self._files = project.files
        self._lost_files: dict[Path, Path | None] = {}
        self._reported: set[tuple[Path, str, str, int]] = set()
        self._is_trying_a_tokenizer = bool(project.flags.keys() & {"model", "tokenizer"})

    def instead_of(self, problem: Problem, subject: Budgeted, sized: Sized) -> list[Problem]:
        """Nothing within a ceiling, `grew` past it, and the problem itself without one."""
        gauge, now = sized
        ceiling = self.baselines.ceiling(gauge)
        if ceiling is None or ceiling.tokenizer != now.tokenizer:
            return [problem]
        if now.size <= ceiling.size:
            self.excused.add(gauge)
            return []
        messages = self._growth(subject, sized, ceiling)
        return [Problem(grew.RULE.name, problem.location, message) for message in messages]

    def on_whole(self, subject: Budgeted) -> Iterator[Problem]:
        """Against the ceiling that `baseline --all` sets on everything."""
        baseline = self.baselines.governing(subject.path.parent)
        if baseline is None:
            return
        gauge, now = sized = whole_size(subject)
        ceiling = baseline.ceilings.get(gauge)
        if ceiling is None:
            if lost := self._lost_file(baseline):
                message = grew.maybe_renamed(gauge, lost.name)
                yield Problem(grew.RULE.name, _opening(subject), message, "warning")
        elif ceiling.tokenizer != now.tokenizer:
            if not self._is_trying_a_tokenizer:
                message = grew.other_tokenizer(gauge, ceiling.tokenizer, now.tokenizer)
                yield Problem(grew.RULE.name, _opening(subject), message)
        elif now.size > ceiling.size:
            for message in self._growth(subject, sized, ceiling):
                yield Problem(grew.RULE.name, subject.beyond(TOKENS, ceiling.size), message)

    def _lost_file(self, baseline: Baseline) -> Path | None:
        """One that `baseline --all` recorded and that is no longer there."""
        if baseline.path not in self._lost_files:
            paths = (gauge.path for gauge in baseline.ceilings if gauge.rule == grew.RULE.name)
            self._lost_files[baseline.path] = next(filterfalse(self._files.is_file, paths), None)
        return self._lost_files[baseline.path]

    def _growth(self, subject: Budgeted, sized: Sized, ceiling: Ceiling) -> Iterator[str]:
        """Once for each size, though several rules may have recorded it."""
        gauge, now = sized
        key = gauge.path, gauge.name, gauge.unit, now.size
        if key not in self._reported:
            self._reported.add(key)
            exact = subject.exact or not now.tokenizer
            yield grew.growth(gauge, now.size, exact, ceiling.size)


def size_of(subject: Budgeted, rule: str, path: Path, overshoot: Overshoot) -> Sized:
    """`path` is where it is reported. A bundle is known by its budget file instead."""
    size, unit, limit = overshoot
    home = subject.path if isinstance(subject, Bundle) else path
    tokenizer = subject.tokenizer if unit.endswith(TOKENS.name) else ""
    return CeilingKey(home, subject.name or "", rule, limit, unit), Ceiling(size, tokenizer)


def whole_size(subject: Budgeted) -> Sized:
    return size_of(subject, grew.RULE.name, subject.path, Overshoot(subject.tokens, TOKENS.name))


def _opening(subject: Budgeted) -> Location:
    return subject.beyond(TOKENS, 0).first_line()
