"""The programs that load agent instruction files, and what each does to them on the way."""

from pathlib import Path
from typing import TYPE_CHECKING

from promptsize.model.hosts.catalogue import HOSTS, kind_of

if TYPE_CHECKING:
    from promptsize.model.prompt import Prompt

__all__ = ["HOSTS", "has_host", "reads_linked_files"]


def has_host(prompt: "Prompt") -> bool:
    """A look that spares other prompts from loading the rest of this package."""
    return prompt.content is not None and prompt.format in ("markdown", "text")


def reads_linked_files(path: Path) -> bool:
    """Whether this is an agent's instruction file, whose reader can open a file it links to."""
    return kind_of(path) is not None
