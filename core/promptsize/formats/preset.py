"""SillyTavern's Chat Completion presets. The total is the prompts that are switched on."""

from promptsize.cards.members import Members
from promptsize.cards.parts import file_prompt, message_part
from promptsize.cards.preset import read_preset
from promptsize.formats.reading import Reading
from promptsize.prompt import Prompt
from promptsize.sillytavern.macros import Macros


def parse(reading: Reading) -> list[Prompt]:
    members = Members()
    preset = read_preset(reading.json, members)
    macros = Macros(reading.tokenizer(), reading.settings.sillytavern.user_name)
    parts = [
        message_part(prompt.name or name, prompt.role, text, macros, preset.order.get(name, False))
        for name, prompt in preset.prompts.items()
        if prompt.content and prompt.node and (text := prompt.node.get("content"))
    ]
    return [file_prompt("preset", reading.source, macros.tokenizer, parts, members, preset)]
