"""Decides what `promptsize fix` does to each file, and then does it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize import formats, progress, rules, scope, wording
from promptsize.checking import judge
from promptsize.costs import pricing
from promptsize.costs.notes import cliff_notes
from promptsize.errors import PromptsizeError
from promptsize.files import Disk
from promptsize.findings import Finding
from promptsize.measuring.measurement import Bundle, Measurement
from promptsize.measuring.never_trim import title_key
from promptsize.measuring.parts import walk
from promptsize.project import Project
from promptsize.spelling import did_you_mean
from promptsize.text.source import Source
from promptsize.text.writing import write_atomically
from promptsize.trimming.automatic import automatic_trims, doubt, fitted, pipeline_trims, tidied
from promptsize.trimming.chosen import choices
from promptsize.trimming.draft import Draft
from promptsize.trimming.safe import safe_trims
from promptsize.trimming.search import Goal, overshoots
from promptsize.trimming.shield import Shield
from promptsize.trimming.trim import Trim

_MOST_OPTIONS = 8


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


class Option(NamedTuple):
    """A section that could be dropped."""

    title: str
    tokens: int
    is_enough: bool


class Refusal(NamedTuple):
    path: Path
    reason: str
    options: Sequence[Option] = ()


class Fixer:
    def __init__(self, project: Project, *, lossy: bool, drop: Sequence[str]) -> None:
        self.changes: dict[Path, Change] = {}
        self.refusals: list[Refusal] = []
        self._project = project
        self._lossy = lossy
        self._drop = {title_key(title): title for title in drop}
        self._shield = Shield(project)
        self._drafts: dict[Path, Draft] = {}

    def fix(self, selected: scope.Scope) -> list[Finding]:
        """Returns the findings that kept files from being read or trimmed."""
        report = judge(self._project, selected)
        by_file: defaultdict[Source, list[Measurement]] = defaultdict(list)
        for prompt in report.prompts:
            by_file[prompt.source].append(prompt)
        obstacles = dict.fromkeys(f for f in report.findings if rules.BY_NAME[f.rule].fixed)
        real_files = set()
        for source, prompts in progress.track(list(by_file.items()), "Trimming"):
            if finding := doubt(self._project, report, source.path):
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
            contents[path] = result.saved(data, embedded=original.source.embedded)
        for path, data in contents.items():
            write_atomically(path, data)

    def _fix_file(self, original: Draft) -> None:
        tidy = tidied(original)
        if (self._lossy or self._drop) and overshoots(tidy.draft):
            if not self._fit(original, tidy.draft, tidy.trims, Goal()):
                self.refusals.append(self._refusal(tidy.draft, _overshoot(original)))
        else:
            self._record(original, tidy.draft, tidy.trims)

    def _fix_bundle(self, bundle: Bundle) -> None:
        """From every member trimmed all it may be, each in turn takes back what it can."""
        drafts = {
            each.path: self._drafts[each.path]
            for each in bundle.members
            if each.path in self._drafts
        }
        if not drafts or _with_drafts(bundle, drafts).fits:
            return
        state = {path: self._least(draft) for path, draft in drafts.items()}
        least = _with_drafts(bundle, state)
        if not least.fits:
            largest = max(drafts.values(), key=lambda draft: draft.tokens)
            reason = (
                f'Bundle "{bundle.name}" is over its budget. '
                f"The trims allowed only get it to {least.tokens:,} tokens."
            )
            path = largest.source.path
            self.refusals.append(Refusal(path, reason, self._options(state[path], Goal([least]))))
            self.changes.pop(path, None)
            return
        for path, draft in sorted(drafts.items(), key=lambda each: each[1].tokens):
            goal = Goal([_with_drafts(bundle, state)])
            if not goal.is_met(draft):
                self._fit(draft, draft, [], goal)
            state[path] = self._drafts[path]

    def _fit(self, original: Draft, draft: Draft, made: Sequence[Trim], goal: Goal) -> bool:
        fit = fitted(draft, goal, self._permitted(draft)) if self._may_fit(draft) else None
        if fit:
            tidy = tidied(fit.draft)
            trims, result = tidy if goal.is_met(tidy.draft) else ((), fit.draft)
            self._record(original, result, [*made, *fit.trims, *trims])
        return fit is not None

    def _may_fit(self, draft: Draft) -> bool:
        return self._lossy or not draft.is_request

    def _permitted(self, draft: Draft) -> list[Trim]:
        """What the author named goes first, as if it were marked trim-first."""
        named = choices(draft) if self._drop else ()
        dropped = [trim for part, trim in named if title_key(part.name) in self._drop]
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

    def _refusal(self, draft: Draft, overshoot: str) -> Refusal:
        least = self._least(draft)
        protected = sum(prompt.never_trim_tokens for prompt in draft.prompts)
        reason = overshoot
        if least.tokens < draft.tokens:
            reason += f" The trims allowed only get it to {least.tokens:,} tokens."
        reason += f" Never-trim: {protected:,}." * bool(protected)
        reason += "".join(self._idle_drops(draft))
        return Refusal(draft.source.path, reason, self._options(least, Goal()))

    def _idle_drops(self, draft: Draft) -> Iterator[str]:
        parts = {title_key(p.name): p for prompt in draft.prompts for p in walk(prompt.parts)}
        droppable = {title_key(part.name) for part, _ in choices(draft)}
        for key, title in self._drop.items():
            if key not in parts:
                names = [part.name for part in parts.values()]
                yield f' No section is titled "{title}".{did_you_mean(title, names)}'
            elif key not in droppable:
                yield f' "{title}" stays: it holds never-trim text, a placeholder or a directive.'

    def _options(self, draft: Draft, goal: Goal) -> list[Option]:
        """The smallest sections that are enough alone, then the largest of the rest."""
        by_title: defaultdict[str, list[Trim]] = defaultdict(list)
        sizes: defaultdict[str, int] = defaultdict(int)
        for part, trim in choices(draft):
            if title_key(part.name) not in self._drop:
                by_title[part.name].append(trim)
                sizes[part.name] += part.tokens
        largest = sorted(sizes, key=lambda title: -sizes[title])[: 4 * _MOST_OPTIONS]
        options = [
            Option(title, sizes[title], goal.is_met(draft.after(by_title[title])))
            for title in largest
        ]
        enough = [option for option in options[::-1] if option.is_enough]
        return [*enough, *(option for option in options if not option.is_enough)][:_MOST_OPTIONS]


def _with_drafts(bundle: Bundle, drafts: Mapping[Path, Draft]) -> Bundle:
    for draft in drafts.values():
        bundle = draft.in_bundle(bundle)
    return bundle


def _overshoot(draft: Draft) -> str:
    for prompt in draft.prompts:
        for unit, most in prompt.limits:
            if prompt.size(unit) > most:
                return wording.overshoot(prompt, unit, most)
    return "A section is over its own budget."
