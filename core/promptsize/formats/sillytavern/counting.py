"""What SillyTavern adds to a tokenizer's count."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from promptsize.tokenizers import Tokenizer

_GEMMA = ("<start_of_turn>", "<end_of_turn>")
MARKERS = {
    "llama3": (
        *("<|begin_of_text|>", "<|end_of_text|>"),
        *("<|start_header_id|>", "<|end_header_id|>", "<|eot_id|>"),
    ),
    "gemma2": _GEMMA,
    "gemma": _GEMMA,
    "qwen": ("<|im_start|>", "<|im_end|>", "<|endoftext|>"),
    "kimi": ("<|im_user|>", "<|im_assistant|>", "<|im_system|>", "<|im_middle|>", "<|im_end|>"),
    "mistral-nemo": ("<s>", "</s>", "[INST]", "[/INST]"),
    "deepseek": tuple(
        f"<\uff5c{name}\uff5c>"
        for name in (
            "User",
            "Assistant",
            "begin\u2581of\u2581sentence",
            "end\u2581of\u2581sentence",
        )
    ),
    "glm": ("[gMASK]", "<sop>", "<|system|>", "<|user|>", "<|assistant|>"),
}
"""The texts that are one token each to a tokenizer. SillyTavern's Mistral and Llama 2 have none."""
_MARKER = re.compile(
    r"<[|\uff5c][^<>\s]{1,40}>|<\w{1,40}\|>|</?s>|<\w{1,20}_of_turn>|\[/?[A-Z_]{4,20}\]"
)


class Message(NamedTuple):
    role: str
    content: str
    name: str = ""


class TokenCounter(NamedTuple):
    """Counts as SillyTavern does. Empty text costs nothing, since it is never sent."""

    tokenizer: Tokenizer
    api: str
    more_markers: Sequence[str] = ()
    """Those that the model's own server knows, where that does the counting."""
    source: str = ""
    """Chat Completion's provider, if it is known."""

    @property
    def is_for_claude(self) -> bool:
        return PurePath(self.tokenizer.name).name.startswith("claude")

    @property
    def markers(self) -> Sequence[str]:
        """The tokenizer's own."""
        return (*MARKERS.get(self.tokenizer.name, ()), *self.tokenizer.markers)

    @property
    def overhead(self) -> int:
        """The tokens added to any text.

        With tiktoken, Chat Completion counts a text as a whole request of one message.
        """
        return 6 if self.tokenizer.openai and self.api == "chat" else 0

    def count(self, text: str) -> int:
        """Counts a text as the editor, the lore budget and Text Completion do."""
        if not text:
            return 0
        tokenizer, known = self.tokenizer, (*self.markers, *self.more_markers)
        if not (present := sorted({each for each in known if each in text}, key=len, reverse=True)):
            return tokenizer.count(text) + self.overhead
        pieces = re.split("|".join(map(re.escape, present)), text)
        return sum(map(tokenizer.count, pieces)) + len(pieces) - 1 + self.overhead

    def framing(self, message: Message) -> int:
        """Returns what a message costs beyond its text."""
        return max(0, self.cost(message) - self.tokenizer.count(message.content))

    def cost(self, message: Message) -> int:
        """Counts a message as the Chat Completion budget does."""
        count = self.tokenizer.count
        if not message.content:
            return 0
        if self.tokenizer.openai:
            return count(message.content) + 5 + (count(message.name) + 1 if message.name else 0)
        discount = 0 if self.is_for_claude and self.source != "custom" else 2
        return count("\n\n".join(filter(None, message))) - discount


def markers_in(text: str) -> list[str]:
    """Lists what has the look of a model's special tokens."""
    return _MARKER.findall(text)
