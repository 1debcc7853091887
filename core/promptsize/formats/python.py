"""The strings of a Python module that `select` names.

tree-sitter reads it, since what `ast` accepts and locates varies with the Python that runs us.
"""

import tree_sitter_python

from promptsize.embedded.code import code_prompts
from promptsize.embedded.selection import require_select
from promptsize.formats.reading import Reading
from promptsize.prompt import Prompt


def parse(reading: Reading) -> list[Prompt]:
    require_select(reading, "constants", "*_PROMPT")
    return code_prompts("python", tree_sitter_python.language(), reading)
