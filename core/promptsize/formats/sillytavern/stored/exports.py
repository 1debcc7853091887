"""What SillyTavern's Export buttons save. Its settings hold the same objects."""

from collections.abc import Callable, Mapping
from typing import Any

from promptsize.base.errors import Unrecognised
from promptsize.formats.sillytavern.stored import tokenizer_choice
from promptsize.formats.sillytavern.stored.instruct import Instruct, instruct_values
from promptsize.formats.sillytavern.stored.preset import is_preset, preset_values
from promptsize.formats.sillytavern.stored.scripts import carried_scripts
from promptsize.formats.sillytavern.stored.setup import Choices, Saved, window_of
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.syntax.json_nodes import Node

_TESTS: Mapping[str, Callable[[set[str]], bool]] = {
    "instruct": lambda keys: keys >= {"input_sequence", "output_sequence"},
    "context": lambda keys: "story_string" in keys,
    # Many a JSON file has a name and a content, along with something else.
    "sysprompt": lambda keys: (
        keys >= {"content", "post_history"} or keys - {"extensions"} == {"name", "content"}
    ),
    "preset": lambda keys: keys >= {"temp", "rep_pen"} or keys >= {"genamt", "max_length"},
}
_CONTEXT = {
    **{name: (name, str) for name in ("story_string", "example_separator", "chat_start")},
    "always_force_name2": ("always_force_name2", bool),
    "story_string_position": ("story_position", int),
    "story_string_depth": ("story_depth", int),
    "story_string_role": ("story_role", int),
}
_SYSTEM_PROMPT = {"content": ("main_prompt", str), "post_history": ("post_history_prompt", str)}
_PROMPTS_IN_TABLE = {"main": "main_prompt", "jailbreak": "post_history_prompt"}
_CHAT_FEATURES = {
    "function_calling": "Function calling is on, and the definitions of tools are not simulated.",
    "custom_prompt_post_processing": "Prompt post-processing is on, and is not simulated. It "
    "merges or renames messages after the cut.",
}


def templates_in(root: Node) -> dict[str, Node]:
    """Finds Text Completion's exports by kind: the file itself, or those in a master export."""
    if not isinstance(root.value, dict):
        return {}
    found = {}
    for kind, test in _TESTS.items():
        if test(set(root.value)):
            return {kind: root}
        if (node := root.get(kind)) and isinstance(node.value, dict) and test(set(node.value)):
            found[kind] = node
    return found


def read_export(root: Node, reader: FieldReader) -> Saved:
    """Reads a preset or template. Whoever passes one means it to be in use."""
    path = root.source.path
    if not (templates := templates_in(root)):
        if not is_preset(root):
            raise Unrecognised(
                "This is not a Chat Completion preset, a Text Completion preset, or an instruct, "
                "context or system prompt template."
            )
        choices = chat_choices(root, reader)
        named = {"preset_scripts": (), **choices.values, "preset_name": path.stem}
        return Saved(path, "chat", {"chat": choices._replace(values=named)})
    values: dict[str, Any] = {}
    guess = None
    if node := templates.get("instruct"):
        template = Instruct(**instruct_values(node, reader))
        values |= {"instruct": template._asdict(), "instruct_enabled": True}
        guess = tokenizer_choice.for_template(values["instruct"])
    if node := templates.get("context"):
        values |= {"story_position": 0, **context_values(node, reader)}
    if node := templates.get("sysprompt"):
        values |= {"post_history_prompt": "", "system_prompt_enabled": True}
        values |= system_prompt_values(node, reader)
    if node := templates.get("preset"):
        values |= {"preset_name": path.stem, "preset_scripts": carried_scripts(node, reader)}
    sizes = reader.values(templates.get("preset"), {"max_length": int, "genamt": int})
    window = window_of(sizes, "max_length", "genamt")
    return Saved(path, "text", {"text": Choices(values, window, guess=guess)})


def chat_choices(node: Node, reader: FieldReader) -> Choices:
    preset = preset_values(node, reader)
    window = window_of(preset, "openai_max_context", "openai_max_tokens")
    # These are keys of the table too, which must be able to stand between two presets.
    values: dict[str, Any] = {
        key: preset[key] for key in ("new_chat_prompt", "new_example_chat_prompt") if key in preset
    }
    prompts = preset.get("prompts", {})
    values |= {
        key: prompts[name].content for name, key in _PROMPTS_IN_TABLE.items() if name in prompts
    }
    values["preset"] = preset
    if node.get("extensions"):
        values["preset_scripts"] = carried_scripts(node, reader)
    values["unsimulated"] = {
        key: warning if node.value[key] else ""
        for key, warning in _CHAT_FEATURES.items()
        if key in node.value
    }
    source, model = provider(node, reader)
    if tokenizer := tokenizer_choice.for_chat(source, model):
        values["source"] = source
    return Choices(values, window, tokenizer)


def provider(preset: Node, reader: FieldReader) -> tuple[str, str | None]:
    """Returns a Chat Completion preset's source, and its model there."""
    key = "chat_completion_source"
    source = reader.values(preset, {key: str}).get(key, "openai")
    return source, tokenizer_choice.saved_model(preset, source)


def system_prompt_values(node: Node | None, reader: FieldReader) -> dict[str, Any]:
    return reader.renamed(node, _SYSTEM_PROMPT)


def context_values(node: Node | None, reader: FieldReader) -> dict[str, Any]:
    values = reader.renamed(node, _CONTEXT)
    if "story_string" in values and "story_position" not in values:
        values["story_string"] = _with_anchors(values["story_string"])
    return values


def _with_anchors(story: str) -> str:
    """Adds the places for the Author's Note, as SillyTavern does to a template from before them."""

    def block(name: str) -> str:
        tag = "{{" + name + "}}"
        return "" if tag in story else "{{#if " + name + "}}" + tag + "\n{{/if}}"

    start = max(0, story.find("{{"))
    story = story[:start] + block("anchorBefore") + story[start:]
    end = story.rindex("{{trim}}") if "{{trim}}" in story else story.rindex("}}") + 2
    return story[:end] + block("anchorAfter") + story[end:]
