"""The quick fixes that make a card or a lorebook fit and lose nothing."""

from collections.abc import Collection, Iterator, Sequence
from typing import get_args

from promptsize.base.lazy import cached_property
from promptsize.fixes.deferring.deferrer import Deferred, Deferrer
from promptsize.fixes.deferring.freeing import as_if_freed, fields_to_free, protected_fields
from promptsize.fixes.draft import Draft
from promptsize.fixes.offer import QuickFix, lore_saving, offer
from promptsize.fixes.settings import freeing, with_settings
from promptsize.fixes.trim_offers import TrimOffers
from promptsize.fixes.verifier import Revision
from promptsize.model import wording
from promptsize.model.deferrals import DeferralKind
from promptsize.model.measuring.parts import Measured

_KINDS: tuple[DeferralKind, ...] = get_args(DeferralKind)


class DeferralOffers:
    def __init__(self, trims: TrimOffers) -> None:
        self._draft = trims.draft
        self._progress = trims.progress
        self._own = Deferrer(trims.draft)

    @cached_property
    def for_whole_file(self) -> tuple[list[QuickFix], list[QuickFix]]:
        """Those that solve a finding, and those that only come near.

        There is one of each kind, and one that mixes them if it solves more than any other.
        """
        found = [each for kind in _KINDS if (each := self._best([kind]))]
        most = max(map(self._solved, found), default=0)
        mixed = self._best(_KINDS) if most < len(self._progress.aims) else None
        if mixed and (self._solved(mixed) > most or not found):
            found.append(mixed)
        found.sort(key=lambda each: -self._solved(each))
        solving, nearing = list[QuickFix](), list[QuickFix]()
        for each in found:
            if fix := self._offer(each):
                (solving if self._solved(each) else nearing).append(fix)
        return solving, nearing

    def at_cursor(self, offset: int) -> QuickFix | None:
        """Defers only what the cursor is in."""
        for each in self._own.found:
            places = [each.text.passage.locate(*cut) for cut in each.cuts]
            if any(at.start <= offset <= at.end for at in places or [each.text.parsed.location]):
                made = (deferrer.made([each]) for deferrer in self._deferrers)
                result = next(filter(self._is_worthwhile, filter(None, made)), None)
                return result and self._offer(result)
        return None

    def freeing_alone(self, around: Sequence[Measured]) -> Iterator[QuickFix]:
        """Frees the largest never-trim field or the one at the cursor, if trimming it could do."""
        fields = protected_fields(self._draft)
        largest = max(fields, key=lambda part: part.tokens, default=None)
        for part in fields:
            is_wanted = (part is largest or part in around) and self._progress.could_help(part)
            if is_wanted and (revision := self._freed([part.name])):
                yield offer(_freeing_title([part.name]), revision)

    def raised_lore_budget(self) -> QuickFix | None:
        draft, deferrals = self._draft, self._own.deferrals
        if not (deferrals and (roomier := deferrals.roomier_lore_budget())):
            return None
        if not (revision := with_settings(draft.revision, draft.path, roomier.values)):
            return None
        result = Draft(revision, draft.path)
        if not self._progress.is_worthwhile(result):
            return None
        title = f"Raise the lore budget to {roomier.budget}"
        return offer(title, revision, self._progress.answered(result))

    @cached_property
    def _deferrers(self) -> list[Deferrer]:
        return list(filter(None, [self._own, as_if_freed(self._own)]))

    def _best(self, kinds: Collection[DeferralKind]) -> Deferred | None:
        """Frees a field only if that solves more."""
        results = (each.fewest(each.of_kinds(kinds), self._progress) for each in self._deferrers)
        return max(
            filter(self._is_worthwhile, filter(None, results)), key=self._solved, default=None
        )

    def _is_worthwhile(self, deferred: Deferred) -> bool:
        return self._progress.is_worthwhile(deferred.draft)

    def _solved(self, deferred: Deferred) -> int:
        return len(self._progress.solved(deferred.draft))

    def _freed(self, fields: Sequence[str]) -> Revision | None:
        draft = self._draft
        return with_settings(draft.revision, draft.path, freeing(draft.prompts[0], fields))

    def _offer(self, tried: Deferred) -> QuickFix | None:
        """Makes deferrals in the real project, after freeing the fields that they take from."""
        fields = fields_to_free(self._draft, tried.chosen)
        freed = self._freed(fields) if fields else None
        deferrer = Deferrer(Draft(freed.restarted(), self._draft.path)) if freed else self._own
        if not (made := deferrer.made(tried.chosen)):
            return None
        title = f"{_freeing_title(fields)} and {made.proposal.title}" if freed else made.title
        rule = self._progress.answered(made.draft)
        fix = offer(f"{title} ({', '.join(self._facts(made))})", made.draft.revision, rule)
        return fix._replace(changes={**fix.changes, **offer("", freed).changes}) if freed else fix

    def _facts(self, made: Deferred) -> Iterator[str]:
        draft, result = self._draft, made.draft
        permanent = draft.permanent_tokens - result.permanent_tokens
        if permanent and any(each.cuts for each in made.chosen):
            yield result.precision.saving(permanent, "permanent token")
        yield from lore_saving(draft, result)
        if self._progress.is_done(result):
            yield "fits"


def _freeing_title(fields: Sequence[str]) -> str:
    names = wording.listed([f'"{each}"' for each in fields])
    return f"Free {names} from never-trim"
