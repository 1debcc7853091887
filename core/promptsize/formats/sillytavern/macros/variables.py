"""The variables that macros read and set: a chat's own, and the global ones."""

import json
import operator
from collections.abc import Mapping
from typing import Any

from promptsize.formats.sillytavern.stored.typed_fields import as_number

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Variables:
    def __init__(self, saved: Mapping[str, Any] = {}) -> None:
        self._values = {name: _as_text(value) for name, value in saved.items()}

    def apply(self, name: str, action: str, operand: str = "") -> str:
        """Does what an operator of the shorthand does, and returns what it prints.

        The actions `has` and `delete` exist only as macros.
        """
        held = self._values.get(name, "")
        match action:
            case "=":
                self._values[name] = operand
            case "+=":
                self._values[name] = _sum(held, operand)
            case "-=" if (number := as_number(operand)) is not None:
                self._values[name] = _sum(held, _as_text(-number))
            case "++" | "--":
                self._values[name] = _sum(held, f"{action[0]}1")
                return self._values[name]
            case "||" | "??" | "||=" | "??=":
                if is_true(held) if action[0] == "|" else name in self._values:
                    return held
                if action.endswith("="):
                    self._values[name] = operand
                return operand
            case "==" | "!=":
                return _as_text((held == operand) == (action == "=="))
            case "<" | "<=" | ">" | ">=":
                left, right = as_number(held or 0), as_number(operand or 0)
                if left is None or right is None:
                    return "false"
                return _as_text(_COMPARISONS[action](left, right))
            case "has":
                return _as_text(name in self._values)
            case "delete":
                self._values.pop(name, None)
            case "":
                return held
        return ""

    def size(self, name: str) -> int:
        return len(self._values.get(name, ""))


def is_true(text: str) -> bool:
    return text.strip().lower() not in ("", "false", "0", "off")


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, str) or value is None:
        return value or ""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _sum(held: str, added: str) -> str:
    left, right = as_number(held or 0), as_number(added or 0)
    return held + added if left is None or right is None else _as_text(left + right)
