"""Finds where a source file may have prompts, from its text and its strings alone.

Code with no clue in it is never read, and that is most code.
"""

import re
from collections.abc import Iterator

from promptsize.base.lazy import cached_property
from promptsize.base.text.source import Location
from promptsize.formats.code import signs
from promptsize.formats.code.parsing.files import SourceFile
from promptsize.formats.code.parsing.scopes import Definition
from promptsize.formats.code.parsing.terms import Member, Name
from promptsize.formats.code.searching import AnyOf, Places

_SHORTEST = 16
_LONGEST_NAME = 100
_ROLE = AnyOf("role", any_case=True)
_OPEN_CALL = re.compile(r"\b(\w++)\(\s*$")
_ASSEMBLED = AnyOf(
    r"""(?i:prompt)\w*(?:[^=\n]{0,20}= *(?:[\w.]+|"[^"\n]{0,40}") *\+"""
    r"""| *= *(?:f"[^"{\n]{0,40}\{|`[^`{\n]{0,40}\{))""",
    r"Signature\)",
)
_RENAMED = AnyOf(
    *(
        rf"(?i:{name})(?:: *\w+)? *[=:] *(?:\w+\.)*(?!\w*PROMPT)[A-Z][A-Z\d_]+\b"
        for name in ("prompt", "instructions", "system")
    )
)
"""A constant that gets its telling name where it is used."""


class Clues:
    def __init__(self, file: SourceFile, path: str) -> None:
        """`path` is the file's from the root."""
        self._file = file
        self._path = path

    @cached_property
    def is_near_a_model(self) -> bool:
        return signs.talks_to_a_model(self._file.source)

    @cached_property
    def places(self) -> Places:
        """The strings that have any sign of a prompt, and the code that makes one of others."""
        code, strings = self._file.source.text, self._file.strings(_SHORTEST)
        written = (at.start for at, leads in strings if self._is_a_clue(at, leads))
        made = (each.end() - 1 for kind in (_ASSEMBLED, _RENAMED) for each in kind.matches(code))
        return Places([*written, *made])

    def lead_into(self, function: Location) -> bool:
        return self.places.any_in(function) or self._prompt_words.any_in(function)

    @cached_property
    def _prompt_words(self) -> Places:
        return signs.PROMPT_WORDS.places(self._file.source.text)

    @cached_property
    def _telling_words(self) -> Places:
        return Places([*self._prompt_words, *_ROLE.places(self._file.source.text)])

    def _is_a_clue(self, string: Location, leads: Iterator[Location]) -> bool:
        text = _roughly_decoded(string)
        if (len(text) < 300 and signs.words_in(text) < 3) or is_said_to_people(string):
            return False
        if self._telling_words and any(map(self._telling_words.any_in, leads)):
            return True
        return signs.has_a_sign(text, self._path, is_near_a_model=self.is_near_a_model)


def is_said_to_people(code: Location) -> bool:
    """Tells an error or a line of a log by its own words, without following what it quotes."""
    call = _OPEN_CALL.search(code.source.text, max(0, code.start - _LONGEST_NAME), code.start)
    return bool(call and signs.is_named_for_people(_roughly_decoded(code), call[1]))


def is_renamed(definition: Definition) -> bool:
    return isinstance(definition.term, Name | Member) and _RENAMED.is_in(definition.at)


def _roughly_decoded(string: Location) -> str:
    return string.text[:5000].replace("\\n", "\n").lstrip("fr@$#").strip("\"'`")
