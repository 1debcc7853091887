"""SillyTavern's Chat Completion presets. The total is the prompts that are switched on."""

from promptsize.base.errors import Unrecognised
from promptsize.formats.reader import Reader
from promptsize.formats.sillytavern.macros.expanding import Macros
from promptsize.formats.sillytavern.parts import file_prompt, message_part
from promptsize.formats.sillytavern.stored.exports import provider
from promptsize.formats.sillytavern.stored.preset import Preset, is_preset, preset_values
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading


def parse(reading: Reading) -> list[Prompt]:
    if not is_preset(reading.json):
        raise Unrecognised(
            "This is not a Chat Completion preset: it has no prompt_order or openai_max_context."
        )
    reader = FieldReader()
    preset = Preset.of(preset_values(reading.json, reader))
    _, model = provider(reading.json, reader)
    macros = Macros(reading.tokenizer(model or None), reading.settings.sillytavern.user_name)
    parts = [
        message_part(prompt.name or name, prompt.role, text, macros, preset.order.get(name, False))
        for name, prompt in preset.prompts.items()
        if prompt.content and prompt.node and (text := prompt.node.get("content"))
    ]
    prompt = file_prompt("preset", reading.source, macros.tokenizer, parts, reader)
    return [prompt._replace(model=model or None)]


READER = Reader(parse)
