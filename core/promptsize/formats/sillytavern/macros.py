"""Expands macros. What depends on chance or the clock takes its costliest form."""

import re
from collections.abc import Iterator, Mapping, Sequence

from promptsize.base.guards import EXPANDED_BYTES, require_nesting, require_size
from promptsize.base.text.edits import Edit
from promptsize.formats.sillytavern.macro_syntax import Macro, find_macros
from promptsize.tokenizers import Tokenizer

_CONSTANTS = {
    "noop": "",
    "newline": "\n",
    "space": " ",
    "time": "10:00 PM",
    "date": "September 30, 2026",
    "weekday": "Wednesday",
    "isotime": "22:00",
    "isodate": "2026-09-30",
    "idle_duration": "a few seconds",
}
_FIELDS = {
    "description": "description",
    "personality": "personality",
    "scenario": "scenario",
    "persona": "persona",
    "charprompt": "system_prompt",
    "charjailbreak": "post_history_instructions",
    "charinstruction": "post_history_instructions",
    "chardepthprompt": "depth_prompt",
    "mesexamples": "mes_example",
    "mesexamplesraw": "mes_example",
}
_FIELD_MACRO = re.compile(rf"\{{\{{\s*({'|'.join(_FIELDS)})\s*\}}\}}", re.IGNORECASE | re.ASCII)
_FALSE = ("", "false", "0", "off", "no")
_DICE = re.compile(r"(?:(\d{0,9})d)?(\d{1,9})([+-]\d{1,9})?", re.IGNORECASE)
_LINE_ENDS = re.compile(r"[\r\n]*")
# Stands for `{{trim}}` until the text around it is known.
_TRIM = "\0trim\0"


