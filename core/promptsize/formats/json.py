"""The strings of a JSON file that `select` names."""

from promptsize.embedded.selection import require_select, selected_prompts, strings_in
from promptsize.formats.reading import Reading
from promptsize.prompt import Prompt


def parse(reading: Reading) -> list[Prompt]:
    require_select(reading, "keys", "*.prompt")
    return selected_prompts("json", reading, strings_in(reading.json))
