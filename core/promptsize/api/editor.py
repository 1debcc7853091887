"""What an editor needs beyond a verdict: changes, the cursor, quick fixes and cards."""

from promptsize.base.dependencies import FileChange
from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.saving import line_ending
from promptsize.base.watched_disk import WatchedDisk
from promptsize.base.writing import Write, take_back, write_all
from promptsize.fixes.cards import has_prose_view, open_card, save_card, stored_json
from promptsize.fixes.mistakes import ProtectionMistakes
from promptsize.fixes.offer import QuickFix
from promptsize.fixes.quick_fixes import QuickFixes
from promptsize.fixes.rewriting.rewriters import POLL_SECONDS, Command, NoAnswer, Rewriter
from promptsize.fixes.shortening import Shortened, Shortening
from promptsize.fixes.ways_forward import WayForward, advice, ways_forward
from promptsize.formats import is_source
from promptsize.formats.sillytavern.document import CardDocument
from promptsize.formats.sillytavern.prose_view.additions import additions, removal_of
from promptsize.formats.sillytavern.prose_view.reading import Section
from promptsize.formats.sillytavern.prose_view.stored import StoredCard
from promptsize.formats.sillytavern.prose_view.view import ProseView
from promptsize.model.front_end import LoreEntry
from promptsize.model.measuring.cursor import parts_at
from promptsize.model.measuring.parts import walk
from promptsize.reports.bars import Bar, bars, known_context, known_lore, never_sent, whole_bar
from promptsize.reports.paragraphs import paragraphs
from promptsize.reports.shares import Share, shared_findings, shares_of
from promptsize.syntax.markdown import markers

__all__ = [
    "POLL_SECONDS",
    "Bar",
    "CardDocument",
    "Command",
    "Edit",
    "FileChange",
    "LoreEntry",
    "NoAnswer",
    "ProseView",
    "ProtectionMistakes",
    "QuickFix",
    "QuickFixes",
    "Rewriter",
    "Section",
    "Share",
    "Shortened",
    "Shortening",
    "StoredCard",
    "WatchedDisk",
    "WayForward",
    "Write",
    "additions",
    "advice",
    "apply_edits",
    "bars",
    "has_prose_view",
    "is_source",
    "known_context",
    "known_lore",
    "line_ending",
    "markers",
    "never_sent",
    "open_card",
    "paragraphs",
    "parts_at",
    "removal_of",
    "save_card",
    "shared_findings",
    "shares_of",
    "stored_json",
    "take_back",
    "walk",
    "ways_forward",
    "whole_bar",
    "write_all",
]
