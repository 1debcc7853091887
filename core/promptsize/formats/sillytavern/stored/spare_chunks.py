"""Carries a change to a card into a PNG's other chunks. What already differed is left as it is."""

import json
from collections import defaultdict, deque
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
    """Items that are as they were are followed wherever they move. The rest pair up in order."""
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    for at, item in enumerate(old):
        waiting[json.dumps(item)].append(at)
    places = [same.popleft() if (same := waiting[json.dumps(item)]) else None for item in new]
    edited = sorted(at for same in waiting.values() for at in same)
    if len(edited) == places.count(None):
        places = [edited.pop(0) if at is None else at for at in places]
    return [
        item if at is None else _carry(other[at], old[at], item)
        for at, item in zip(places, new, strict=True)
    ]
