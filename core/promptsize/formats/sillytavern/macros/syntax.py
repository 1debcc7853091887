"""Finds macros in a text. What doesn't pair up is plain text."""

import re
from typing import NamedTuple

from promptsize.base.guards import require_nesting

_TOKEN = re.compile(r"\{\{(?!\{)|\}\}|<(?i:user|bot|char)>")
_NAME = re.compile(r"\s*#?\s*(///?|/?[A-Za-z][\w-]*|)")
_BLOCK_ENDS = {"/if": "if", "///": "//", "/setvar": "setvar", "/setglobalvar": "setglobalvar"}


class Macro(NamedTuple):
    name: str
    start: int
    end: int
    arguments: tuple[int, int]
    """Where the text after its name lies."""
    inner: list["Macro"]
    """The macros in its arguments."""
    body: "Body | None" = None


class Body(NamedTuple):
    """What lies between `{{if …}}` and `{{/if}}`, or another such pair."""

    start: int
    end: int
    inner: list[Macro]


def find_macros(text: str, start: int = 0) -> list[Macro]:
    found: list[Macro] = []
    # Each opening remembers how many macros came before it: the later ones are inside it.
    openings: list[tuple[int, int]] = []
    depths: list[int] = []
    for token in _TOKEN.finditer(text, start):
        if token[0] == "{{":
            openings.append((token.start(), len(found)))
        elif token[0] != "}}":
            name = "user" if token[0].lower() == "<user>" else "char"
            found.append(Macro(name, *token.span(), (token.end(), token.end()), []))
            depths.append(1)
        elif openings:
            opening, before = openings.pop()
            match = _NAME.match(text, opening + 2, token.start())
            assert match
            arguments = match.end(), token.start()
            inner = _with_bodies(found[before:]) if len(found) > before else []
            found[before:] = [Macro(match[1].lower(), opening, token.end(), arguments, inner)]
            depths[before:] = [1 + max(depths[before:], default=0)]
            require_nesting(depths[-1])
    return _with_bodies(found) if found else []


def _with_bodies(macros: list[Macro]) -> list[Macro]:
    nested: list[Macro] = []
    waiting: dict[str, list[int]] = {name: [] for name in _BLOCK_ENDS.values()}
    for macro in macros:
        if openings := waiting.get(_BLOCK_ENDS.get(macro.name, "")):
            at = openings.pop()
            body = Body(nested[at].end, macro.start, nested[at + 1 :])
            nested[at:] = [nested[at]._replace(end=macro.end, body=body)]
            for others in waiting.values():
                while others and others[-1] > at:
                    others.pop()
        else:
            if macro.name in waiting:
                waiting[macro.name].append(len(nested))
            nested.append(macro)
    return nested
