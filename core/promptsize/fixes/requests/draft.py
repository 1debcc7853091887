"""A request on its way to fitting: the changes so far, and the count that they leave."""

from collections.abc import Collection, Sequence
from copy import copy

from promptsize.fixes.requests.history import History
from promptsize.fixes.requests.record import Record
from promptsize.fixes.requests.thinking import voidable_thinking
from promptsize.formats.chat.pieces import Piece, block_of, has_breakpoint
from promptsize.formats.chat.request import Request
from promptsize.syntax.json_changes import Changes
from promptsize.syntax.json_nodes import Node

_ALL_THINKING_GONE = "[thinking removed]"
_EMPTIED = "…"


class RequestDraft:
    def __init__(self, request: Request, budget: int | None) -> None:
        self.request = request
        self.budget = budget
        self.history = History(request.messages)
        """The messages that `tokens` counts and that the stages see."""
        self.count = request.tokenizer.counter([piece.text for piece in request.body.walk()])
        self.costs = [message.cost(self.count) for message in request.messages]
        self.fixed = sum(
            piece.cost(self.count) for piece in request.body.pieces if piece.kind != "message"
        )
        """What the tools and all else but the messages cost."""
        self.tokens = self.fixed + sum(self.costs)
        self.may_trim_unread = True
        self.change_count = 0
        self.stages: list[str] = []
        """The stages that changed something."""
        self.removed_thinking: list[tuple[int, Piece]] = []
        self._thinking = voidable_thinking(request)
        self._texts: dict[Node, tuple[Piece, str]] = {}
        self._summarised: Collection[int] = ()
        self._record: Record | None = None

    @property
    def fits(self) -> bool:
        return self.budget is None or self.tokens <= self.budget

    def until(self, end: int, budget: int | None) -> "RequestDraft":
        """Returns a copy that sees only the messages before `end`, under another budget."""
        other = copy(self)
        other.budget, other.history = budget, History(self.request.messages[:end])
        other.tokens = self.fixed + sum(self.costs[:end])
        other.costs, other.stages, other._texts = [*self.costs], [*self.stages], {**self._texts}
        other.removed_thinking, other._thinking = [*self.removed_thinking], [*self._thinking]
        return other

    def text(self, piece: Piece) -> str:
        return self._texts[piece.node][1] if piece.node in self._texts else piece.text

    def joined(self, pieces: Sequence[Piece]) -> str:
        return "\n".join(filter(None, map(self.text, pieces)))

    def saving(self, pieces: Sequence[Piece], text: str) -> int:
        """Returns what `rewrite` would save."""
        old = sum(self.count(self.text(piece)) for piece in pieces)
        return max(0, old - sum(map(self.count, _spread(pieces, text))))

    def rewrite(self, index: int, pieces: Sequence[Piece], text: str) -> None:
        """Puts one text in the place of some in a message, but only if that saves tokens."""
        if saving := self.saving(pieces, text):
            for piece, each in zip(pieces, _spread(pieces, text), strict=True):
                self._texts[piece.node] = piece, each
            self._save(index, saving)
            self._void_thinking(index)

    def saving_by_summary(self, going: Collection[int]) -> int:
        """Returns what taking out some messages saves, with the thinking that a summary voids."""
        trial = self.until(len(self.history.messages), None) if self._thinking else self
        trial._void_thinking(0)
        return self.tokens - trial.tokens + sum(map(trial.costs.__getitem__, going))

    def summarise(self, going: Collection[int], record: Record) -> None:
        self._void_thinking(0)
        for index in going:
            self._save(index, self.costs[index])
        self.removed_thinking = [each for each in self.removed_thinking if self.costs[each[0]]]
        self.fixed += record.tokens
        self.tokens += record.tokens
        self._summarised, self._record = going, record

    def changes(self) -> Changes:
        changes = Changes()
        for piece, text in self._texts.values():
            if text:
                changes.replace(piece.node.path, text)
            else:
                changes.remove(block_of(piece).path)
        for index, piece in self.removed_thinking:
            if self._needs_a_stand_in(index, piece):
                changes.replace(piece.node.path, {"type": "text", "text": _ALL_THINKING_GONE})
            else:
                changes.remove(piece.node.path)
        for index in self._summarised:
            changes.remove(self.request.messages[index].node.path)
        if self._record:
            self._record.write(changes)
        return changes

    def _void_thinking(self, edited: int) -> None:
        while self._thinking and self._thinking[-1][0] >= edited:
            index, piece = voided = self._thinking.pop()
            self.removed_thinking.append(voided)
            stand_in = _ALL_THINKING_GONE if self._needs_a_stand_in(index, piece) else ""
            self._save(index, piece.cost(self.count) - self.count(stand_in))

    def _needs_a_stand_in(self, index: int, block: Piece) -> bool:
        """Tells whether a block opens a message of thinking alone, which can't be left empty."""
        pieces = self.request.messages[index].pieces
        return block.node.key == 0 and all(piece.kind == "thinking" for piece in pieces)

    def _save(self, index: int, tokens: int) -> None:
        self.change_count += 1
        self.costs[index] -= tokens
        if index < len(self.history.messages):
            self.tokens -= tokens


def _spread(pieces: Sequence[Piece], text: str) -> list[str]:
    """Gives the first block the text, and empties the others, which takes them out.

    One that holds a breakpoint or other fields must stay, and providers reject an empty block.
    """
    return [text, *(_EMPTIED if has_breakpoint(each) or each.pieces else "" for each in pieces[1:])]
