"""The trims that an editor offers for one file, each named with what it saves."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from promptsize.fixes.draft import Draft
from promptsize.fixes.goal import Goal
from promptsize.fixes.loss_wording import headline
from promptsize.fixes.losses import losses_in
from promptsize.fixes.moving.host_goal import HostGoal
from promptsize.fixes.moving.search import moves_of, moves_to_fit
from promptsize.fixes.offer import QuickFix, lore_saving, offer
from promptsize.fixes.progress import Progress
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.strategies import Permission, strategy_for, texts_to_offer
from promptsize.fixes.tidying import tidied
from promptsize.fixes.trims import chosen
from promptsize.fixes.trims.lossy import TrimGroup
from promptsize.fixes.trims.safe import safe_trims
from promptsize.model.measuring.bundle import Bundle
from promptsize.model.measuring.cursor import is_on_heading
from promptsize.model.measuring.parts import Measured

_TIDY = "Tidy whitespace"
_MOST_SINGLE_TRIMS = 3


class TrimOffers:
    def __init__(
        self, draft: Draft, full_bundles: Sequence[Bundle], progress: Progress, name: str = ""
    ) -> None:
        """`full_bundles` hold the file and are over their budget.

        `name` is what titles call the file, if it isn't the open one.
        """
        self.name = name
        self.aim = f"to fit {name}".rstrip()
        self.draft = draft
        self.progress = progress
        self.goal = Goal(full_bundles)
        self.is_over = bool(full_bundles) or not draft.fits

    def tidy(self) -> QuickFix | None:
        trims, result = tidied(self.draft)
        return self.describe(_TIDY, result, lossy=False) if trims else None

    def to_fit(self) -> QuickFix | None:
        draft = self.draft
        fit = self.is_over and strategy_for(draft).fit(draft, self.goal, Permission(lossy=True))
        if not fit:
            return None
        safe = {trim.title for trim in safe_trims(self.goal.texts(draft))}
        lossy = any(trim.title not in safe for trim in fit.trims)
        return self.describe(f"Trim {self.aim}", fit.draft, lossy=lossy)._replace(preferred=True)

    def moved_to_fit(self) -> QuickFix | None:
        goal = self.goal if self.is_over else HostGoal(self.draft.path)
        fit = not goal.is_met(self.draft) and moves_to_fit(self.draft, goal)
        return self.describe(f"Move sections {self.aim}", fit.draft, lossy=False) if fit else None

    def rewritten(self, result: Draft) -> QuickFix:
        """Offers what a model made of the draft."""
        return self._offer("Shorten with a model", result, lossy=True)

    def singles(self) -> list[QuickFix]:
        """Lists the single trims that fit, least lossy first, and then those that save the most."""
        draft = self.draft
        groups = [(_TIDY, safe_trims(texts_to_offer(draft, self.goal)), False)]
        groups += map(self._enough_of, strategy_for(draft).alternatives(draft, self.goal))
        worthwhile = [
            (title, result, lossy)
            for title, trims, lossy in groups
            if trims and (result := draft.after(trims))
            if result.tokens < draft.tokens and self.progress.is_worthwhile(result)
        ]
        worthwhile.sort(key=lambda entry: 0 if self._fits(entry[1]) else entry[1].tokens)
        best = worthwhile[:_MOST_SINGLE_TRIMS]
        return [self.describe(title, result, lossy=lossy) for title, result, lossy in best]

    def at_cursor(self, around: Sequence[Measured], offset: int) -> Iterator[QuickFix]:
        """On a section's heading the author has picked it, so any saving there is offered."""
        is_picked = bool(around) and is_on_heading(around[-1], offset)
        for title, result, lossy in self._around_cursor(around, offset):
            if result and (is_picked or self.progress.is_worthwhile(result)):
                yield self.describe(title, result, lossy=lossy)

    def describe(self, title: str, result: Draft, *, lossy: bool) -> QuickFix:
        """Offers a result, with what it loses and saves after its title."""
        return self._offer(self._with_losses(title, result), result, lossy=lossy)

    def _offer(self, title: str, result: Draft, *, lossy: bool) -> QuickFix:
        rule = self.progress.answered(result) or ("over-budget" if self.is_over else None)
        facts = []
        if (saving := self.draft.tokens - result.tokens) > 0:
            # What a count leaves out is the same before and after.
            precision = result.precision._replace(floor=False)
            facts.append(precision.saving(saving, "token"))
        elif rule == "world-info-over-budget":
            facts += lore_saving(self.draft, result)
        if self._fits(result):
            facts.append("fits")
        if lossy and any(result.revision.freed()):
            facts.append("leaves never-trim text unprotected")
        title = f"{title} ({', '.join(facts)})" if facts else title
        return offer(title, result.revision, rule, lossy=lossy)

    def _with_losses(self, title: str, result: Draft) -> str:
        lost = headline(losses_in(self.draft, result.revision))
        if not lost:
            return title
        return f"{title}: remove {lost}" if title else f"Remove {lost}"

    def _around_cursor(
        self, around: Sequence[Measured], offset: int
    ) -> Iterator[tuple[str, Draft | None, bool]]:
        """Yields each fix's title and result, and whether it is lossy."""
        draft = self.draft
        if trim := next(filter(None, (chosen.removal(draft, part) for part in around[::-1])), None):
            yield trim.title, self._smaller(trim), True
        if moves := moves_of(draft, around):
            yield moves[0].title, draft.after(moves), False
        text = draft.trimmable(around[-1].text) if around else None
        if text and (trim := chosen.code_block_removal(text, text.passage.offset_of(offset))):
            yield trim.title, self._smaller(trim), True

    def _smaller(self, trim: Proposal) -> Draft | None:
        result = self.draft.after([trim])
        is_smaller = result and (
            result.tokens < self.draft.tokens or self.progress.answered(result)
        )
        return result if is_smaller else None

    def _enough_of(self, group: TrimGroup) -> tuple[str, list[Proposal], bool]:
        """Takes as many of a group's trims as the file needs to fit, or else all."""
        count = len(group.trims)
        if self.is_over:
            count = bisect_left(
                range(count),
                True,
                lo=1,
                key=lambda n: self._fits(self.draft.after(group.trims[:n])),
            )
        return group.title(count), group.trims[:count], True

    def _fits(self, result: Draft | None) -> bool:
        return self.is_over and self.goal.is_met(result)
