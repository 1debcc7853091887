"""What a way of counting has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

# The weight of one text before a character offset. It never falls as the offset rises.
Ruler = Callable[[int], int]


class Engine(ABC):
    """Weighs text in tokens or, so that estimates add up without rounding, in fractions of one.

    Making one is cheap: its vocabulary waits for the first text.
    """

    version = ""  # changes whenever counts might
    additive = True  # whether a text weighs the same as its chunks
    markers: Sequence[str] = ()  # the special tokens that a tokenizer.json declares

    @abstractmethod
    def weigh(self, texts: Sequence[str]) -> list[int]: ...

    @abstractmethod
    def ruler(self, text: str) -> Ruler: ...

    def warm_up(self, size: int) -> None:
        """Prepares for at least `size` characters, which come after work that this may overlap."""
        return

    def trimmed(self, text: str) -> str:
        """Returns the text without any ending that is free."""
        return text

    def tokens(self, weight: int) -> int:
        return weight
