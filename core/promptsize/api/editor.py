"""What an editor needs beyond a verdict: changes, the cursor, and a prompt's bars and shares."""

from promptsize.base.dependencies import FileChange
from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.saving import line_ending
from promptsize.base.watched_disk import WatchedDisk
from promptsize.formats import has_prose_view, is_source
from promptsize.model.front_end import LoreEntry
from promptsize.model.measuring.cursor import parts_at
from promptsize.model.measuring.parts import walk
from promptsize.reports.bars import Bar, bars, known_context, known_lore, never_sent, whole_bar
from promptsize.reports.paragraphs import paragraphs
from promptsize.reports.shares import Share, shared_findings, shares_of
from promptsize.syntax.markdown import markers

__all__ = [
    "Bar",
    "Edit",
    "FileChange",
    "LoreEntry",
    "Share",
    "WatchedDisk",
    "apply_edits",
    "bars",
    "has_prose_view",
    "is_source",
    "known_context",
    "known_lore",
    "line_ending",
    "markers",
    "never_sent",
    "paragraphs",
    "parts_at",
    "shared_findings",
    "shares_of",
    "walk",
    "whole_bar",
]