class Macros:
    """Holds the variables, so one instance serves one prompt, in the order of its texts."""

    def __init__(self, tokenizer: Tokenizer, user: str, fields: Mapping[str, str] = {}) -> None:
        self.tokenizer = tokenizer
        self.user = user
        self.char = fields.get("name", "")
        self._fields = fields
        self._values = {
            **_CONSTANTS,
            # Without a card the name is unknown, and the macro stands in for it.
            **dict.fromkeys(("char", "group", "charifnotgroup") if fields else (), self.char),
            "user": user,
        }
        self._expanded: dict[str, str] = {}
        self._variables: dict[str, str] = {}
        self._originals: list[str] | None = None
        self._depth = 0
        self._produced = 0

    def expand(self, text: str, original: str | None = None) -> str:
        """Returns `text` with its macros expanded. `original` is the prompt that it overrides."""
        self._originals = None if original is None else [original]
        expanded = _trimmed(self._expand_range(text, 0, len(text), find_macros(text)))
        self._originals = None
        return expanded

    def field(self, name: str) -> str:
        """Returns a card's field as it is sent: trimmed, expanded and without carriage returns."""
        if name not in self._expanded:
            # A field that refers to itself finds nothing.
            self._expanded[name] = ""
            text = self._fields.get(name, "").strip()
            expanded = self._expand_range(text, 0, len(text), find_macros(text))
            self._expanded[name] = _trimmed(expanded).replace("\r", "")
        return self._expanded[name]

    def rewrites(self, text: str, start: int = 0) -> list[Edit]:
        """Returns the edits that expand `text` from `start` on and drop its carriage returns."""
        macros = find_macros(text, start) if "{{" in text or "<" in text else []
        edits: list[Edit] = []
        done, trimming = start, False
        for macro in macros:
            value = self._evaluate(text, macro)
            if trimming and macro.start == done:
                value = _TRIM + value
            edits += _carriage_returns(text, done, macro.start)
            first, done = macro.start, macro.end
            if value.lstrip("\r\n").startswith(_TRIM):
                first = _take_line_ends_before(text, start, first, edits)
            trimming = value.rstrip("\r\n").endswith(_TRIM)
            if trimming and (line_ends := _LINE_ENDS.match(text, done)):
                done = line_ends.end()
            edits.append(Edit(first, done, _trimmed(value).replace("\r", "")))
        return [*edits, *_carriage_returns(text, done, len(text))]

    def _expand_range(self, text: str, start: int, end: int, macros: Sequence[Macro]) -> str:
        self._depth += 1
        require_nesting(self._depth)
        pieces: list[str] = []
        for macro in macros:
            if start <= macro.start < end:
                pieces += text[start : macro.start], self._evaluate(text, macro)
                start = macro.end
        self._depth -= 1
        return "".join([*pieces, text[start:end]])

    def _evaluate(self, text: str, macro: Macro) -> str:
        if macro.name == "//":
            return ""
        start, end = macro.arguments
        written = (
            self._expand_range(text, start, end, macro.inner) if macro.inner else text[start:end]
        )
        value = self._call(text, macro, written)
        if value is None:
            value = text[macro.start : start] + written + text[end : macro.end]
        self._produced += len(value)
        require_size(self._produced, EXPANDED_BYTES, "With its macros expanded, the text")
        return value

    def _call(self, text: str, macro: Macro, written: str) -> str | None:
        """Returns the macro's value, or None to leave it as it is written."""
        if not written.strip():
            if macro.name == "if":
                return self._branch(text, macro, "", [])
            return self._named(macro.name)
        listed = written.strip().removeprefix(":").removeprefix(":")
        arguments = [each.strip() for each in listed.split("::")]
        match macro.name.replace("globalvar", "var"), arguments:
            case "if", [condition, *inline]:
                return self._branch(text, macro, condition, inline)
            case "random" | "pick", _:
                if len(arguments) == 1 and not written.lstrip().startswith("::"):
                    choices = re.split(r"(?<!\\),", listed)
                    arguments = [each.strip().replace("\\,", ",") for each in choices]
                return max(arguments, key=self.tokenizer.count)
            case "roll", [formula]:
                dice = _DICE.fullmatch(formula)
                return str(int(dice[1] or 1) * int(dice[2]) + int(dice[3] or 0)) if dice else ""
            case "setvar" | "addvar" as action, [name, *values]:
                if macro.body:
                    values = [self._expand_range(text, *macro.body).strip()]
                key, value = macro.name[3:] + name, "::".join(values)
                if action == "addvar":
                    value = _sum(self._variables.get(key, ""), value)
                self._produced += len(value)
                self._variables[key] = value
                return ""
            case "getvar", [name]:
                return self._variables.get(macro.name[3:] + name, "")
        return None

    def _named(self, name: str) -> str | None:
        if name == "trim":
            return _TRIM
        if name == "original" and self._originals is not None:
            return self._originals.pop() if self._originals else ""
        return self.field(_FIELDS[name]) if name in _FIELDS else self._values.get(name)

    def _branch(self, text: str, macro: Macro, condition: str, inline: list[str]) -> str | None:
        subject = condition.removeprefix("!").strip()
        value = self._named(subject.lower())
        if subject.startswith((".", "$")):
            scope = "var" if subject[0] == "." else "globalvar"
            value = self._variables.get(scope + subject[1:], "")
        is_false = (subject if value is None else value).lower() in _FALSE
        holds = is_false if condition.startswith("!") else not is_false
        if not macro.body:
            if not inline:
                return None
            return "::".join(inline) if holds else ""
        start, end, inner = macro.body
        elses = ((each.start, each.end) for each in inner if each.name == "else")
        else_start, else_end = next(elses, (end, end))
        if holds:
            return self._expand_range(text, start, else_start, inner).strip()
        return self._expand_range(text, else_end, end, inner).strip()


def field_macros(text: str) -> Iterator[tuple[str, int, int]]:
    """Yields each field that a macro sends, with that macro's range."""
    return ((_FIELDS[match[1].lower()], *match.span()) for match in _FIELD_MACRO.finditer(text))


def _trimmed(text: str) -> str:
    if _TRIM not in text:
        return text
    first, *middle, last = text.split(_TRIM)
    return "".join([first.rstrip("\r\n"), *(m.strip("\r\n") for m in middle), last.lstrip("\r\n")])


def _take_line_ends_before(text: str, start: int, at: int, edits: list[Edit]) -> int:
    """Returns where the line ends before `at` start, and takes out those that `edits` make."""
    while at > start:
        if edits and edits[-1].end == at:
            previous = edits.pop()
            if kept := previous.text.rstrip("\n"):
                edits.append(previous._replace(text=kept))
                break
            at = previous.start
        elif text[at - 1] in "\r\n":
            at -= 1
        else:
            break
    return at


def _carriage_returns(text: str, start: int, end: int) -> Iterator[Edit]:
    while (at := text.find("\r", start, end)) >= 0:
        start = at + 1
        yield Edit(at, start)


def _sum(held: str, added: str) -> str:
    try:
        return str(float(held or 0) + float(added)).removesuffix(".0")
    except ValueError:
        return held + added
