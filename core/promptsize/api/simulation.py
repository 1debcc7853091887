"""Assembles a card's prompt as SillyTavern would."""

from promptsize.formats.sillytavern.assembly.budget_trace import TraceRow
from promptsize.formats.sillytavern.assembly.history import CHAT_MESSAGE
from promptsize.formats.sillytavern.stored.preset import Preset
from promptsize.reports.simulation import BadInput, Outcome, Simulation, simulate

__all__ = ["CHAT_MESSAGE", "BadInput", "Outcome", "Preset", "Simulation", "TraceRow", "simulate"]
