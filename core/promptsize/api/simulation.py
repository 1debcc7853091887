"""Assembles a card's prompt as SillyTavern would."""

from promptsize.formats.sillytavern.assembly.budget_trace import TraceRow
from promptsize.formats.sillytavern.assembly.history import CHAT_MESSAGE
from promptsize.formats.sillytavern.stored.setup import API_NAMES
from promptsize.reports.simulation import Outcome, Simulation, simulate
from promptsize.reports.simulation_inputs import BadInput

__all__ = ["API_NAMES", "CHAT_MESSAGE", "BadInput", "Outcome", "Simulation", "TraceRow", "simulate"]
