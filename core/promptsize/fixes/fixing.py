"""Decides what `promptsize fix` does to each file, and then does it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base.progress import track
from promptsize.checks.checking import judge
from promptsize.fixes import refusals
from promptsize.fixes.draft import Draft
from promptsize.fixes.mistakes import ProtectionMistakes
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.refusals import Refusal
from promptsize.fixes.saving import save
from promptsize.fixes.search import Goal
from promptsize.fixes.strategies import Permission, strategy_for, tidied
from promptsize.fixes.verifier import Revision
from promptsize.model.findings import Finding
from promptsize.model.measuring.prompt import Bundle
from promptsize.project.project import Project
from promptsize.project.scope import Scope
from promptsize.reports.costs import pricing
from promptsize.reports.costs.notes import cliff_notes


class FixedFile(NamedTuple):
    original: Draft
    result: Draft
    titles: Sequence[str]

    @property
    def notes(self) -> list[str]:
        """Side effects of the trims, such as a higher cost when too little is left to cache."""
        notes = []
        for old, new in zip(self.original.prompts, self.result.prompts, strict=True):
            if prices := pricing.of_prompt(old, self.original.project):
                notes += cliff_notes(prices, old.tokens, new.tokens)
        for place in self.result.revision.freed():
            notes.append(
                f"The text from line {place.line} is intact, but no longer never-trim. To keep it "
                "so, put <!-- never-trim --> below the heading that protected it."
            )
        return notes


class Fixer:
    def __init__(self, project: Project, *, lossy: bool, drop: Sequence[str]) -> None:
        self.changes: dict[Path, FixedFile] = {}
        self.refusals: list[Refusal] = []
        self._project = project
        self._permission = Permission(lossy, drop)
        self._must_fit = lossy or bool(drop)
        self._drafts: dict[Path, Draft] = {}

    def fix(self, selected: Scope) -> list[Finding]:
        """Returns the findings that kept files from being read or trimmed."""
        project = self._project
        report = judge(project, selected)
        obstacles = dict.fromkeys(report.obstacles)
        mistakes = ProtectionMistakes(project, report)
        start, real_files = Revision(project, selected.files), set()
        for path in track(dict.fromkeys(prompt.path for prompt in report.prompts), "Trimming"):
            if finding := mistakes.about(path):
                obstacles[finding] = None
                reason = f"Mend {finding.rule} first, since it may leave text unprotected."
                self.refusals.append(Refusal(path, reason))
            elif (real := project.files.resolve(path)) not in real_files:
                real_files.add(real)
                self._fix_file(Draft(start, path))
        if self._must_fit:
            for key in selected.bundles:
                if "over-budget" not in project.budgets.load(key.budget_file).silenced:
                    self._fix_bundle(project.bundle(key))
        return list(obstacles)

    def write(self) -> None:
        save(file for each in self.changes.values() for file in each.result.revision.files.values())

    def _fix_file(self, original: Draft) -> None:
        tidy = tidied(original)
        if self._must_fit and not tidy.draft.fits:
            if not self._fit(original, tidy.draft, tidy.trims, Goal()):
                least = self._least(tidy.draft)
                self.refusals.append(refusals.for_file(original, least, self._permission.drop))
        else:
            self._record(original, tidy.draft, tidy.trims)

    def _fix_bundle(self, bundle: Bundle) -> None:
        """Fits a bundle. With all members trimmed fully, each in turn takes back what it can."""
        drafts = {
            each.path: self._drafts[each.path]
            for each in bundle.members
            if each.path in self._drafts
        }
        if not drafts or _with_drafts(bundle, drafts.values()).fits:
            return
        least = {path: self._least(draft) for path, draft in drafts.items()}
        now = floor = _with_drafts(bundle, least.values())
        smallest_first = sorted(drafts, key=lambda path: drafts[path].tokens)
        if floor.fits:
            for path in smallest_first:
                goal, draft = Goal([now]), drafts[path]
                if not goal.is_met(draft):
                    self._fit(draft, draft, [], goal)
                now = self._drafts[path].in_bundle(now)
        if not now.fits:
            self.refusals.append(refusals.for_bundle(floor, least[smallest_first[-1]]))
            self.changes.pop(smallest_first[-1], None)

    def _fit(self, original: Draft, draft: Draft, made: Sequence[Proposal], goal: Goal) -> bool:
        fit = strategy_for(draft).fit(draft, goal, self._permission)
        if fit:
            tidy = tidied(fit.draft)
            trims, result = tidy if goal.is_met(tidy.draft) else ((), fit.draft)
            self._record(original, result, [*made, *fit.trims, *trims])
        return fit is not None

    def _record(self, original: Draft, result: Draft, trims: Sequence[Proposal]) -> None:
        path = original.path
        self._drafts[path] = result
        titles = [trim.title for trim in trims]
        if earlier := self.changes.get(path):
            original, titles = earlier.original, [*earlier.titles, *titles]
        if titles:
            self.changes[path] = FixedFile(original, result, list(dict.fromkeys(titles)))

    def _least(self, draft: Draft) -> Draft:
        return strategy_for(draft).least(draft, self._permission)


def _with_drafts(bundle: Bundle, drafts: Iterable[Draft]) -> Bundle:
    for draft in drafts:
        bundle = draft.in_bundle(bundle)
    return bundle
