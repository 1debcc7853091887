"""How a conversation's turns depend on each other, and which of them may change."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from promptsize.formats.chat.pieces import Piece
from promptsize.formats.chat.request import Request

RECENT = 3
"""So many of the latest messages are neither stubbed nor summarised."""


def pending(turns: Sequence[Piece]) -> set[int]:
    """Finds the last user message and, if that only carries tool results, a person's last."""
    found: set[int] = set()
    for index in reversed(range(len(turns))):
        if turns[index].name == "user" and (not found or is_spoken(turns[index])):
            found.add(index)
            if is_spoken(turns[index]):
                break
    return found


def history(turns: Sequence[Piece]) -> list[int]:
    untouchable = pending(turns)
    return [index for index in range(len(turns)) if index not in untouchable]


def is_spoken(turn: Piece) -> bool:
    """Tells whether a person wrote a turn. Anthropic sends tool results as user messages too."""
    return turn.name == "user" and not turn.all("result")


def answers(turns: Sequence[Piece]) -> Iterator[tuple[int, Piece, int, str]]:
    """Yields each result as its turn's index, itself, and the index and tool of its call."""
    calls: dict[str, tuple[int, str]] = {}
    for index, turn in enumerate(turns):
        for piece in turn.pieces:
            if piece.kind == "call":
                calls[piece.call_id] = index, piece.name
            elif piece.kind == "result" or piece.call_id:
                yield index, piece, *calls.get(piece.call_id, (max(0, index - 1), ""))


def exchanges(request: Request) -> list[range]:
    """Lists runs of turns that a provider accepts only whole, such as a call and its results."""
    turns = request.turns
    needs = list(range(len(turns)))
    if request.dialect == "responses":
        # One reply is several items, and its reasoning is rejected without the item after it.
        for index, (before, turn) in enumerate(pairwise(turns), 1):
            if before.name == turn.name == "assistant":
                needs[index] = index - 1
    for index, _, call, _ in answers(turns):
        needs[index] = min(needs[index], call)
    earliest = list(accumulate(reversed(needs), min))[::-1]
    starts = [index for index, needed in enumerate(earliest) if needed == index]
    return [range(start, end) for start, end in pairwise([*starts, len(turns)])]


def older_half(request: Request) -> list[Piece]:
    """Lists the turns that a summary can replace. An exchange that holds an attachment stays."""
    turns, earlier = request.turns, history(request.turns)
    count = min(len(earlier) // 2, len(earlier) - RECENT)
    older = {index for index in earlier[: max(0, count)] if not turns[index].all("attachment")}
    going = {index for run in exchanges(request) if older.issuperset(run) for index in run}
    if not going:
        return []
    first = next(index for index in range(len(turns)) if index not in going)
    # Anthropic's conversations open with a user, and a tool call makes no sense without its task.
    if turns[first].name != "user" and (request.dialect == "anthropic" or turns[first].all("call")):
        spoken = [index for index in range(first) if is_spoken(turns[index])]
        if spoken:
            going.discard(spoken[-1])
    return [turns[index] for index in sorted(going)]
