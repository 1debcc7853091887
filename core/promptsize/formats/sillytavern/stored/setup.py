"""A user's set-up: what SillyTavern's own files say beyond the keys of the `sillytavern` table."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from promptsize.formats.sillytavern.stored.scripts import Script
from promptsize.formats.sillytavern.stored.tokenizer_choice import TokenizerChoice
from promptsize.model.settings.prompt import Window

FRESH_WINDOWS = {"chat": Window(4095, 300), "text": Window(8192, 350)}
API_NAMES = {"chat": "Chat Completion", "text": "Text Completion"}


class CharacterNote(NamedTuple):
    prompt: str = ""
    position: int = 0
    """0 replaces the Author's Note, 1 goes before it and 2 after it."""
    is_used: bool = False


class Setup(NamedTuple):
    """Defaults are those of a fresh install."""

    file: Path | None = None
    """The settings that were read."""
    failure: str = ""
    """Why they couldn't be."""
    mistakes: Sequence[str] = ()
    """The mistyped fields of the settings and presets, each with its place."""
    books_folder: Path | None = None
    bounds: Path | None = None
    """The folder outside which no lorebook is read."""
    claude_vocabulary: Path | None = None
    is_installed: bool = False
    """The card lies in the data folder, so SillyTavern knows it by its file's name."""
    unsimulated: Mapping[str, str] = {}
    """A warning for each feature that is on and that we leave out. An empty one is off again."""

    source: str = ""
    """Chat Completion's provider."""
    asks_back_end: bool = False
    """SillyTavern has the model's own server count its tokens."""
    preset: Mapping[str, Any] = {}
    instruct: Mapping[str, Any] = {}
    instruct_enabled: bool = False
    system_prompt_enabled: bool = True
    story_position: int = 0
    story_depth: int = 1
    story_role: int = 0
    collapse_newlines: bool = False
    prefer_character_prompt: bool = True
    prefer_character_jailbreak: bool = True
    sends_reasoning: bool = False
    guided_cards: Sequence[str] = ()
    """Those that have their own classifier-free guidance."""
    global_variables: Mapping[str, Any] = {}

    persona_file: str = ""
    default_persona: str = ""
    connected_personas: Mapping[str, Sequence[str]] = {}
    """The personas that SillyTavern switches to, by the card's file."""
    persona_position: int = 0
    persona_depth: int = 2
    persona_role: int = 0
    note: Mapping[str, Any] = {}
    """What a chat has for the `note_*` keys that its header lacks."""
    note_is_scanned: bool = False
    character_notes: Mapping[str, CharacterNote] = {}

    global_books: Sequence[str] = ()
    extra_books: Mapping[str, Sequence[str]] = {}
    persona_book: str = ""

    scripts_enabled: bool = True
    global_scripts: Sequence[Script] = ()
    preset_scripts: Sequence[Script] = ()
    preset_name: str = ""
    allowed_presets: Sequence[str] | None = None
    allowed_cards: Sequence[str] | None = None
    """Those whose scripts the user allowed. None if nothing says."""


class Choices(NamedTuple):
    """What one of SillyTavern's files sets under one API."""

    values: Mapping[str, Any]
    """Keys of the `sillytavern` table, and fields of `Setup`."""
    window: Mapping[str, int] = {}
    tokenizer: TokenizerChoice | None = None
    guess: TokenizerChoice | None = None
    """What its instruct template suggests, in case no file names a tokenizer."""


class Saved(NamedTuple):
    """One of SillyTavern's files: its settings, or a preset or template that it exported."""

    path: Path
    api: str | None
    """The API that it selects, or is meant for."""
    by_api: Mapping[str, Choices]


def window_of(values: Mapping[str, Any], context: str, reply: str) -> dict[str, int]:
    """Picks out a window's two keys, under the budget file's names."""
    window = {"max_context": values.get(context, 0), "max_response_tokens": values.get(reply, 0)}
    if window["max_context"] > 0:
        # A reply that fills the window must leave a limit.
        window["max_response_tokens"] = min(
            window["max_response_tokens"], window["max_context"] - 1
        )
    return {key: size for key, size in window.items() if size > 0}
