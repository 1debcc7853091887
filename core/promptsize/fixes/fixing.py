"""Decides what `promptsize fix` does to each file, and then does it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize import formats
from promptsize.base import progress
from promptsize.base.errors import PromptsizeError
from promptsize.base.files import Disk
from promptsize.base.text.source import Source
from promptsize.base.writing import write_atomically
from promptsize.checks import rules
from promptsize.checks.checking import judge
from promptsize.fixes import refusals
from promptsize.fixes.automatic import Doubts, automatic_trims, fitted, pipeline_trims, tidied
from promptsize.fixes.draft import Draft
from promptsize.fixes.proposal import Trim
from promptsize.fixes.protection import Shield
from promptsize.fixes.refusals import Refusal
from promptsize.fixes.search import Goal, overshoots
from promptsize.fixes.trims.chosen import choices
from promptsize.fixes.trims.safe import safe_trims
from promptsize.model.findings import Finding
from promptsize.model.measuring.never_trim import title_key
from promptsize.model.measuring.prompt import Bundle, MeasuredPrompt
from promptsize.project import scope
from promptsize.project.project import Project
from promptsize.reports.costs import pricing
from promptsize.reports.costs.notes import cliff_notes


class Change(NamedTuple):
    original: Draft
    result: Draft
    titles: Sequence[str]

    @property
    def price_notes(self) -> list[str]:
        """A trim can raise the cost, by making a prompt too short to be cached."""
        notes = []
        for old, new in zip(self.original.prompts, self.result.prompts, strict=True):
            if prices := pricing.of_prompt(old, self.original.project):
                notes += cliff_notes(prices, old.tokens, new.tokens)
        return notes


class Fixer:
    def __init__(self, project: Project, *, lossy: bool, drop: Sequence[str]) -> None:
        self.changes: dict[Path, Change] = {}
        self.refusals: list[Refusal] = []
        self._project = project
        self._lossy = lossy
        self._drop = drop
        self._shield = Shield(project)
        self._drafts: dict[Path, Draft] = {}

    def fix(self, selected: scope.Scope) -> list[Finding]:
        """Returns the findings that kept files from being read or trimmed."""
        report = judge(self._project, selected)
        by_file: defaultdict[Source, list[MeasuredPrompt]] = defaultdict(list)
        for prompt in report.prompts:
            by_file[prompt.source].append(prompt)
        obstacles = dict.fromkeys(f for f in report.findings if rules.BY_NAME[f.rule].always_error)
        doubts = Doubts(self._project, report)
        real_files = set()
        for source, prompts in progress.track(list(by_file.items()), "Trimming"):
            if finding := doubts.about(source.path):
                obstacles[finding] = None
                reason = f"Mend {finding.rule} first, since it may leave text unprotected."
                self.refusals.append(Refusal(source.path, reason))
            elif (real := self._project.files.resolve(source.path)) not in real_files:
                real_files.add(real)
                self._fix_file(Draft(self._project, prompts, self._shield.of(source.path)))
        for budget_file, layer in selected.bundles if self._lossy or self._drop else ():
            if budget_file.severities.get("over-budget") != "off":
                self._fix_bundle(self._project.bundle(budget_file, layer))
        return list(obstacles)

    def write(self) -> None:
        """Each file is whole at every moment, and none is written unless all could be made."""
        contents = {}
        for path, (original, result, _) in self.changes.items():
            data = Disk().read(path, formats.size_limit(path))
            now = self._project.analyse_as_if(path, data).prompts
            if not now or now[0].source.text != original.source.text:
                raise PromptsizeError(f"{path} changed while it was being fixed. Run fix again.")
            contents[path] = result.saved(data, contained=original.source.contained)
        for path, data in contents.items():
            write_atomically(path, data)

    def _fix_file(self, original: Draft) -> None:
        tidy = tidied(original)
        if (self._lossy or self._drop) and overshoots(tidy.draft):
            if not self._fit(original, tidy.draft, tidy.trims, Goal()):
                least = self._least(tidy.draft)
                self.refusals.append(refusals.for_file(original, least, self._drop))
        else:
            self._record(original, tidy.draft, tidy.trims)

    def _fix_bundle(self, bundle: Bundle) -> None:
        """From every member trimmed all it may be, each in turn takes back what it can."""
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
        for path in smallest_first if floor.fits else ():
            goal, draft = Goal([now]), drafts[path]
            if not goal.is_met(draft):
                self._fit(draft, draft, [], goal)
            now = self._drafts[path].in_bundle(now)
        if not now.fits:
            self.refusals.append(refusals.for_bundle(floor, least[smallest_first[-1]]))
            self.changes.pop(smallest_first[-1], None)

    def _fit(self, original: Draft, draft: Draft, made: Sequence[Trim], goal: Goal) -> bool:
        if draft.is_request and not self._lossy:
            return False
        fit = fitted(draft, goal, self._permitted(draft))
        if fit:
            tidy = tidied(fit.draft)
            trims, result = tidy if goal.is_met(tidy.draft) else ((), fit.draft)
            self._record(original, result, [*made, *fit.trims, *trims])
        return fit is not None

    def _permitted(self, draft: Draft) -> list[Trim]:
        """What the author named goes first, as if it were marked trim-first."""
        keys = set(map(title_key, self._drop))
        named = choices(draft) if keys else ()
        dropped = [trim for part, trim in named if title_key(part.name) in keys]
        rest = automatic_trims(draft) if self._lossy else safe_trims(draft.loaded_texts)
        return [*dropped, *rest]

    def _record(self, original: Draft, result: Draft, trims: Sequence[Trim]) -> None:
        path = original.source.path
        self._drafts[path] = result
        titles = [trim.title for trim in trims]
        if earlier := self.changes.get(path):
            original, titles = earlier.original, [*earlier.titles, *titles]
        if titles:
            self.changes[path] = Change(original, result, list(dict.fromkeys(titles)))

    def _least(self, draft: Draft) -> Draft:
        """As small as the trims allowed can make it."""
        if draft.is_request:
            alternatives = pipeline_trims(draft, Goal(), budget=1) if self._lossy else []
            results = filter(None, (draft.after([trim]) for trim in alternatives))
            return min(results, key=lambda result: result.tokens, default=draft)
        return draft.after(self._permitted(draft)) or draft


def _with_drafts(bundle: Bundle, drafts: Iterable[Draft]) -> Bundle:
    for draft in drafts:
        bundle = draft.in_bundle(bundle)
    return bundle
