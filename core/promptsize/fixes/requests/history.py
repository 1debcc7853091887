"""A conversation as it stood at one request: which of its messages may change, and how."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from promptsize.base.lazy import cached_property
from promptsize.formats.chat.pieces import SYSTEM_ROLES, Piece

RECENT = 3
"""So many of the latest messages are neither stubbed nor summarised."""


class History:
    """Messages are known by their index among all of the request's."""

    def __init__(self, messages: Sequence[Piece]) -> None:
        self.messages = messages
        self.turns = [i for i, message in enumerate(messages) if message.name not in SYSTEM_ROLES]

    @cached_property
    def last_spoken(self) -> int | None:
        """The last message that a person wrote."""
        return next((i for i in reversed(self.turns) if _is_spoken(self.messages[i])), None)

    @cached_property
    def last_said(self) -> int | None:
        """The last message with a user's words, which may stand beside tool results."""
        users = (i for i in reversed(self.turns) if self.messages[i].name == "user")
        return next((i for i in users if _own_texts(self.messages[i])), None)

    @cached_property
    def prefill(self) -> list[int]:
        """The start of the reply, which the model is to go on from."""
        return list(takewhile(self._is_reply, reversed(self.turns)))

    @cached_property
    def unread(self) -> list[int]:
        """The messages with tool results that have come since the model last spoke."""
        before_prefill = reversed(self.turns[: len(self.turns) - len(self.prefill)])
        since = takewhile(lambda index: not self._is_reply(index), before_prefill)
        return [index for index in since if self.messages[index].all("result")]

    @cached_property
    def changeable(self) -> list[int]:
        untouchable = {self.last_spoken, *self.prefill}
        return [index for index in self.turns if index not in untouchable]

    @cached_property
    def read(self) -> list[int]:
        """The changeable messages that the model has seen."""
        unread = set(self.unread)
        return [index for index in self.changeable if index not in unread]

    def texts_of(self, index: int) -> Iterator[list[Piece]]:
        """Yields what can be shortened in a changeable message. A result's blocks are one text."""
        for piece in self.messages[index].pieces:
            if piece.kind == "result" or (piece.kind == "text" and index != self.last_said):
                yield piece.all("text")

    def protected_texts(self) -> Iterator[Piece]:
        """Yields the text that no stage may change: the system's, the user's last and a prefill."""
        changeable = set(self.changeable) - {self.last_said}
        for index, message in enumerate(self.messages):
            if index not in changeable:
                yield from _own_texts(message)

    def answers(self) -> Iterator[tuple[int, Piece, int, str]]:
        """Yields each result as its message's index, itself, and the index and tool of its call."""
        calls: dict[str, tuple[int, str]] = {}
        previous = self.turns[0] if self.turns else 0
        for index in self.turns:
            for piece in self.messages[index].pieces:
                if piece.kind == "result" or (piece.kind != "call" and piece.call_id in calls):
                    yield index, piece, *calls.get(piece.call_id, (previous, ""))
                elif piece.call_id:
                    calls[piece.call_id] = index, piece.name
            previous = index

    def _is_reply(self, index: int) -> bool:
        return self.messages[index].name == "assistant"


def _is_spoken(message: Piece) -> bool:
    """Tells whether a person wrote a message. Anthropic sends tool results as a user's too."""
    return message.name == "user" and not message.all("result")


def _own_texts(message: Piece) -> list[Piece]:
    return [piece for piece in message.pieces if piece.kind == "text"]
