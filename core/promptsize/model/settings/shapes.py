"""The shapes that a setting's value can have. Each checks values and describes itself."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from promptsize.base.patterns import Patterns
from promptsize.base.spelling import closest, near_miss
from promptsize.syntax.key_path import KeyPath

Schema = dict[str, Any]


class Mistake(NamedTuple):
    path: KeyPath
    message: str
    in_key: bool = False
    """The key is at fault, as opposed to its value."""
    correction: str | None = None
    """The word that was probably meant."""


class Shape:
    expected = "a value"

    def accepts(self, value: Any) -> bool:
        return True

    def read(self, value: Any, path: KeyPath, mistakes: list[Mistake]) -> Any:
        """Returns the sound part of `value`, or None.

        A mistake never costs the values beside it.
        """
        if self.accepts(value):
            return value
        mistakes.append(
            Mistake(path, f"{_name(path)} must be {self.expected}, not {_show(value)}.")
        )
        return None

    def schema(self) -> Schema:
        return {}


class Flag(Shape):
    expected = "true or false"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, bool)

    def schema(self) -> Schema:
        return {"type": "boolean"}


class Text(Shape):
    expected = "a string"

    def __init__(self, suggestions: Callable[[], Collection[str]] = tuple) -> None:
        self.suggestions = suggestions

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str)

    def schema(self) -> Schema:
        examples = list(self.suggestions())
        return {"type": "string", "examples": examples} if examples else {"type": "string"}


class Choice(Text):
    def read(self, value: Any, path: KeyPath, mistakes: list[Mistake]) -> Any:
        choices = self.suggestions()
        if isinstance(value, str) and value in choices:
            return value
        listed = ", ".join(map(_show, choices))
        message = f"{_name(path)} must be one of {listed}, not {_show(value)}."
        mistakes.append(_misspelt(path, message, closest(str(value), choices)))
        return None

    def schema(self) -> Schema:
        return {"enum": list(self.suggestions())}


class Name(Choice):
    """A choice that also takes other usual spellings, in any case."""

    def __init__(self, names: Callable[[], Collection[str]], others: Mapping[str, str]) -> None:
        super().__init__(names)
        self._others = others

    def read(self, value: Any, path: KeyPath, mistakes: list[Mistake]) -> Any:
        plain = str(value).lower().replace("_", "-").lstrip(".")
        name = self._others.get(plain, plain)
        return super().read(name if name in self.suggestions() else value, path, mistakes)

    def schema(self) -> Schema:
        return {"enum": [*self.suggestions(), *self._others]}


class Pattern(Text):
    expected = "a gitignore-style pattern"

    def accepts(self, value: Any) -> bool:
        try:
            return super().accepts(value) and bool(Patterns([value]))
        except (ValueError, re.error):
            return False


class Number(Shape):
    def __init__(self, most: float = math.inf, *, whole: bool = False) -> None:
        self.most = most
        self.whole = whole
        span = ", 0 or more" if most == math.inf else f" from 0 to {most}"
        self.expected = f"a whole number{span}" if whole else f"a number{span}"

    def accepts(self, value: Any) -> bool:
        is_number = type(value) is int or (type(value) is float and not self.whole)
        return is_number and 0 <= value <= self.most and value != math.inf

    def schema(self) -> Schema:
        most = {} if self.most == math.inf else {"maximum": self.most}
        return {"type": "integer" if self.whole else "number", "minimum": 0, **most}


class ListOf(Shape):
    def __init__(self, item: Shape, expected: str = "a list in square brackets") -> None:
        self.item = item
        self.expected = expected

    def accepts(self, value: Any) -> bool:
        return isinstance(value, list)

    def read(self, value: Any, path: KeyPath, mistakes: list[Mistake]) -> Any:
        if super().read(value, path, mistakes) is None:
            return None
        items = (self.item.read(item, (*path, at), mistakes) for at, item in enumerate(value))
        return [item for item in items if item is not None]

    def schema(self) -> Schema:
        return {"type": "array", "items": self.item.schema()}


class Key(NamedTuple):
    shape: Shape
    doc: str = ""
    default: Any = None


class Table(Shape):
    """A table that has the given keys or, with `others`, any key."""

    expected = "a table"

    def __init__(
        self,
        keys: Mapping[str, Key],
        *,
        others: Shape | None = None,
        required: Collection[str] = (),
        needs: Mapping[str | None, Sequence[str]] = {},
        shared: bool = False,
    ) -> None:
        self.keys = keys
        self.others = others
        self.required = required
        self.needs = needs
        """For a key, or under None for the table itself, the keys of which one must be there."""
        self.shared = shared
        """Other programs keep their keys here too."""

    def accepts(self, value: Any) -> bool:
        return isinstance(value, dict)

    def read(self, value: Any, path: KeyPath, mistakes: list[Mistake]) -> Any:
        if super().read(value, path, mistakes) is None:
            return None
        sound = {}
        given = set(value)
        for key, item in value.items():
            shape = self.keys[key].shape if key in self.keys else self.others
            if shape is None and not self.shared and (table := self._table_with(key)):
                mistakes.append(Mistake((*path, key), f"{key} belongs under [{table}].", True))
            elif shape is None:
                meant = near_miss(key, self.keys) if self.shared else closest(key, self.keys)
                given.add(meant or "")
                if meant or not self.shared:
                    message = f"Unknown key {_show(key)}."
                    mistakes.append(_misspelt((*path, key), message, meant, in_key=True))
            elif (item := shape.read(item, (*path, key), mistakes)) is not None:
                sound[key] = item
        for key in sorted(set(self.required) - given):
            mistakes.append(Mistake(path, f"This {_name(path)} needs {key}.", in_key=True))
        for needy, wanted in self.needs.items():
            if (needy is None or needy in value) and given.isdisjoint(wanted):
                place, name = ((*path, needy), needy) if needy else (path, f"This {_name(path)}")
                mistakes.append(Mistake(place, f"{name} needs {' or '.join(wanted)}.", in_key=True))
        return sound

    def _table_with(self, key: str) -> str | None:
        """Finds the table below this one that has the key."""
        for name, each in self.keys.items():
            if isinstance(each.shape, Table) and key in each.shape.keys:
                return name
        return None

    def schema(self) -> Schema:
        properties = {
            name: key.shape.schema()
            | {"description": key.doc}
            | ({"default": key.default} if isinstance(key.default, str | int | float) else {})
            for name, key in self.keys.items()
        }
        schema: Schema = {
            "type": "object",
            "properties": properties,
            "additionalProperties": self.others.schema() if self.others else False,
        }
        if self.required:
            schema["required"] = list(self.required)
        if self.needs:
            schema["allOf"] = [_needed(*each) for each in self.needs.items()]
        return schema


def map_of(shape: Shape) -> Table:
    return Table({}, others=shape)


def keys_of(record: Any) -> dict[str, Key]:
    """Returns the keys of a named tuple: its fields that are `Annotated[type, shape, doc]`."""
    keys = {}
    for name, hint in record.__annotations__.items():
        if hasattr(hint, "__metadata__"):
            shape, doc = hint.__metadata__
            keys[name] = Key(shape, doc, record._field_defaults.get(name))
    return keys


def _needed(needy: str | None, wanted: Sequence[str]) -> Schema:
    any_of = {"anyOf": [{"required": [key]} for key in wanted]}
    return {"if": {"required": [needy]}, "then": any_of} if needy else any_of


def _misspelt(path: KeyPath, message: str, meant: str | None, *, in_key: bool = False) -> Mistake:
    hint = f' Did you mean "{meant}"?' if meant else ""
    return Mistake(path, message + hint, in_key, meant)


def _name(path: KeyPath) -> str:
    key = next(step for step in reversed(path) if isinstance(step, str))
    return f"{key} entry" if isinstance(path[-1], int) else key


def _show(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    return f'"{value}"' if isinstance(value, str) else str(value).lower()


FLAG = Flag()
TEXT = Text()
TEXTS = ListOf(TEXT)
WHOLE = Number(whole=True)
AMOUNT = Number()
SHARE = Number(1)
