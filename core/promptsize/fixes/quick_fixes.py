"""What to offer in an editor: few, best first, and each with a saving that was recounted."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from promptsize.base.errors import PromptsizeError
from promptsize.base.memo import remembered
from promptsize.fixes import adjustments, shortening
from promptsize.fixes.deferring.offers import DeferralOffers
from promptsize.fixes.offer import QuickFix
from promptsize.fixes.shortening import Shortening
from promptsize.fixes.target import Target
from promptsize.fixes.trim_offers import TrimOffers
from promptsize.model.measuring.cursor import is_on_heading, parts_at
from promptsize.model.measuring.parts import Measured, MeasuredSection
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project.project import Project
from promptsize.reports.shares import shares_of

Offer = QuickFix | Shortening


class QuickFixes:
    """The fixes for one file that is open in an editor. `forced` makes it a prompt."""

    def __init__(self, project: Project, path: Path, *, forced: bool = False) -> None:
        self._project = project
        self._path = path
        self._forced = forced
        self._own = Target(project, path, forced=forced)
        self._shares = shares_of(project, path)
        names = {share.prompt.path: share.file_name for share in self._shares}
        holders = (Target(project, holder, name=name) for holder, name in names.items())
        self.target = max([self._own, *holders], key=lambda each: each.need)

    def at(self, first: int, last: int) -> list[QuickFix]:
        """Lists the fixes for a range of the file's text."""
        return [each for each in self.menu(first, last) if isinstance(each, QuickFix)]

    def menu(self, first: int, last: int, *, has_model: bool = False) -> list[Offer]:
        """Lists the fixes and, in their place, what a model could shorten. No model is called."""
        own, target, budgets = self._own, self.target, self._project.budgets
        if budgets.is_budget_file(self._path):
            corrected = adjustments.corrected_keys(own.start, budgets.load(self._path), first, last)
            return list(filter(None, corrected))
        around = self._around(first)
        texts = [text for prompt in own.report.prompts for text in prompt.texts()]
        texts += (text for share in self._shares for text in share.texts)
        fixes: list[Offer | None] = []
        fixes += adjustments.corrected_markers(own.start, texts, self._path, first, last)
        if "never-trim-cut" in own.rules:
            from promptsize.fixes.above_the_cut import moves_above_the_cut

            for prompt in own.report.prompts:
                fixes += moves_above_the_cut(own.start, prompt)
        shortenings = self._shortenings(first) if has_model else []
        if target.is_over and (trims := self.trims()):
            to_fit, singles = _for_whole_file(self._project, self._path, self._forced)
            parts, deferrals = [part for _, part in around], DeferralOffers(trims)
            fixes += *to_fit, *shortenings, deferrals.at_cursor(first)
            fixes += *trims.at_cursor(parts, first), *singles, *deferrals.freeing_alone(parts)
        else:
            fixes += shortenings
        for each in dict.fromkeys([target, own]):
            if each.is_over:
                fixes += _raised_budgets(each)
        if around:
            prompt, part = around[-1]
            if isinstance(part, MeasuredSection) and self._is_welcome(part, first):
                fixes.append(adjustments.toggled_protection(target.start, prompt, part))
        return list({fix.title: fix for fix in fixes if fix}.values())

    def shortening(self, trims: TrimOffers, offset: int | None) -> Shortening:
        """Picks the section at an offset or, with none, all that it takes to fit."""
        if offset is None:
            return shortening.to_fit(trims)
        if not (section := self._section_at(offset)):
            raise PromptsizeError("Put the cursor in the section to shorten.")
        return shortening.of_section(trims, section)

    def trims(self) -> TrimOffers | None:
        return self.target.trims()

    def fix_all(self) -> QuickFix | None:
        """Returns the safe trims, which an editor may apply on every save without asking."""
        trims = None if self._own.start.is_from_scan(self._path) else self._own.trims()
        return trims.tidy() if trims else None

    def _shortenings(self, offset: int) -> list[Shortening]:
        section = self._section_at(offset)
        if section and not self._is_welcome(section, offset):
            section = None
        trims = self.trims() if section or self.target.is_over else None
        if not trims:
            return []
        found = [
            shortening.to_fit(trims) if self.target.is_over else None,
            shortening.of_section(trims, section) if section else None,
        ]
        return [each for each in found if each and each.has_passages]

    def _around(self, offset: int) -> list[tuple[MeasuredPrompt, Measured]]:
        """Lists the parts around the cursor as the target counts them, outermost first."""
        if self.target is self._own:
            prompts = self._own.report.prompts
            return [(prompt, part) for prompt in prompts for part in parts_at(prompt, offset)]
        shares = (each for each in self._shares if each.prompt.path == self.target.path)
        return [(share.prompt, part) for share in shares for part in share.parts_at(offset)]

    def _section_at(self, offset: int) -> MeasuredSection | None:
        """Finds the innermost section, or takes for one all the text of a field or a message."""
        _, part = next(reversed(self._around(offset)), (None, None))
        if isinstance(part, MeasuredSection):
            return part
        if not (part and part.text) or part.kind == "import":
            return None
        whole = MeasuredSection(part.text, part.text.outline.root)
        whole.name = part.name
        return whole

    def _is_welcome(self, part: MeasuredSection, offset: int) -> bool:
        # On every line of every prompt, a light bulb would only be noise.
        return self.target.is_over or is_on_heading(part, offset)


def _raised_budgets(target: Target) -> Iterator[QuickFix | None]:
    for prompt in target.report.prompts:
        yield adjustments.raised_budget(target.start, prompt, target.name)
    for key in target.full_bundles:
        yield adjustments.raised_bundle_budget(target.start, key)


@remembered
def _for_whole_file(
    project: Project, path: Path, forced: bool
) -> tuple[Sequence[QuickFix | None], Sequence[QuickFix]]:
    """Finds the trims that don't depend on the cursor.

    They are remembered, since they are slow to find and an editor asks again at every move.
    """
    # Starting afresh lets the memo see all that they depend on.
    trims = QuickFixes(project, path, forced=forced).trims()
    if not trims:
        return (), ()
    deferrals = DeferralOffers(trims)
    solving, nearing = deferrals.for_whole_file
    to_fit = *solving, deferrals.raised_lore_budget(), trims.to_fit(), trims.moved_to_fit()
    return to_fit, [*nearing, *trims.singles()]
