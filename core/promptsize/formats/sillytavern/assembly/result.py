"""What assembling a prompt comes to, under either API."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from promptsize.formats.sillytavern.assembly.budget_trace import TraceRow
from promptsize.formats.sillytavern.counting import Message


class Assembly(NamedTuple):
    rows: Sequence[TraceRow]
    block_tokens: Mapping[str, int]
    prompt_tokens: int
    room_for_history: int
    """What fixed content and injections leave for chat messages. It may be negative."""
    chat_messages_kept: int
    example_blocks_kept: int
    example_blocks_total: int
    messages: Sequence[Message] | None = None
    prompt: str | None = None
    error: str | None = None
