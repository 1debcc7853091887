"""What to offer in an editor: few, best first, and each with a saving that was recounted."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from promptsize.base.text.edits import Edit
from promptsize.base.text.source import Source
from promptsize.checks.checking import Report
from promptsize.fixes import adjustments
from promptsize.fixes.automatic import Doubts, automatic_trims, fitted, pipeline_trims, tidied
from promptsize.fixes.draft import Draft
from promptsize.fixes.proposal import QuickFix, Trim
from promptsize.fixes.protection import Shield
from promptsize.fixes.search import Goal, overshoots
from promptsize.fixes.trims import chosen
from promptsize.fixes.trims.lossy import TrimGroup, lossy_trims
from promptsize.fixes.trims.safe import safe_trims
from promptsize.model.measuring.parts import Measured, MeasuredPart, MeasuredSection
from promptsize.model.measuring.prompt import Bundle, MeasuredPrompt
from promptsize.model.wording import counted
from promptsize.project.project import Project

_MOST_SINGLE_TRIMS = 3
_LEAST_USEFUL_SHARE = 0.02
"""Of the overshoot. A trim that saves less only clutters the menu."""
_OVERSHOOTS = (
    *("over-budget", "section-over-budget", "host-limit", "grew"),
    *("world-info-over-budget", "no-room-for-history"),
)


def quick_fixes(
    project: Project, report: Report, path: Path, start: int, end: int
) -> list[QuickFix]:
    """For a range of the file's text."""
    if project.lookup.is_budget_file(path):
        return list(adjustments.corrected_keys(project.lookup.load(path), start, end))
    prompts = [prompt for prompt in report.prompts if prompt.path == path]
    around = [(prompt, part) for prompt in prompts for part in prompt.parts_at(start)]
    rules = {finding.rule for finding in report.findings if finding.path == path}
    is_over = bool(rules.intersection(_OVERSHOOTS) or _holding(report, path))

    fixes: list[QuickFix | None] = []
    for prompt in prompts:
        fixes += adjustments.corrected_markers(prompt, start, end)
        if "never-trim-cut" in rules:
            from promptsize.fixes.above_the_cut import moves_above_the_cut

            fixes += moves_above_the_cut(prompt, project)
    if is_over and (offers := _offers_for(project, report, path)):
        at_cursor = offers.at_cursor([part for _, part in around], start)
        fixes += offers.to_fit, *at_cursor, *offers.singles
    if is_over:
        fixes += (adjustments.raised_budget(project, prompt) for prompt in prompts)
        fixes += (
            adjustments.raised_bundle_budget(project, each) for each in _holding(report, path)
        )
    for prompt, part in around[-1:]:
        # On every line of every prompt, a light bulb would only be noise.
        if isinstance(part, MeasuredSection) and (is_over or _is_on_heading(part, start)):
            fixes.append(adjustments.toggled_protection(project, prompt, part))
    return list({fix.title: fix for fix in fixes if fix}.values())


def fit_fix(project: Project, report: Report, path: Path) -> QuickFix | None:
    offers = _offers_for(project, report, path)
    return offers.to_fit if offers else None


def safe_fix(project: Project, report: Report, path: Path) -> QuickFix | None:
    offers = _offers_for(project, report, path)
    if offers is None:
        return None
    trims, result = tidied(offers.draft)
    return offers.describe("Tidy whitespace", result, lossy=False) if trims else None


