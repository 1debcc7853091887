"""What `fix --move` does for a card: it moves example dialogue out of the definition."""

import json
from collections.abc import Iterator

from promptsize.fixes.deferring.deferrer import Deferred, Deferrer
from promptsize.fixes.deferring.freeing import as_if_freed, fields_to_free
from promptsize.fixes.draft import Draft
from promptsize.fixes.progress import Progress, overshoots
from promptsize.fixes.proposal import Move
from promptsize.fixes.search import Trimmed
from promptsize.model import wording


def dialogue_moved(draft: Draft) -> Trimmed:
    """Moves that of as few fields as it can, and none if that would bring no limit nearer."""
    if not (moved := _helpful_move(Deferrer(draft))):
        return Trimmed([], draft)
    fields = wording.listed([each.name for each in moved.chosen])
    tokens = sum(each.tokens for each in moved.chosen)
    move = Move(fields, draft.path, draft.path, tokens, is_stressed=False)
    return Trimmed([moved.proposal._replace(title=moved.title, move=move)], moved.draft)


def how_to_free(draft: Draft) -> Iterator[str]:
    """Says what would let the dialogue move, if only never-trim keeps it in place."""
    freed = as_if_freed(Deferrer(draft))
    moved = freed and _helpful_move(freed)
    if moved and (fields := fields_to_free(draft, moved.chosen)):
        saving = draft.permanent_tokens - moved.draft.permanent_tokens
        yield (
            f"Once never_trim in the budget file has {json.dumps([f'!{e}' for e in fields])}, "
            f"--move can move {draft.precision.counted(saving, 'permanent token')} of example "
            f"dialogue to the examples{'' if overshoots(moved.draft) else ', which is enough'}."
        )


def room_lacking(draft: Draft) -> int:
    """Returns how many tokens a card's fixed content must lose to leave room for the chat."""
    found = overshoots(draft).items() if draft.prompts[0].parsed.front_end else ()
    return sum(excess for key, excess in found if key.rule == "no-room-for-history")


def _helpful_move(deferrer: Deferrer) -> Deferred | None:
    if not (candidates := deferrer.of_kinds(["dialogue"])):
        return None
    progress = Progress(deferrer.draft)
    moved = deferrer.fewest(candidates, progress)
    return moved if moved and progress.is_nearer(moved.draft) else None
