"""The failures that promptsize expects. Each message is written for the user."""


class PromptsizeError(Exception):
    """Wrong usage, or a failure to run."""


class Unreadable(PromptsizeError):
    """A file can't be decoded or parsed, or is past an input limit."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


class Unrecognised(Unreadable):
    """A file is sound as far as we can tell, but is not in the format that was tried."""
