"""The strings of a JSON file that `select` names."""

from promptsize.formats.code.strings import selected_prompts, strings_in
from promptsize.formats.reader import Reader
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading


def parse(reading: Reading) -> list[Prompt]:
    return selected_prompts("json", reading, strings_in(reading.json))


READER = Reader(parse)
