"""Which of the older messages can go, so that a provider still accepts the rest."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from promptsize.fixes.requests.history import RECENT, History
from promptsize.fixes.requests.thinking import must_keep_thinking
from promptsize.formats.chat.pieces import SYSTEM_ROLES, Piece, has_breakpoint
from promptsize.formats.chat.request import Request


class Exchange(NamedTuple):
    """Turns that a provider accepts only together, such as a call and its results."""

    indices: Sequence[int]
    opener: str
    """The role of its first turn."""
    stays: bool


class OlderTurns:
    def __init__(self, request: Request, history: History) -> None:
        self._request = request
        self._history = history
        self._exchanges = list(self._find_exchanges())
        earlier = history.changeable
        most = len(earlier) - RECENT
        self.splits = earlier[min(len(earlier) // 2, most) : most + 1] if most > 0 else []
        """Where a summary may end: from half of the history to all but its latest messages."""

    def before(self, split: int) -> list[int]:
        """Lists the turns before `split` that a summary can replace."""
        going: list[int] = []
        exchanges, start = self._exchanges, 0
        for is_free, group in groupby(exchanges, lambda e: not e.stays and e.indices[-1] < split):
            run = list(group)
            end = start + len(run)
            if is_free:
                wanted = run[0].opener if start else "user"
                removable = _removable(run, wanted, exchanges[end].opener)
                going += (index for exchange in removable for index in exchange.indices)
            start = end
        return going

    def _find_exchanges(self) -> Iterator[Exchange]:
        messages, turns = self._history.messages, self._history.turns
        needs = {index: index for index in turns}
        if self._request.dialect == "responses":
            # One reply is several items, and its reasoning is rejected without the item after it.
            for before, index in pairwise(turns):
                if messages[before].name == messages[index].name == "assistant":
                    needs[index] = before
        for index, _, call, _ in self._history.answers():
            needs[index] = min(needs[index], call)
        earliest = list(accumulate(reversed(needs.values()), min))[::-1]
        starts = [at for at, index in enumerate(turns) if earliest[at] == index]
        staying = self._staying()
        for start, end in pairwise([*starts, len(turns)]):
            indices, opener = turns[start:end], messages[turns[start]].name
            # One that opens with a result answers a call that the provider has stored.
            yield Exchange(indices, opener, opener == "tool" or not staying.isdisjoint(indices))

    def _staying(self) -> set[int]:
        history, messages = self._history, self._history.messages
        staying = set(history.turns).difference(set(history.read) - {history.last_said})
        staying.update(index for index in history.read if _is_irreplaceable(messages[index]))
        # A later system message mustn't come to the front. Claude wants each after a user's turn.
        leads = [index for index in history.turns[:-1] if messages[index + 1].name in SYSTEM_ROLES]
        staying.update(leads if self._request.dialect == "anthropic" else leads[:1])
        if must_keep_thinking(self._request):
            running = (
                history.turns
                if history.last_spoken is None
                else [index for index in history.turns if index > history.last_spoken]
            )
            staying.update(index for index in running[:1] if messages[index].all("thinking"))
        return staying


def _is_irreplaceable(message: Piece) -> bool:
    """Tells whether it holds an attachment, a cache breakpoint or something that we don't know.

    Among the last are a provider's own compaction and the tools that a search has loaded.
    """
    return any(
        piece.kind in ("attachment", "opaque") or has_breakpoint(piece) for piece in message.walk()
    )


def _removable(run: list[Exchange], wanted: str, following: str) -> list[Exchange]:
    """Picks what can go of a run, so that what takes its place opens with the `wanted` role.

    Then turns that alternated still do, and a tool call keeps the task that led to it.
    """
    openers = [exchange.opener for exchange in run]
    if wanted == following or wanted not in openers:
        return run
    kept = len(run) - 1 - openers[::-1].index(wanted)
    rest = run[kept + 1 :]
    return run[:kept] + (_removable(rest, rest[0].opener, following) if rest else [])
