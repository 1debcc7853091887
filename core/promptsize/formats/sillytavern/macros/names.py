"""SillyTavern's macros by name, in lower case, and the shorthand for its variables."""

import re
from collections.abc import Iterator

CONSTANTS = {"noop": "", "newline": "\n", "space": " ", "input": "", "ismobile": "false"}
SAMPLES = {
    "time": "10:00 PM",
    "date": "September 30, 2026",
    "weekday": "Wednesday",
    "isotime": "22:00",
    "isodate": "2026-09-30",
    **dict.fromkeys(("idle_duration", "idleduration"), "a few seconds"),
}
# SillyTavern expands these, where we leave them as they are written.
NOT_SIMULATED = re.compile(
    "(?:char_?)?version|model|systemprompt|defaultsystemprompt|hasextension|datetimeformat|timediff"
    "|time|first(?:included|displayed)messageid|(?:last|current)swipeid|greeting|charfirstmessage"
    "|[gs]et(?:global)?var(?:key|index)|instruct[a-z]+|outlet|time_utc[-0-9]*|summary"
    "|(?:default|last|available)expressions?|char(?:negative)?prefix|/(?:trim|reverse|comment)"
)
FIELDS = {
    **{
        prefix + name: name
        for name in ("description", "personality", "scenario")
        for prefix in ("", "char")
    },
    **dict.fromkeys(("creatornotes", "charcreatornotes"), "creator_notes"),
    **dict.fromkeys(("greeting", "charfirstmessage"), "first_mes"),
    "persona": "persona",
    "charprompt": "system_prompt",
    "charjailbreak": "post_history_instructions",
    "charinstruction": "post_history_instructions",
    "chardepthprompt": "depth_prompt",
    "mesexamples": "mes_example",
    "mesexamplesraw": "mes_example",
}
_FIELD_MACRO = re.compile(rf"\{{\{{\s*({'|'.join(FIELDS)})\s*\}}\}}", re.IGNORECASE | re.ASCII)
SHORTHAND = re.compile(
    r"([.$])([A-Za-z](?:[\w-]*\w)?)\s*(?:(\+\+|--)|(\|\|=?|\?\?=?|[-+=!<>]?=|[<>])(.*))?",
    re.DOTALL | re.ASCII,
)
VARIABLE_ACTIONS = {
    "getvar": "",
    "setvar": "=",
    "addvar": "+=",
    "incvar": "++",
    "decvar": "--",
    "hasvar": "has",
    "varexists": "has",
    "deletevar": "delete",
    "flushvar": "delete",
}


def field_macros(text: str) -> Iterator[tuple[str, int, int]]:
    """Yields each field that a macro sends, with that macro's range."""
    return ((FIELDS[match[1].lower()], *match.span()) for match in _FIELD_MACRO.finditer(text))
