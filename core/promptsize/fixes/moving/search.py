"""The moves that make a prompt fit. Each verdict is a recount of the edited copy."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache

from promptsize.fixes.draft import Draft
from promptsize.fixes.goal import Goal
from promptsize.fixes.moving.choosing import choose, saving
from promptsize.fixes.moving.host_goal import HostGoal
from promptsize.fixes.moving.mover import Candidate, Mover
from promptsize.fixes.moving.pieces import Piece
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.search import Trimmed, fewest
from promptsize.model.measuring.parts import Measured, MeasuredSection

_MOST_SPARE = 0.25
"""Of the limit. Sections move whole unless that would leave more of it unused."""
_LEAST_KEPT = 100
"""The tokens that must stay for it to be worth taking a piece apart."""


def moves_to_fit(draft: Draft, goal: Goal | HostGoal) -> Trimmed | None:
    """Returns None if moving can't meet the goal, or the prompt is no agent's file."""
    mover = Mover(draft, goal.texts(draft))

    @cache
    def moved(chosen: frozenset[Candidate]) -> Trimmed | None:
        moves = mover.proposals(chosen)
        result = draft.after(moves) if moves else None
        return Trimmed(moves, result) if result and goal.is_met(result) else None

    def suffices(chosen: Sequence[Candidate]) -> bool:
        return moved(frozenset(chosen)) is not None

    most = saving(everything := _everything(mover))
    if not suffices(everything):
        return None
    # The limit may be in lines or on one section, so the tokens that it takes are searched for.
    need = bisect_left(range(most), True, key=lambda n: suffices(choose(mover.candidates, n)))
    chosen = choose(mover.candidates, need) if need < most else everything
    chosen.sort(key=lambda each: each.rank)
    chosen = fewest(chosen, suffices, len(draft.source.text))
    spare = _MOST_SPARE * (draft.tokens - need)
    for whole in sorted(chosen, key=lambda each: -each.saving):
        if saving(chosen) - need > spare:
            chosen = _narrowed(chosen, whole, mover.inside(whole), suffices)
    return moved(frozenset(chosen))


def _narrowed(
    chosen: list[Candidate],
    whole: Candidate,
    parts: Sequence[Candidate],
    suffices: Callable[[Sequence[Candidate]], bool],
) -> list[Candidate]:
    """Moves some parts of a piece in its place, whatever their rank: they were to go with it."""
    others = [each for each in chosen if each is not whole]

    def instead(need: int) -> list[Candidate]:
        return [*others, *choose(parts, need)]

    need = bisect_left(range(whole.saving), True, key=lambda n: suffices(instead(n)))
    narrower = instead(need)
    is_worth_it = saving(chosen) - saving(narrower) >= _LEAST_KEPT
    return narrower if is_worth_it and suffices(narrower) else chosen


def trimmed_and_moved(draft: Draft, trims: Sequence[Proposal], goal: Goal) -> Trimmed | None:
    """Trims only what moving can't make up for. It moves last, so that no trim takes a pointer."""

    def suffice(some: Sequence[Proposal]) -> bool:
        trimmed = draft.after(some)
        return trimmed is not None and goal.is_met(all_moved(trimmed, goal))

    if not (trims and suffice(trims)):
        return None
    movable = [each.piece for each in _everything(Mover(draft, goal.texts(draft)))]
    in_order = sorted(trims, key=lambda trim: _cuts_into(trim, movable))
    chosen = fewest(in_order, suffice, len(draft.source.text))
    if (trimmed := draft.after(chosen)) is None:
        return None
    moves, result = moves_to_fit(trimmed, goal) or ((), trimmed)
    return Trimmed([*chosen, *moves], result)


def all_moved(draft: Draft, goal: Goal) -> Draft:
    """Moves all that can move of what breaks the goal."""
    return every_move(draft, goal).draft


def every_move(draft: Draft, goal: Goal | HostGoal) -> Trimmed:
    mover = Mover(draft, goal.texts(draft))
    moves = mover.proposals(_everything(mover))
    result = draft.after(moves) if moves else None
    return Trimmed(moves, result) if result else Trimmed([], draft)


def moves_of(draft: Draft, around: Sequence[Measured]) -> list[Proposal]:
    """Returns what moves the innermost of some nested sections that may move, if any may."""
    sections = [each.section for each in around if isinstance(each, MeasuredSection)]
    text = draft.trimmable(around[-1].text) if sections else None
    mover = Mover(draft, [text] if text else [])
    whole = [c for c in mover.candidates if not c.piece.part and c.piece.section in sections]
    return mover.proposals(whole[-1:])


def _cuts_into(trim: Proposal, pieces: Sequence[Piece]) -> bool:
    return any(
        edit.start < piece.end and piece.start < edit.end
        for piece in pieces
        for edit in trim.text_edits.get(piece.text.passage, ())
    )


def _everything(mover: Mover) -> list[Candidate]:
    outermost: list[Candidate] = []
    for each in mover.candidates:
        if not (outermost and outermost[-1].piece.holds(each.piece)):
            outermost.append(each)
    return outermost
