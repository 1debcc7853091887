"""The strings of a TypeScript or JavaScript module that `select` names."""

from tree_sitter_typescript import language_tsx, language_typescript

from promptsize.formats.code.walk import code_prompts
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading


def parse(reading: Reading) -> list[Prompt]:
    # Only TypeScript proper has `<T>value`, and only the others may hold JSX.
    is_proper = reading.path.suffix.lower() in (".ts", ".mts", ".cts")
    grammar = language_typescript() if is_proper else language_tsx()
    return code_prompts(reading.format, grammar, reading)
