"""SillyTavern's Chat Completion presets. The total is the prompts that are switched on."""

from promptsize.formats.reader import Reader
from promptsize.formats.sillytavern.macros import Macros
from promptsize.formats.sillytavern.parts import file_prompt, message_part
from promptsize.formats.sillytavern.stored.preset import read_preset
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading


def parse(reading: Reading) -> list[Prompt]:
    reader = FieldReader()
    preset = read_preset(reading.json, reader)
    macros = Macros(reading.tokenizer(), reading.settings.sillytavern.user_name)
    parts = [
        message_part(prompt.name or name, prompt.role, text, macros, preset.order.get(name, False))
        for name, prompt in preset.prompts.items()
        if prompt.content and prompt.node and (text := prompt.node.get("content"))
    ]
    return [file_prompt("preset", reading.source, macros.tokenizer, parts, reader)]


READER = Reader(parse)
