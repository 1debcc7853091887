"""Runs the stages in order, on the conversation as it stands or as it stood at its last cut."""

from collections.abc import Callable, Iterator

from promptsize.fixes.requests.draft import RequestDraft
from promptsize.fixes.requests.stages import (
    SHRINKING,
    Options,
    tool_output_caps,
    trim_unread,
    turn_trim,
)
from promptsize.formats.chat.pieces import SYSTEM_ROLES

Stage = Callable[[RequestDraft, Options], None]
STAGE_NAMES = [stage.__name__ for stage in (tool_output_caps, *SHRINKING)]


def run(stage: Stage, draft: RequestDraft, options: Options) -> None:
    before = draft.change_count
    stage(draft, options)
    # Trimming unread results is put off until last, but is the same loss as any other trim.
    name = turn_trim.__name__ if stage is trim_unread else stage.__name__
    if draft.change_count != before:
        draft.stages = [each for each in STAGE_NAMES if each == name or each in draft.stages]


def shrunk(draft: RequestDraft, options: Options) -> RequestDraft:
    """Returns a draft that fits or, if there is none, the smallest."""
    for end, target in _earlier_cuts(draft, options.settings.headroom):
        earlier = draft.until(end, target)
        # Headroom is never worth text that the model hasn't read.
        earlier.may_trim_unread = False
        _run_until_it_fits(earlier, options)
        if earlier.fits:
            return earlier.until(len(draft.costs), draft.budget)
    _run_until_it_fits(draft, options)
    return draft


def protected_tokens(draft: RequestDraft) -> int:
    """Counts all but the turns that a stage can change."""
    history = draft.history
    changeable = sum(map(draft.costs.__getitem__, history.changeable))
    if history.last_said is not None and history.last_said in history.changeable:
        pieces = history.messages[history.last_said].pieces
        changeable -= sum(draft.count(each.text) for each in pieces if each.kind == "text")
    return draft.tokens - changeable


def _run_until_it_fits(draft: RequestDraft, options: Options) -> None:
    if draft.budget is not None and protected_tokens(draft) <= draft.budget:
        for stage in (*SHRINKING, trim_unread) if draft.may_trim_unread else SHRINKING:
            if not draft.fits:
                run(stage, draft, options)


def _earlier_cuts(draft: RequestDraft, headroom: float) -> Iterator[tuple[int, int]]:
    """Yields the request at which the headroom last ran out, with the size to cut that one to.

    Replaying the sizes of the earlier requests finds the same one until it runs out again, and
    cutting it in the same way gives the same prefix. What came after fits in the headroom. The
    request after it follows, as a large unread result can keep the first from getting there.
    """
    if not headroom or draft.budget is None:
        return
    messages, budget = draft.request.messages, draft.budget
    system = next((i for i, each in enumerate(messages) if each.name not in SYSTEM_ROLES), 0)
    room = budget - draft.fixed - sum(draft.costs[:system])
    spare = round(headroom * (budget if headroom * budget < room else room))
    ends: list[int] = []
    total, limit = draft.fixed, budget
    is_reply = [*(each.name == "assistant" for each in messages), True]
    for end, cost in enumerate(draft.costs, 1):
        total += cost
        if is_reply[end] and (end == len(messages) or not is_reply[end - 1]):
            if total > limit:
                ends, limit = [], total + spare
            ends.append(end)
    yield from ((end, budget - spare) for end in ends[:2])
