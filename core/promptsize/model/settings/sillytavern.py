"""The `sillytavern` table. Defaults are those of a fresh install."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from promptsize.model.settings.shapes import FLAG, TEXT, WHOLE, Choice, Number

_LABELS = {"personality": "{{char}}'s personality: ", "scenario": "Scenario: "}
_STORY = (
    *("anchorBefore", "system", "wiBefore", "description", "personality", "scenario", "wiAfter"),
    *("persona", "anchorAfter"),
)
_STORY_STRING = "".join(
    "{{#if " + name + "}}" + _LABELS.get(name, "") + "{{" + name + "}}\n{{/if}}" for name in _STORY
)
_AS_BESIDE = "The same as the key of this name outside the table."


class SillyTavernSettings(NamedTuple):
    about: Annotated[str, TEXT, "A note on what these settings stand for. It changes nothing."] = ""
    # The budget file lifts these four out, so they are never read from here.
    model: Annotated[str | None, TEXT, _AS_BESIDE] = None
    tokenizer: Annotated[str | None, TEXT, _AS_BESIDE] = None
    max_context: Annotated[int, WHOLE, _AS_BESIDE] = 0
    max_response_tokens: Annotated[int, WHOLE, _AS_BESIDE] = 0
    settings: Annotated[
        str | None, TEXT, "The path of settings.json, from the budget file. Other keys override it."
    ] = None
    api: Annotated[str, Choice(lambda: ("chat", "text")), "Chat Completion or Text Completion."] = (
        "chat"
    )
    user_name: Annotated[str, TEXT, "The persona's name, which {{user}} stands for."] = "User"
    persona_description: Annotated[str, TEXT, "The persona's description."] = ""
    main_prompt: Annotated[str, TEXT, "The system prompt, unless a card or preset has one."] = (
        "Write {{char}}'s next reply in a fictional chat between {{char}} and {{user}}."
    )
    post_history_prompt: Annotated[
        str, TEXT, "The text after the chat, unless a card or preset has its own."
    ] = ""
    pin_examples: Annotated[bool, FLAG, "Examples get their room before the chat does."] = False
    strip_examples: Annotated[bool, FLAG, "Examples are never sent."] = False
    import_embedded_lorebook: Annotated[bool, FLAG, "A card's own lorebook is in use."] = True
    allow_card_regex: Annotated[
        bool | None, FLAG, "A card's regex scripts run. Unless set, SillyTavern's settings decide."
    ] = None
    new_chat_prompt: Annotated[str, TEXT, "Chat Completion: the message that opens the chat."] = (
        "[Start a new Chat]"
    )
    new_example_chat_prompt: Annotated[
        str, TEXT, "Chat Completion: the message that opens each example."
    ] = "[Example Chat]"
    story_string: Annotated[
        str, TEXT, "Text Completion: the Handlebars template of the prompt's start."
    ] = _STORY_STRING
    token_padding: Annotated[int, WHOLE, "Text Completion: tokens kept spare."] = 64
    example_separator: Annotated[str, TEXT, "Text Completion: the line above each example."] = "***"
    chat_start: Annotated[str, TEXT, "Text Completion: the line above the chat."] = "***"
    always_force_name2: Annotated[
        bool, FLAG, "Text Completion: the prompt ends with the character's name."
    ] = True
    world_info_budget: Annotated[
        float, Number(100), "The lore budget, as a percentage of the context less the reply."
    ] = 25
    world_info_budget_cap: Annotated[int, WHOLE, "The largest lore budget. 0 is no cap."] = 0
    world_info_depth: Annotated[int, WHOLE, "How many recent messages are searched for keys."] = 2
    world_info_include_names: Annotated[bool, FLAG, "Speakers' names are searched too."] = True
    world_info_case_sensitive: Annotated[bool, FLAG, "Keys must match in case."] = False
    world_info_match_whole_words: Annotated[bool, FLAG, "Keys must match whole words."] = True
    world_info_recursive: Annotated[bool, FLAG, "Lore can trigger other lore."] = True
    world_info_max_recursion_steps: Annotated[
        int, WHOLE, "The most passes, the first included. 0 is no limit."
    ] = 0
    world_info_min_activations: Annotated[
        int, WHOLE, "Older messages are searched until this many entries are active."
    ] = 0
    world_info_min_activations_depth_max: Annotated[
        int, WHOLE, "How many messages that search may reach. 0 is no limit."
    ] = 0
    world_info_use_group_scoring: Annotated[
        bool, FLAG, "In an inclusion group, the entries with the most matching keys win."
    ] = False
    world_info_character_strategy: Annotated[
        int, Number(2, whole=True), "Which lore goes first: 1 the card's, 2 global, 0 by order."
    ] = 1
    setup: Mapping[str, Any] = {}
    """The rest of what SillyTavern's own files say. It is no key, and only the format reads it."""
