"""The strings of a JSON file that `select` names."""

from promptsize.embedded.selection import selected_prompts, strings_in
from promptsize.formats.reading import Reading
from promptsize.prompt import Prompt


def parse(reading: Reading) -> list[Prompt]:
    return selected_prompts("json", reading, strings_in(reading.json))
