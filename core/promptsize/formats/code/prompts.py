"""From a source file to its prompts."""

import re
from collections.abc import Sequence
from functools import partial

from promptsize.base.errors import Unreadable
from promptsize.base.guards import NESTING, require_nesting
from promptsize.formats.code.guessing import guessed
from promptsize.formats.code.parsing.files import SourceFile, parsed
from promptsize.formats.code.parsing.language import Language
from promptsize.formats.code.program import Program
from promptsize.formats.code.selecting import may_end, selected
from promptsize.formats.code.signs import may_hold_prompts
from promptsize.formats.reader import Reader
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading


def reader(language: Language, format: str = "") -> Reader:
    return Reader(partial(_parse, language, format or language.name), may_hold_prompts)


def _parse(language: Language, format: str, reading: Reading) -> list[Prompt]:
    file = parsed(reading.source, language)
    # A place is told to be in this file by its source, and an earlier parse brings its own.
    reading.source = file.source
    program = Program(file, format, reading)
    patterns = reading.settings.select
    if patterns or not reading.is_scanned:
        _require_valid_syntax(file, patterns)
    try:
        found = selected(program, patterns) if patterns else guessed(program)
        return list(map(program.maker.prompt, found))
    except RecursionError:
        require_nesting(NESTING + 1)
        raise


def _require_valid_syntax(file: SourceFile, patterns: Sequence[str]) -> None:
    """Refuses a syntax error only where it may hide a prompt, as it may just be newer syntax."""
    if error := file.syntax_error():
        start, location = error
        rest = file.source.text[start:]
        if patterns:
            may_hide = any(may_end(patterns, each) for each in set(re.findall(r"\w+", rest)))
        else:
            may_hide = may_hold_prompts(rest.encode())
        if may_hide:
            raise Unreadable("The code has a syntax error here, which may hide a prompt.", location)
