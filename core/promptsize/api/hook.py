"""What a commit affects."""

from promptsize.checks.affected import affected
from promptsize.project.staged import StagedDisk

__all__ = ["StagedDisk", "affected"]
