"""The fixes that an editor offers, and the means to write their new files."""

from promptsize.base.writing import Write, take_back, write_all
from promptsize.fixes.mistakes import ProtectionMistakes
from promptsize.fixes.offer import QuickFix
from promptsize.fixes.quick_fixes import QuickFixes
from promptsize.fixes.rewriting.rewriters import POLL_SECONDS, Command, NoAnswer, Rewriter
from promptsize.fixes.shortening import Shortened, Shortening
from promptsize.fixes.ways_forward import WayForward, advice, ways_forward

__all__ = [
    "POLL_SECONDS",
    "Command",
    "NoAnswer",
    "ProtectionMistakes",
    "QuickFix",
    "QuickFixes",
    "Rewriter",
    "Shortened",
    "Shortening",
    "WayForward",
    "Write",
    "advice",
    "take_back",
    "ways_forward",
    "write_all",
]
