"""What a provider adds around messages, whether a request or a prompt file holds them."""

import re
from collections.abc import Sequence

from promptsize.formats.chat.pieces import SYSTEM_ROLES
from promptsize.tokenizers import Tokenizer

MESSAGE_OVERHEAD = 4
"""Three tokens of framing, and one for the role."""
_REPLY_PRIMING = 3
_PLAIN_ESTIMATES = ("estimate", "estimate-bytes")
_VERIFIED_MODELS = re.compile(r"(?:.*[/:])?gpt-(?:3\.?5|4o?)(?:[-:].*)?|")


class Framing:
    def __init__(self, tokenizer: Tokenizer, model: str | None, *, is_chat: bool = True) -> None:
        """`is_chat` says that the messages go to a Chat Completions API."""
        self.frames_all = tokenizer.name not in _PLAIN_ESTIMATES
        """False for the plain estimates: the runtimes that use them frame only history."""
        self.priming = _REPLY_PRIMING if self.frames_all else 0
        is_verified = (
            is_chat and tokenizer.openai and _VERIFIED_MODELS.fullmatch((model or "").lower())
        )
        self.estimate = "the framing of messages" if self.frames_all and not is_verified else ""

    def overheads(self, roles: Sequence[str]) -> list[int]:
        """Returns what each message costs beyond its content."""
        if self.frames_all:
            return [MESSAGE_OVERHEAD] * len(roles)
        pending = max((index for index, role in enumerate(roles) if role == "user"), default=None)
        return [
            0 if index == pending or role in SYSTEM_ROLES else MESSAGE_OVERHEAD
            for index, role in enumerate(roles)
        ]
