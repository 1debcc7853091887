"""The failures that promptsize expects. Each message is written for the user."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from promptsize.base.text.source import Location


class PromptsizeError(Exception):
    """Wrong usage, or a failure to run."""


class Unreadable(PromptsizeError):
    """A file can't be decoded or parsed, or is past an input limit."""

    def __init__(self, message: str, location: "Location | None" = None) -> None:
        super().__init__(message)
        self.location = location


class Unrecognised(Unreadable):
    """A file is sound as far as we can tell, but is not in the format that was tried."""


class Forbidden(Unreadable):
    """A folder is there, but we aren't allowed to look inside."""
