"""What SillyTavern adds to a tokenizer's count."""

from typing import NamedTuple

from promptsize.tokenizers import Tokenizer


class Message(NamedTuple):
    role: str
    content: str
    name: str = ""


class TokenCounter(NamedTuple):
    """Counts as SillyTavern does. Empty text costs nothing, since it is never sent."""

    tokenizer: Tokenizer
    api: str

    @property
    def overhead(self) -> int:
        """The tokens added to any text.

        With tiktoken, Chat Completion counts a text as a whole request of one message.
        """
        return 6 if self.tokenizer.openai and self.api == "chat" else 0

    def count(self, text: str) -> int:
        """Counts a text as the editor and the lore budget do."""
        return self.tokenizer.count(text) + self.overhead if text else 0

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
        discount = 0 if self.tokenizer.name.startswith("claude") else 2
        return count("\n\n".join(filter(None, message))) - discount
