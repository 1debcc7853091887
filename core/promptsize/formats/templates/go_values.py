"""What the pipelines in a Go template come to."""

import json
import operator
import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from promptsize.formats.templates.placeholders import member
from promptsize.formats.templates.run import Run
from promptsize.formats.templates.unknown import Unknown, spelling

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|`[^`]*+`|[()|]|[^\s()|]+')
_DECLARATION = re.compile(r"(\$\w+)(?:\s*,\s*(\$\w+))?\s*:?=")
_CONSTANTS = {"true": True, "false": False, "nil": None}
_DATA = object()
"""What the program passes in, whose fields are the variables."""

_FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "not": operator.not_,
    "and": lambda *values: next((each for each in values[:-1] if not each), values[-1]),
    "or": lambda *values: next((each for each in values[:-1] if each), values[-1]),
    "eq": lambda value, *others: any(value == each for each in others),
    "len": lambda value: value.derived("|len") if isinstance(value, Unknown) else len(value),
    "index": lambda value, *keys: reduce(member, map(printed, keys), value),
    **{name: getattr(operator, name) for name in ("ne", "lt", "le", "gt", "ge")},
}


class Scope:
    def __init__(self, run: Run, dot: Any = _DATA, names: ChainMap[str, Any] | None = None) -> None:
        self.run = run
        self.dot = dot
        self._names = ChainMap({"$": _DATA}) if names is None else names

    def entering(self, dot: Any, names: Mapping[str, Any] = {}) -> "Scope":
        return Scope(self.run, dot, self._names.new_child(dict(names)))

    def value(self, code: str) -> Any:
        """Returns what an action prints, which for an assignment is nothing."""
        names, value = self.declared(code)
        self._names |= dict.fromkeys(names, value)
        return None if names else value

    def declared(self, code: str) -> tuple[list[str], Any]:
        """Returns the variables that a pipeline is assigned to, and its value."""
        head = _DECLARATION.match(code)
        tokens = _TOKEN.findall(code, head.end() if head else 0)
        self.run.spend(len(tokens))
        return list(filter(None, head.groups())) if head else [], self._pipeline(iter(tokens))

    def _pipeline(self, tokens: Iterator[str]) -> Any:
        function, values, piped = "", list[Any](), list[Any]()
        for token in tokens:
            if token == ")":
                break
            if token == "|":
                function, values, piped = "", [], [self._call(function, values + piped)]
            elif token.isidentifier() and token not in _CONSTANTS and not (function or values):
                function = token
            else:
                values.append(self._pipeline(tokens) if token == "(" else self._operand(token))
        return self._call(function, values + piped)

    def _call(self, function: str, values: Sequence[Any]) -> Any:
        if not function:
            return values[0] if values else None
        if function in _FUNCTIONS:
            with suppress(TypeError, IndexError):
                return _FUNCTIONS[function](*values)
        return Unknown(self.run, function, (f"({', '.join(map(spelling, values))})",))

    def _operand(self, token: str) -> Any:
        if token[0] in ".$":
            name, *keys = token.split(".")
            start = self._names.get(name) if name else self.dot
            return reduce(self._field, filter(None, keys), start)
        if token[0] == "`":
            return token[1:-1]
        with suppress(ValueError):
            return json.loads(token)
        return _CONSTANTS.get(token, token)

    def _field(self, value: Any, key: str) -> Any:
        return self.run.value(key) if value is _DATA else member(value, key)


def printed(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return f"[{' '.join(map(printed, value))}]"
    return "" if value is None or value is _DATA else str(value)
