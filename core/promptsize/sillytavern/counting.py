"""What SillyTavern adds to a tokenizer's count."""

from promptsize.tokenizers import Tokenizer


def editor_overhead(tokenizer: Tokenizer) -> int:
    """With tiktoken, SillyTavern counts any text as a whole request of one message."""
    return 6 if tokenizer.openai else 0
