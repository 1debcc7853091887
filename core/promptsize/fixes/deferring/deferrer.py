"""Makes deferrals, and finds the fewest that do. Each verdict is a recount of the edited copy."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.fixes.draft import Draft
from promptsize.fixes.losses import losses_in
from promptsize.fixes.progress import Progress
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.search import fewest
from promptsize.model.deferrals import Deferral, DeferralKind, Deferrals


class Deferred(NamedTuple):
    chosen: Sequence[Deferral]
    proposal: Proposal
    """Its title is in lower case, to stand in a sentence."""
    draft: Draft

    @property
    def title(self) -> str:
        return self.proposal.title[0].upper() + self.proposal.title[1:]


class Deferrer:
    def __init__(self, draft: Draft) -> None:
        """Finds nothing in a prompt that no chat front end sends, or that it can't assemble."""
        self.draft = draft
        self.deferrals: Deferrals | None = None
        self.found: Sequence[Deferral] = ()
        if front_end := draft.prompts[0].parsed.front_end:
            with suppress(Unreadable):
                deferrals = front_end.deferrals(draft.prompts[0])
                self.deferrals, self.found = deferrals, deferrals.found
        self.allowed = list(filter(self._is_allowed, self.found))
        """Deferred text may go unsent, so never-trim text is never deferred."""
        self._made: dict[tuple[int, ...], Deferred | None] = {}

    def of_kinds(self, kinds: Collection[DeferralKind]) -> list[Deferral]:
        return [each for each in self.allowed if each.kind in kinds]

    def made(self, chosen: Sequence[Deferral]) -> Deferred | None:
        """Returns None if one isn't allowed, the verifier refuses them, or text would be lost.

        They may have been found in the same text under other settings.
        """
        places = {each.place for each in chosen}
        key = tuple(index for index, each in enumerate(self.allowed) if each.place in places)
        if len(key) < len(places):
            return None
        if key not in self._made:
            self._made[key] = self._make([self.allowed[index] for index in key])
        return self._made[key]

    def fewest(self, candidates: Sequence[Deferral], progress: Progress) -> Deferred | None:
        """Takes the fewest that solve all that the candidates can, or all if they solve nothing."""
        everything = self.made(candidates)
        if not (everything and (solved := progress.solved(everything.draft))):
            return everything

        def suffice(some: Sequence[Deferral]) -> bool:
            result = self.made(some)
            return result is not None and progress.solved(result.draft) >= solved

        largest = sorted(candidates, key=lambda each: -each.tokens)
        count = bisect_left(range(len(largest)), True, lo=1, key=lambda n: suffice(largest[:n]))
        chosen, rest = largest[: count - 1], largest[count - 1 :]
        # The last need only be large enough.
        fitting = bisect_left(rest, True, lo=1, key=lambda each: not suffice([*chosen, each]))
        chosen.append(rest[fitting - 1])
        return self.made(fewest(chosen, suffice, len(self.draft.source.text)))

    def _make(self, chosen: Sequence[Deferral]) -> Deferred | None:
        if not (chosen and self.deferrals):
            return None
        draft, (edits, added) = self.draft, self.deferrals.additions(chosen)
        text_edits = {passage: list(each) for passage, each in added.items()}
        for each in chosen:
            if each.cuts and (text := draft.trimmable(each.text)):
                removals = (text.removal(*cut) for cut in each.cuts)
                text_edits.setdefault(text.passage, []).extend(removals)
        proposal = Proposal(self.deferrals.phrase(chosen), {draft.source: edits}, text_edits)
        result = draft.after([proposal])
        if result is None or losses_in(draft, result.revision).found:
            return None
        return Deferred(chosen, proposal, result)

    def _is_allowed(self, deferral: Deferral) -> bool:
        if not (text := self.draft.trimmable(deferral.text)):
            return False
        if deferral.cuts:
            return all(text.stands_alone(*cut) for cut in deferral.cuts)
        return not text.protected
