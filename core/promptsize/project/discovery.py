"""The files that are taken for prompts by their path alone."""

import re
from enum import IntEnum


class Certainty(IntEnum):
    """How strongly a file is held to be a prompt."""

    NONE = 0
    CONTENT = 1
    """It is one if its content is a card or a lorebook."""
    PROMPT = 2
    NAMED = 3
    """The user named it, so it may lie anywhere."""


# A page about agents is often called agents.md, so these count only in capitals.
_SHOUTED = re.compile(
    r"(?:AGENTS|AGENTS\.override|CLAUDE(?:\.local)?|GEMINI|SOUL|SKILL)\.(?i:md)|Modelfile"
)
_WELL_KNOWN = re.compile(
    r"system\.md|copilot-instructions\.md|\.cursorrules|\.windsurfrules|\.clinerules"
    r"|.*\.(?:mdc|prompty?|(?:instructions|agent|prompt)\.md|prompt\.ya?ml)"
)
_AGENT_FOLDER = re.compile(
    r"/(?:\.claude/(?:agents|commands|rules)|\.cursor/commands|\.clinerules"
    r"|\.(?:windsurf|devin|roo)/rules)/"
)
_PROSE = (".md", ".txt", ".j2", ".jinja", ".jinja2")
_PROMPT_NAME = re.compile(r"system[-_]prompt.*|.*[-_]prompt(?:\.\w+){1,2}")
_PROMPT_FOLDER = re.compile(r"[-_/]prompts/")
_INDEX_PAGE = re.compile(r"(?:readme(?:[-_.].*)?|_?index)\.\w+")
_CARD_FOLDER = re.compile(r"/(?:cards|characters|worlds)/")
_CARD_FILE = (".json", ".yaml", ".yml", ".png")
_SKIPPED_FOLDER = re.compile(
    r"/(?:_*(?:tests?|fixtures?)_*|test[-_]?(?:data|fixtures)|vendor(?:ed)?|node_modules)/"
)


class Folder:
    """Guesses for the files of one folder, whose own path need only be looked at once."""

    def __init__(self, from_root: str, from_start: str) -> None:
        """Folders above the start aren't skipped: whoever starts inside `tests/` means it."""
        from_root, from_start = f"/{from_root}/".lower(), f"/{from_start}/".lower()
        self._skipped = bool(_SKIPPED_FOLDER.search(from_start))
        self._is_docs = "/docs/" in from_start
        self._holds_agent_files = bool(_AGENT_FOLDER.search(from_root))
        self._holds_memory = "/.claude/agent-memory/" in from_root
        self._holds_prompts = bool(_PROMPT_FOLDER.search(from_root))
        self._holds_cards = bool(_CARD_FOLDER.search(from_root))

    def guess(self, name: str, *, cards_anywhere: bool = False) -> Certainty:
        lower = name.lower()
        if self._skipped and not cards_anywhere:
            return Certainty.NONE
        if not self._skipped and self._is_prompt(name, lower):
            return Certainty.PROMPT
        in_place = cards_anywhere or self._holds_cards
        is_card = lower.endswith(".charx") or (in_place and lower.endswith(_CARD_FILE))
        return Certainty.CONTENT if is_card else Certainty.NONE

    def _is_prompt(self, name: str, lower: str) -> bool:
        if _SHOUTED.fullmatch(name) or _WELL_KNOWN.fullmatch(lower):
            return True
        if self._holds_memory and name == "MEMORY.md":
            return True
        if self._holds_agent_files and lower.endswith(".md"):
            return True
        if self._is_docs or not lower.endswith(_PROSE) or _INDEX_PAGE.fullmatch(lower):
            return False
        return self._holds_prompts or bool(_PROMPT_NAME.fullmatch(lower))
