"""SillyTavern's saved chats. The total is the messages that are not hidden."""

from promptsize.formats.reader import Reader
from promptsize.formats.sillytavern.macros.expanding import Macros
from promptsize.formats.sillytavern.parts import file_prompt, message_part
from promptsize.formats.sillytavern.stored.saved_chat import read_chat
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading


def parse(reading: Reading) -> list[Prompt]:
    reader = FieldReader()
    chat = read_chat(reading.source, reader)
    character = next((turn.name for turn in chat.turns if turn.role == "assistant"), "")
    user = reading.settings.sillytavern.user_name
    macros = Macros(reading.tokenizer(), user, {"name": character})
    parts = [
        message_part(f"{number}. {turn.name}", turn.role, turn.node, macros, not turn.hidden)
        for number, turn in enumerate(chat.turns, 1)
        if turn.node
    ]
    return [file_prompt("chat", reading.source, macros.tokenizer, parts, reader)]


READER = Reader(parse)
