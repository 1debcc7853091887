"""Carries a change to a card into a PNG's other chunks. What already differed is left as it is."""

import json
from difflib import SequenceMatcher
from typing import Any


def carry_into(other: Any, old: Any, new: Any) -> str | None:
    """Makes the change from `old` to `new` in `other`. Returns its JSON, or None if unchanged."""
    before, after = _definition(old), _definition(new)
    carried = _carry(other, before, after)
    if isinstance(other, dict) and "data" in other:
        # Its top level holds only the copies that it always held.
        carried = {key: value for key, value in carried.items() if key in other}
        carried = carried | {"data": _carry(other["data"], before, after)}
    return None if carried == other else json.dumps(carried, separators=(",", ":"))


def _definition(card: Any) -> dict[Any, Any]:
    if not isinstance(card, dict):
        return {}
    return card["data"] if isinstance(card.get("data"), dict) else card


def _carry(other: Any, old: Any, new: Any) -> Any:
    if old == new:
        return other
    if other == old:
        return new
    if all(isinstance(each, dict) for each in (other, old, new)):
        return {
            key: _carry(value, old[key], new[key]) if key in old and key in new else value
            for key, value in other.items()
            if key in new or key not in old
        } | {key: value for key, value in new.items() if key not in old}
    if all(isinstance(each, list) for each in (other, old, new)) and len(other) == len(old):
        return _carry_items(other, old, new)
    return other


def _carry_items(other: list[Any], old: list[Any], new: list[Any]) -> list[Any]:
    matcher = SequenceMatcher(None, [*map(json.dumps, old)], [*map(json.dumps, new)])
    carried: list[Any] = []
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        items = new[new_start:new_end]
        if len(items) == end - start:
            carried += map(_carry, other[start:end], old[start:end], items)
        else:
            carried += items
    return carried