class _Offers:
    def __init__(
        self, project: Project, prompts: Sequence[MeasuredPrompt], bundles: Sequence[Bundle]
    ) -> None:
        self.draft = Draft(project, prompts, Shield(project).of(prompts[0].path))
        self.goal = Goal(bundles)
        self._is_over = bool(bundles) or overshoots(self.draft)

    @cached_property
    def to_fit(self) -> QuickFix | None:
        fit = self._is_over and fitted(self.draft, self.goal, automatic_trims(self.draft))
        if not fit:
            return None
        safe = {trim.title for trim in safe_trims(self.draft.loaded_texts)}
        lossy = any(trim.title not in safe for trim in fit.trims)
        return self.describe("Trim to fit", fit.draft, lossy=lossy)._replace(preferred=True)

    @cached_property
    def singles(self) -> list[QuickFix]:
        """Those that fit, least lossy first; then those that save the most."""
        draft = self.draft
        groups: list[tuple[str, Sequence[Trim], bool]]
        if draft.is_request:
            groups = [(trim.title, [trim], True) for trim in pipeline_trims(draft, self.goal)]
        else:
            groups = [("Tidy whitespace", safe_trims(draft.loaded_texts), False)]
            groups += (self._enough_of(kind) for kind in lossy_trims(draft.loaded_texts))
        over = max(prompt.tokens - (prompt.budget or prompt.tokens) for prompt in draft.prompts)
        worthwhile = [
            (title, result, lossy)
            for title, trims, lossy in groups
            if trims and (result := draft.after(trims))
            if draft.tokens - result.tokens > max(0, over * _LEAST_USEFUL_SHARE)
        ]
        worthwhile.sort(key=lambda entry: 0 if self._fits(entry[1]) else entry[1].tokens)
        best = worthwhile[:_MOST_SINGLE_TRIMS]
        return [self.describe(title, result, lossy=lossy) for title, result, lossy in best]

    def at_cursor(self, around: Sequence[Measured], offset: int) -> Iterator[QuickFix]:
        removals = ((part, chosen.removal(self.draft, part)) for part in around[::-1])
        part, trim = next(((part, trim) for part, trim in removals if trim), (None, None))
        if part and trim:
            yield from self._single(trim, part)
        if isinstance(part, MeasuredSection) and (moved := chosen.move(self.draft, part)):
            trim, target, content = moved
            yield from (fix._replace(new_files={target: content}) for fix in self._single(trim))
        text = self.draft.trimmable(around[-1].text) if around else None
        if text and (trim := chosen.code_block_removal(text, text.passage.offset_of(offset))):
            yield from self._single(trim)

    def describe(self, title: str, result: Draft, *, lossy: bool) -> QuickFix:
        saving = self.draft.tokens - result.tokens
        exact = all(prompt.exact for prompt in result.prompts)
        facts = [f"−{counted(saving, 'token', exact)}"] * (saving > 0)
        facts += ["fits"] * self._fits(result)
        changes = {self.draft.source: _composed(self.draft.source, result)}
        title += f" ({', '.join(facts)})" * bool(facts)
        return QuickFix(title, changes, "over-budget" if self._is_over else None, lossy)

    def _single(self, trim: Trim, part: Measured | None = None) -> Iterator[QuickFix]:
        result = self.draft.after([trim])
        if result and result.tokens < self.draft.tokens:
            yield self.describe(trim.title, result, lossy=True)
        elif result and isinstance(part, MeasuredPart) and part.loads != "always":
            title = f"{trim.title} (−{counted(part.tokens, 'token')} when it loads)"
            yield self.describe("", result, lossy=True)._replace(title=title)

    def _enough_of(self, kind: TrimGroup) -> tuple[str, Sequence[Trim], bool]:
        """As many as it takes to fit, or else all."""
        count = len(kind.trims)
        if self._is_over:
            count = bisect_left(
                range(count), True, lo=1, key=lambda n: self._fits(self.draft.after(kind.trims[:n]))
            )
        return kind.title(count), kind.trims[:count], True

    def _fits(self, result: Draft | None) -> bool:
        return self._is_over and self.goal.is_met(result)


def _offers_for(project: Project, report: Report, path: Path) -> _Offers | None:
    prompts = tuple(prompt for prompt in report.prompts if prompt.path == path)
    if not prompts or Doubts(project, report).about(path):
        return None
    return _offers(project, prompts, tuple(_holding(report, path)))


# An editor asks again at every move of the cursor.
_offers = lru_cache(maxsize=1)(_Offers)


def _holding(report: Report, path: Path) -> list[Bundle]:
    """The bundles that hold the file and are over their budget."""
    held = (each for each in report.bundles if any(m.path == path for m in each.members))
    return [each for each in held if not each.fits]


def _is_on_heading(part: MeasuredSection, offset: int) -> bool:
    return part.text.passage.offset_of(offset) < part.section.body


def _composed(source: Source, result: Draft) -> Sequence[Edit]:
    """One list of edits against the original, however many steps it took."""
    if len(result.steps) == 1:
        return result.steps[0]
    return [Edit(0, len(source.text), result.source.text)]
