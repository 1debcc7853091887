"""The safe trims of a whole file, which `fix` makes whether or not it is over its budget."""

from promptsize.fixes.draft import Draft
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.search import Trimmed
from promptsize.fixes.trims.safe import safe_trims


def tidied(draft: Draft) -> Trimmed:
    """Makes the safe trims, if they save tokens. One can make room for another, so it repeats."""
    made: list[Proposal] = []
    while step := _tidier(draft):
        made += step.trims
        draft = step.draft
    return Trimmed(made, draft)


def _tidier(draft: Draft) -> Trimmed | None:
    """Tries all the kinds of safe trim at once and, if that does harm, any one."""
    trims = safe_trims(draft.own_texts)
    for attempt in filter(None, [trims, *([trim] for trim in trims if len(trims) > 1)]):
        result = draft.after(attempt)
        pairs = zip(draft.prompts, result.prompts, strict=True) if result else ()
        if result and all(new.tokens <= old.tokens for old, new in pairs):
            return Trimmed(attempt, result) if result.tokens < draft.tokens else None
    return None
