"""What a format's module provides."""

from collections.abc import Callable
from typing import NamedTuple

from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading


class Reader(NamedTuple):
    parse: Callable[[Reading], list[Prompt]]
    """Raises `Unrecognised` to pass the file on to the next format."""
    resembles: Callable[[bytes], bool] | None = None
    """A quick test of content that holds for a corrupt file too, if the format can be found so."""
