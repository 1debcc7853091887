"""The commands that the server runs."""

from enum import StrEnum


class CommandName(StrEnum):
    TRIM_TO_FIT = "promptsize.server.trimToFit"
    APPLY_FIX = "promptsize.server.applyFix"
    SHORTEN = "promptsize.server.shorten"
    ADD_TO_CARD = "promptsize.server.addToCard"
    TREAT_AS_PROMPT = "promptsize.server.treatAsPrompt"
    CREATE_BUDGET_FILE = "promptsize.server.createBudgetFile"
