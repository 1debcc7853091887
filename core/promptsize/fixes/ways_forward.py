"""What an editor can offer when no trim fits, in order: move, rewrite, drop."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from promptsize.fixes.deferring.dialogue import dialogue_moved
from promptsize.fixes.deferring.offers import DeferralOffers
from promptsize.fixes.draft import Draft
from promptsize.fixes.goal import BrokenLimit
from promptsize.fixes.moving.search import all_moved, moves_to_fit
from promptsize.fixes.offer import QuickFix
from promptsize.fixes.remedies import remedies_for
from promptsize.fixes.trim_offers import TrimOffers
from promptsize.model import wording


class WayForward(NamedTuple):
    means: Literal["move", "rewrite", "drop"]
    phrase: str
    """What to do, with what comes of it, as in 'drop "History" (fits)'."""
    fix: QuickFix | None
    """None for a rewrite, which takes a model."""


def ways_forward(trims: TrimOffers) -> Iterator[WayForward]:
    """Each stands alone, with no trims beside it, so that it does just what it says."""
    draft, goal = trims.draft, trims.goal
    solving, nearing = DeferralOffers(trims).for_whole_file
    for fix in [*solving, *nearing][:1]:
        yield WayForward("move", fix.title[0].lower() + fix.title[1:], fix)
    if not (limit := goal.most_broken(draft)):
        return
    remedies = remedies_for(limit, draft)
    for way in remedies.ways:
        if way.means == "move" and dialogue_moved(draft).trims:
            continue
        if way.means == "move":
            fit = moves_to_fit(draft, goal)
            moved = fit.draft if fit else all_moved(draft, goal)
            phrase = f"move sections to files that load on demand ({_effect(trims, limit, moved)})"
            yield WayForward("move", phrase, trims.describe("Move sections", moved, lossy=False))
        else:
            saving = f"saves about {wording.counted(way.size, way.unit)}"
            effect = "probably fits" if way.is_enough else saving
            yield WayForward("rewrite", f"shorten the wording ({effect})", None)
    for option in remedies.options[:1]:
        if dropped := draft.after(option.trims):
            phrase = f'drop "{wording.title(option.title)}" ({_effect(trims, limit, dropped)})'
            yield WayForward("drop", phrase, trims.describe("", dropped, lossy=True))


def advice(ways: Sequence[WayForward]) -> str:
    if not ways:
        return "Nothing in it can be moved, shortened or dropped for you."
    *first, last = (way.phrase for way in ways)
    return f"You could {', '.join([*first, f'or {last}' if first else last])}."


def _effect(trims: TrimOffers, limit: BrokenLimit, result: Draft) -> str:
    if trims.goal.is_met(result):
        return "fits"
    precision = limit.subject(result).precision.in_unit(limit.unit.name)._replace(floor=False)
    saving = limit.size(trims.draft) - limit.size(result)
    return f"saves {precision.counted(saving, limit.unit.name)}"
