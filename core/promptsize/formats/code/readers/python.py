"""The strings of a Python module that `select` names.

tree-sitter reads it, since what `ast` accepts and locates varies with the Python that runs us.
"""

import re

import tree_sitter_python

from promptsize.base.guards import require_nesting
from promptsize.formats.code.walk import code_prompts
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading

_INDENTATION = re.compile(r"^(?:[ \t\f]|\\\n)++", re.MULTILINE)


def parse(reading: Reading) -> list[Prompt]:
    # The grammar's scanner crashes the process at some hundreds of levels of indentation.
    require_nesting(len(set(_INDENTATION.findall(reading.source.text))))
    return code_prompts("python", tree_sitter_python.language(), reading)
