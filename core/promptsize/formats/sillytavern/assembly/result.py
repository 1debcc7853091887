"""What assembling a prompt comes to, under either API."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from promptsize.formats.sillytavern.assembly.budget_trace import TraceRow
from promptsize.formats.sillytavern.counting import Message
from promptsize.formats.sillytavern.stored.saved_chat import Turn


class Assembly(NamedTuple):
    rows: Sequence[TraceRow]
    block_tokens: Mapping[str, int]
    prompt_tokens: int
    room_for_history: int
    """What fixed content and injections leave for chat messages. It may be negative."""
    turns_kept: Sequence[Turn]
    """The chat's messages that are sent, oldest first."""
    example_blocks_kept: int
    example_blocks_total: int
    messages: Sequence[Message] | None = None
    prompt: str | None = None
    error: str | None = None
    example_messages_kept: int = 0
    """The turns of the examples that are sent, where they are cut by turn."""
    is_example_cut: bool = False
    """The last example that is sent lacks some of its turns."""

    @property
    def chat_messages_kept(self) -> int:
        return len(self.turns_kept)
