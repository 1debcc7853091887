"""A request on its way to fitting: edits to its JSON text, and the count that they leave."""

from collections.abc import Callable, Sequence
from functools import cache

from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.source import Source
from promptsize.formats.chat.pieces import Piece
from promptsize.formats.chat.request import Request
from promptsize.syntax.json_nodes import JsonString, Node, parse_json


class RequestDraft:
    def __init__(self, request: Request, budget: int | None) -> None:
        self.request = request
        self.budget = budget
        request.tokenizer.prepare([piece.text for piece in request.body.walk() if piece.text])
        self.count: Callable[[str], int] = cache(request.tokenizer.count)
        self.tokens = request.body.cost(self.count)
        self.stages: list[str] = []
        """The stages that changed something."""
        self._texts: dict[Node, str] = {}
        self._final: list[Edit] | None = None

    @property
    def fits(self) -> bool:
        return self.budget is None or self.tokens <= self.budget

    def text(self, piece: Piece) -> str:
        # A piece with no text of its own can stand at the same node as the one inside it.
        return piece.text and self._texts.get(piece.node, piece.text)

    def cost(self, whole: Piece) -> int:
        return sum(piece.overhead + self._count(self.text(piece)) for piece in whole.walk())

    def rewrite(self, pieces: Sequence[Piece], texts: Sequence[str]) -> None:
        """Replaces the pieces' texts, but only if that saves tokens.

        An empty text takes its block out, so it can't be first.
        """
        saving = sum(map(self.cost, pieces)) - sum(map(self._count, texts))
        if saving > 0:
            self.tokens -= saving
            for piece, text in zip(pieces, texts, strict=True):
                if text != self.text(piece):
                    self._texts[piece.node] = text

    def edits(self, without: Sequence[Piece] = (), adding: Sequence[Edit] = ()) -> list[Edit]:
        """Lists the edits in order. `without` are turns to take out, none of them the last."""
        if self._final is not None:
            return self._final
        gone = {piece.node for turn in without for piece in turn.walk()}
        changed = (_edit(node, text) for node, text in self._texts.items() if node not in gone)
        return sorted([*changed, *(turn.node.removal() for turn in without), *adding])

    def after(self, edits: Sequence[Edit]) -> Request:
        request, source = self.request, self.request.root.source
        if not edits:
            return request
        root = parse_json(Source(source.path, apply_edits(source.text, edits)))
        return Request(root, request.tokenizer, request.model)

    def count_after(self, edits: Sequence[Edit]) -> int:
        return self.after(edits).body.cost(self.count)

    def finish_if_fitting(self, edits: list[Edit]) -> None:
        tokens = self.count_after(edits)
        if self.budget is not None and tokens <= self.budget:
            self._final, self.tokens = edits, tokens

    def _count(self, text: str) -> int:
        return self.count(text) if text else 0


def _edit(node: Node, text: str) -> Edit:
    if text:
        string = JsonString(node)
        return Edit(*string.location[1:], string.escape(text))
    # Providers reject an empty block. It takes the comma before it, so neighbours can go too.
    block = node if isinstance(node.key, int) else node.parent
    assert block and isinstance(block.key, int)
    previous = Node(block.source, None, block.parent, block.key - 1)
    return Edit(previous.location.end, block.location.end)
