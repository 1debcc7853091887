"""Expands macros. What depends on chance or the clock takes its costliest form."""

import re
from collections.abc import Callable, Mapping, Sequence

from promptsize.base.guards import EXPANDED_BYTES, require_nesting, require_size
from promptsize.base.text.edits import Edit, apply_edits
from promptsize.formats.sillytavern.macros.names import (
    CONSTANTS,
    FIELDS,
    NOT_SIMULATED,
    SAMPLES,
    SHORTHAND,
    VARIABLE_ACTIONS,
)
from promptsize.formats.sillytavern.macros.spacing import TRIM, collapse_newlines, dedented, trimmed
from promptsize.formats.sillytavern.macros.syntax import Macro, find_macros
from promptsize.formats.sillytavern.macros.variables import Variables, is_true
from promptsize.tokenizers import Tokenizer

_DICE = re.compile(r"(?:(\d{0,9})d)?(\d{1,9})([+-]\d{1,9})?", re.IGNORECASE)


class Macros:
    """Holds the variables, so one instance serves one prompt, in the order of its texts."""

    def __init__(self, tokenizer: Tokenizer, user: str, fields: Mapping[str, str] = {}) -> None:
        self.tokenizer = tokenizer
        self.user = user
        self.char = fields.get("name", "")
        self.collapses_newlines = False
        self.variables = {".": Variables(), "$": Variables()}
        """The chat's and the global ones, by their sign in the shorthand."""
        self.outlets: Mapping[str, str] | None = None
        """The lore that waits for `{{outlet::name}}`, once it is known."""
        self.unmuted: Sequence[str] | None = None
        """In a group, the names of the members that may speak."""
        self.guessed: dict[str, None] = {}
        """The macros met whose value may not be SillyTavern's."""
        self.values = {
            **CONSTANTS,
            **SAMPLES,
            # Without a card the name is unknown, and the macro stands in for it.
            **dict.fromkeys(
                ("char", "group", "charifnotgroup", "groupnotmuted") if fields else (), self.char
            ),
            **dict.fromkeys(("user", "notchar"), user),
        }
        """What each macro without arguments stands for, by its name in lower case."""
        self.sent_fields: dict[str, str] = {}
        self._fields = fields
        self._in_field = False
        self._originals: list[str] | None = None
        self._depth = 0
        self._produced = 0

    def expand(self, text: str, original: str | None = None) -> str:
        """Returns `text` with its macros expanded. `original` is the prompt that it overrides."""
        outer, self._originals = self._originals, None if original is None else [original]
        expanded = trimmed(self._expand_range(text, 0, len(text), find_macros(text)))
        self._originals = outer
        return expanded

    def expand_escaping(self, text: str, escape: Callable[[str], str]) -> str:
        """Expands `text`, with each macro's value escaped."""
        found = find_macros(text)
        edits = [Edit(m.start, m.end, escape(self.evaluate(text, m))) for m in found]
        return apply_edits(text, edits)

    def as_field(self, text: str, owner: str | None = None) -> str:
        """Expands the text of a card, in which references to fields find nothing.

        `owner` is the card's name, if it isn't the speaker's.
        """
        outer, values = self._in_field, self.values
        self._in_field = True
        if owner is not None:
            self.values = {**values, "char": owner}
        expanded = self.expand(text)
        self._in_field, self.values = outer, values
        if self.collapses_newlines:
            expanded = collapse_newlines(expanded)
        return expanded.replace("\r", "")

    def field(self, name: str) -> str:
        """Returns a card's field as it is sent: trimmed, expanded and without carriage returns."""
        if name not in self.sent_fields:
            self.sent_fields[name] = self.as_field(self._fields.get(name, "").strip())
        return self.sent_fields[name]

    def evaluate(self, text: str, macro: Macro) -> str:
        if macro.name in ("//", "comment"):
            return ""
        start, end = macro.arguments
        written = (
            self._expand_range(text, start, end, macro.inner) if macro.inner else text[start:end]
        )
        value = self._call(text, macro, written)
        if value is None:
            if NOT_SIMULATED.fullmatch(macro.name):
                self.guessed[macro.name] = None
            value = text[macro.start : start] + written + text[end : macro.end]
        self._produced += len(value)
        require_size(self._produced, EXPANDED_BYTES, "With its macros expanded, the text")
        return value

    def _expand_range(self, text: str, start: int, end: int, macros: Sequence[Macro]) -> str:
        self._depth += 1
        require_nesting(self._depth)
        pieces: list[str] = []
        for macro in macros:
            if start <= macro.start < end:
                pieces += text[start : macro.start], self.evaluate(text, macro)
                start = macro.end
        self._depth -= 1
        return "".join([*pieces, text[start:end]])

    def _call(self, text: str, macro: Macro, written: str) -> str | None:
        """Returns the macro's value, or None to leave it as it is written."""
        if not written.strip():
            if macro.name == "if":
                return self._branch(text, macro, "", [])
            return self._named(macro.name)
        if not macro.name and (short := SHORTHAND.fullmatch(written.strip())):
            sign, name, step, action, operand = short.groups("")
            return self._variable(sign, name, step or action, operand.strip())
        listed = written.strip().removeprefix(":").removeprefix(":")
        arguments = [each.strip() for each in listed.split("::")]
        match macro.name.replace("globalvar", "var"), arguments:
            case "if", [condition, *inline]:
                return self._branch(text, macro, condition, inline)
            case "random" | "pick", _:
                if len(arguments) == 1 and not written.lstrip().startswith("::"):
                    choices = re.split(r"(?<!\\),", listed)
                    arguments = [each.strip().replace("\\,", ",") for each in choices]
                if len(set(arguments)) > 1:
                    self.guessed[macro.name] = None
                return max(arguments, key=self.tokenizer.count)
            case "roll", [formula]:
                if not (dice := _DICE.fullmatch(formula)):
                    return ""
                if int(dice[2]) > 1:
                    self.guessed[macro.name] = None
                return str(int(dice[1] or 1) * int(dice[2]) + int(dice[3] or 0))
            case "outlet", [name] if self.outlets is not None:
                return self.outlets.get(name, "")
            case "newline" | "space", [times] if re.fullmatch("[0-9]{1,4}", times):
                return CONSTANTS[macro.name] * int(times)
            case "reverse", [forwards]:
                return forwards[::-1]
            case "banned", _:
                return ""
            case action, [name, *values] if action in VARIABLE_ACTIONS:
                if macro.body:
                    values = [dedented(self._expand_range(text, *macro.body))]
                sign = "$" if "global" in macro.name else "."
                return self._variable(sign, name, VARIABLE_ACTIONS[action], "::".join(values))
        return None

    def _variable(self, sign: str, name: str, action: str, operand: str = "") -> str:
        printed = self.variables[sign].apply(name, action, operand)
        if action.endswith("="):
            self._produced += self.variables[sign].size(name)
        return printed

    def _named(self, name: str) -> str | None:
        if name == "trim":
            return TRIM
        if name == "original" and self._originals is not None:
            return self._originals.pop() if self._originals else ""
        if name in FIELDS:
            return "" if self._in_field else self.values.get(name) or self.field(FIELDS[name])
        if name == "notchar" and self.unmuted is not None:
            return ", ".join(each for each in self.unmuted if each != self.values["char"])
        if name in SAMPLES:
            self.guessed[name] = None
        return self.values.get(name)

    def _branch(self, text: str, macro: Macro, condition: str, inline: list[str]) -> str | None:
        subject = condition.removeprefix("!").strip()
        value = self._named(subject.lower())
        if subject.startswith((".", "$")):
            value = self._variable(subject[0], subject[1:], "")
        holds = is_true(subject if value is None else value) != condition.startswith("!")
        if not macro.body:
            if not inline:
                return None
            return "::".join(inline) if holds else ""
        start, end, inner = macro.body
        elses = ((each.start, each.end) for each in inner if each.name == "else")
        else_start, else_end = next(elses, (end, end))
        start, end = (start, else_start) if holds else (else_end, end)
        branch = self._expand_range(text, start, end, inner)
        keeps_whitespace = "#" in text[macro.start : macro.arguments[0]]
        return branch if keeps_whitespace else dedented(branch)
