"""Keeps a Jinja template's time and memory bounded, which its sandbox doesn't.

Every value is paid for, by its size, where it is used. That bounds each operation whose result
is about as large as its operands. The few that can multiply sizes are checked beforehand.
"""

import re
from collections.abc import Collection, Mapping, MappingView, Sequence
from typing import Any

from promptsize.formats.templates.run import CHARACTERS_PER_STEP, Run
from promptsize.formats.templates.unknown import Unknown

_PADDING = {"center", "ljust", "rjust", "zfill", "batch", "slice", "to_bytes"}
_INSERTING = {"indent", "join", "wordwrap", "expandtabs", "translate", "tojson", "pprint"}
_FORMATTING = {"%", "format", "format_map"}
_WIDTH = re.compile(r"%(?:\([^()]*\))?([-#+ .*\d]+)|\{[^{}:\s]*:([^}\s\"]+)")
# Arithmetic on longer numbers takes more than linear time.
_BITS_PER_CHARACTER = 1 / 2048


def pay_for(run: Run, value: Any) -> int:
    """Charges the run for a value, and returns its size, in characters and items."""
    size, waiting = 0, [value]
    while waiting:
        each = waiting.pop()
        if isinstance(each, str | bytes):
            size += len(each)
            run.spend(len(each) // CHARACTERS_PER_STEP)
        elif isinstance(each, list | tuple | dict | range | set | MappingView):
            size += len(each)
            run.spend(len(each))
            if not isinstance(each, range):
                waiting += each.items() if isinstance(each, dict) else each  # type: ignore[arg-type]
    return size


def require_modest(run: Run, operation: str, operands: Sequence[Any]) -> None:
    """Refuses an operation whose result could be too large.

    `operands` start with what a filter is applied to, or with a method's owner.
    """
    if len(operands) > 1 and not isinstance(operands[0], Unknown):
        run.require_room(_growth(run, operation, operands[0], operands[1:]))


def _growth(run: Run, operation: str, subject: Any, others: Sequence[Any]) -> int:
    def extent(value: Any) -> int:
        return abs(value) if isinstance(value, int) else pay_for(run, value)

    if operation in ("*", "**") and isinstance(subject, int) and isinstance(others[0], int):
        factor = abs(others[0]) if operation == "**" else 1
        return int(min(subject.bit_length() * factor, 1 << 60) / _BITS_PER_CHARACTER)
    if operation == "round":
        return int(min(max(map(extent, others)), 1 << 60) / _BITS_PER_CHARACTER)
    if operation == "*":
        return extent(subject) * extent(others[0])
    if operation in _PADDING:
        return max(map(extent, others))
    if operation == "sum" and isinstance(subject, Collection):
        size = pay_for(run, subject)
        return len(subject) * size if isinstance(others[-1], list | tuple) else 0
    if operation == "replace":
        pieces = [each for each in others if isinstance(each, str)] or [""]
        places = subject.count(pieces[0]) if isinstance(subject, str) else pay_for(run, subject)
        return places * max(pay_for(run, each) for each in others)
    if operation in _INSERTING:
        return _places(run, operation, subject) * max(map(extent, others))
    if operation in _FORMATTING and isinstance(subject, str):
        return (subject.count("%") + subject.count("{")) * _widest(run, subject, others)
    return 0


def _places(run: Run, operation: str, subject: Any) -> int:
    if operation == "indent" and isinstance(subject, str):
        return len(subject.splitlines()) + 1
    if operation == "join" and isinstance(subject, Collection):
        return len(subject)
    return pay_for(run, subject)


def _widest(run: Run, template: str, values: Sequence[Any]) -> int:
    specs = " ".join(map("".join, _WIDTH.findall(template)))
    widths = [int(digits[:18]) for digits in re.findall(r"[1-9]\d*", specs)]
    for value in values:
        items = value.values() if isinstance(value, Mapping) else value
        for item in items if isinstance(value, tuple | list | Mapping) else [value]:
            is_width = isinstance(item, int) and ("*" in specs or "{" in specs)
            widths.append(abs(item) if is_width else pay_for(run, item))
    return max(widths, default=0)
