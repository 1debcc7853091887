"""SillyTavern's settings.json, whole or in part.

It can hold passwords. So only the members that are named here are taken from it, and no message
quotes a value.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from promptsize.base.errors import Unrecognised
from promptsize.formats.sillytavern.stored import exports, tokenizer_choice
from promptsize.formats.sillytavern.stored.instruct import instruct_values
from promptsize.formats.sillytavern.stored.scripts import carried_scripts, read_scripts
from promptsize.formats.sillytavern.stored.setup import CharacterNote, Choices, Saved, window_of
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader, as_number
from promptsize.model.settings.sillytavern import SillyTavernSettings
from promptsize.syntax.json_nodes import Node
from promptsize.syntax.key_path import value_at

_TOP_KEYS = {
    *("main_api", "username", "max_context", "amount_gen", "power_user", "oai_settings"),
    *("extension_settings", "world_info_settings", "textgenerationwebui_settings"),
}
_TEXT_KEYS = ("max_context", "amount_gen", "textgenerationwebui_settings")
_TEXT_KEYS_OF_POWER_USER = ("instruct", "context", "sysprompt", "tokenizer")
_BUDGET_KEYS = {"api", "user_name", "max_response_tokens"}
_USER = {"username": ("user_name", str), "user_avatar": ("persona_file", str)}
_POWER_USER: Mapping[str, tuple[str, type]] = {
    **{
        name: (name, bool)
        for name in (
            *("pin_examples", "strip_examples", "collapse_newlines"),
            *("prefer_character_prompt", "prefer_character_jailbreak"),
        )
    },
    "default_persona": ("default_persona", str),
    "token_padding": ("token_padding", int),
    "persona_description": ("persona_description", str),
    "persona_description_position": ("persona_position", int),
    "persona_description_depth": ("persona_depth", int),
    "persona_description_role": ("persona_role", int),
    "persona_description_lorebook": ("persona_book", str),
}
_LORE = {
    name: type(default)
    for name, default in SillyTavernSettings._field_defaults.items()
    if name.startswith("world_info_")
}
_NOTE = {
    "default": ("note_prompt", str),
    "defaultInterval": ("note_interval", int),
    "defaultPosition": ("note_position", int),
    "defaultDepth": ("note_depth", int),
    "defaultRole": ("note_role", int),
}


def read_settings(root: Node, reader: FieldReader) -> Saved:
    keys = root.value.keys() if isinstance(root.value, dict) else None
    if keys is None or (keys and not keys & {*_TOP_KEYS, *_LORE}):
        raise Unrecognised(
            "This is not SillyTavern's settings.json: it has no main_api, power_user or another "
            "of that file's keys."
        )
    if ours := sorted(keys & _BUDGET_KEYS):
        raise Unrecognised(
            f"This is not SillyTavern's settings.json: {ours[0]} is a key of the budget file's "
            "sillytavern table."
        )
    power_user = reader.table(root, "power_user")
    main_api = reader.values(root, {"main_api": str}).get("main_api")
    shared = {
        **reader.renamed(root, _USER),
        **reader.renamed(power_user, _POWER_USER),
        **reader.renamed(
            reader.table(power_user, "reasoning"), {"add_to_prompts": ("sends_reasoning", bool)}
        ),
        "connected_personas": _connections(power_user, reader),
        # Older files keep these at the top.
        **_lore(reader.table(root, "world_info_settings") or root, reader),
        **_extensions(reader.table(root, "extension_settings"), reader),
    }
    chat = _chat(root, reader)
    sides = {"chat": chat, "text": _text(root, main_api or "", chat, reader)}
    for api, side in sides.items():
        unsimulated = {**side.values.get("unsimulated", {}), **_unsimulated(root, api)}
        sides[api] = side._replace(values={**shared, **side.values, "unsimulated": unsimulated})
    return Saved(root.source.path, _api(root, main_api), sides)


def _api(root: Node, main_api: str | None) -> str | None:
    """A part of the file that has keys for Text Completion alone is meant for that."""
    if main_api:
        return "chat" if main_api == "openai" else "text"
    is_for_text = any(map(root.get, _TEXT_KEYS)) or any(
        root.at("power_user", key) for key in _TEXT_KEYS_OF_POWER_USER
    )
    return "text" if is_for_text and not root.get("oai_settings") else None


def _chat(root: Node, reader: FieldReader) -> Choices:
    node = reader.table(root, "oai_settings")
    choices = exports.chat_choices(node, reader) if node else Choices({})
    name = reader.renamed(node, {"preset_settings_openai": ("preset_name", str)})
    allowed = _allowed_presets(root, "openai", reader)
    return choices._replace(values={**choices.values, **name, **allowed})


def _text(root: Node, main_api: str, chat: Choices, reader: FieldReader) -> Choices:
    power_user = reader.table(root, "power_user")
    instruct, prompt = reader.table(power_user, "instruct"), reader.table(power_user, "sysprompt")
    preset, back_end, model = None, main_api, ""
    if main_api not in ("kobold", "koboldhorde", "novel"):
        main_api, preset = "textgenerationwebui", reader.table(root, "textgenerationwebui_settings")
        back_end = reader.values(preset, {"type": str}).get("type", "")
        model = tokenizer_choice.saved_model(preset, back_end) or ""
    template = instruct_values(instruct, reader)
    number = reader.values(power_user, {"tokenizer": int}).get("tokenizer")
    values = {
        "instruct": template,
        **reader.renamed(instruct, {"enabled": ("instruct_enabled", bool)}),
        **exports.context_values(reader.table(power_user, "context"), reader),
        # The live value of this key of a context template stands outside it.
        **reader.values(power_user, {"always_force_name2": bool}),
        **exports.system_prompt_values(prompt, reader),
        **reader.renamed(prompt, {"enabled": ("system_prompt_enabled", bool)}),
        **reader.renamed(preset, {"preset": ("preset_name", str)}),
        **_allowed_presets(root, main_api, reader),
        "preset_scripts": carried_scripts(preset, reader),
        "asks_back_end": tokenizer_choice.asks_back_end(number, back_end),
    }
    tokenizer = tokenizer_choice.for_text(number, back_end, model, template, chat.tokenizer)
    is_guessed = values.get("instruct_enabled") and not tokenizer
    guess = tokenizer_choice.for_template(template) if is_guessed else None
    sizes = reader.values(root, {"max_context": int, "amount_gen": int})
    return Choices(values, window_of(sizes, "max_context", "amount_gen"), tokenizer, guess)


def _connections(power_user: Node | None, reader: FieldReader) -> dict[str, list[str]]:
    personas = defaultdict(list)
    for persona in reader.items(reader.table(power_user, "persona_descriptions"), dict):
        for each in reader.items(reader.listed(persona, "connections"), dict):
            personas[str(each.value.get("id"))].append(str(persona.key))
    return dict(personas)


def _lore(node: Node | None, reader: FieldReader) -> dict[str, Any]:
    books = reader.table(node, "world_info")
    return {
        **reader.values(node, _LORE),
        "global_books": reader.texts(books, "globalSelect"),
        "extra_books": {
            str(each.value.get("name")): reader.texts(each, "extraBooks")
            for each in reader.items(reader.listed(books, "charLore"), dict)
        },
    }


def _extensions(node: Node | None, reader: FieldReader) -> dict[str, Any]:
    note = reader.table(node, "note")
    variables = reader.table(reader.table(node, "variables"), "global")
    values = {
        "note": reader.renamed(note, _NOTE),
        **reader.renamed(note, {"allowWIScan": ("note_is_scanned", bool)}),
        "character_notes": {
            str(each.value.get("name")): CharacterNote(
                **reader.values(each, {"prompt": str, "position": int}),
                is_used=bool(each.value.get("useChara")),
            )
            for each in reader.items(reader.listed(note, "chara"), dict)
        },
        "guided_cards": [
            str(each.value.get("name"))
            for each in reader.items(reader.listed(reader.table(node, "cfg"), "chara"), dict)
            if as_number(each.value.get("guidance_scale")) not in (None, 1)
        ],
        "global_variables": variables.value if variables else {},
        "scripts_enabled": "regex" not in reader.texts(node, "disabledExtensions"),
        "global_scripts": read_scripts(reader.listed(node, "regex"), reader),
    }
    if node and node.get("character_allowed_regex"):
        values["allowed_cards"] = reader.texts(node, "character_allowed_regex")
    return values


def _allowed_presets(root: Node, api: str, reader: FieldReader) -> dict[str, Any]:
    allowed = root.at("extension_settings", "preset_allowed_regex")
    return {} if allowed is None else {"allowed_presets": reader.texts(allowed, api)}


def _unsimulated(root: Node, api: str) -> dict[str, str]:
    def value(*keys: str) -> Any:
        return value_at(root.value, keys)

    main_api = value("main_api") if api == "text" else None
    guidance = as_number(value("extension_settings", "cfg", "global", "guidance_scale"))
    searched = ("enabled_chats", "enabled_files", "enabled_world_info")
    features = {
        "Vector storage": any(value("extension_settings", "vectors", key) for key in searched),
        '"Start Reply With"': value("power_user", "user_prompt_bias"),
        "The former macro engine": value("power_user", "experimental_macro_engine") is False,
        "Classifier-free guidance": api == "text" and guidance not in (None, 1),
        "NovelAI's preamble and limit": main_api == "novel",
        "The Horde's own choice of context": main_api == "koboldhorde"
        and value("horde_settings", "auto_adjust_context_length"),
    }
    return {name: f"{name} is in use, and is not simulated." for name, on in features.items() if on}
