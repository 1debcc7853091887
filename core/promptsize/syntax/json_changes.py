"""Changes to a JSON value, which can be made to its file's text or to a copy in memory."""

from collections.abc import Callable, Iterator
from typing import Any

from promptsize.base.text.edits import Edit
from promptsize.syntax.json_nodes import Node, dump_json
from promptsize.syntax.key_path import KeyPath

_KEPT, _REMOVED = object(), object()


class Changes:
    """What happens to one value and to those inside it. Every container keeps some member."""

    def __init__(self) -> None:
        self._value = _KEPT
        self._inside: dict[str | int, Changes] = {}
        self._before: list[Any] | dict[str, Any] = []
        self._after: list[Any] = []

    def replace(self, path: KeyPath, value: Any) -> None:
        self._at(path)._value = value

    def remove(self, path: KeyPath) -> None:
        self._at(path)._value = _REMOVED

    def insert_before(self, path: KeyPath, siblings: list[Any] | dict[str, Any]) -> None:
        self._at(path)._before = siblings

    def insert_after(self, path: KeyPath, items: list[Any]) -> None:
        self._at(path)._after = items

    def applied(
        self,
        value: Any,
        members: Callable[[Any], Any] = lambda value: value,
        rebuilt: Callable[[Any, Any], Any] = lambda _, changed: changed,
    ) -> Any:
        """Returns a changed copy, which shares with `value` all that didn't change.

        For values that aren't plain, `members` opens one and `rebuilt` closes it again.
        """
        if self._value is not _KEPT:
            return self._value
        if not self._inside:
            return value
        opened = members(value)
        pairs: list[tuple[Any, Any]] = []
        for key, old in opened.items() if isinstance(opened, dict) else enumerate(opened):
            if (change := self._inside.get(key)) is None:
                pairs.append((key, old))
                continue
            before = change._before
            pairs += before.items() if isinstance(before, dict) else enumerate(before)
            if change._value is not _REMOVED:
                pairs.append((key, change.applied(old, members, rebuilt)))
            pairs += enumerate(change._after)
        return rebuilt(value, dict(pairs) if isinstance(opened, dict) else [v for _, v in pairs])

    def edits(self, node: Node) -> Iterator[Edit]:
        """Yields the edits to a value's text, in order. The rest keeps its layout."""
        if self._value is not _KEPT:
            yield _replacement(node, self._value)
            return
        children = list(node.children()) if self._inside else []
        changes = [self._inside.get(child.key) for child in children]
        kept = (i for i, each in enumerate(changes) if not each or each._value is not _REMOVED)
        last_kept = max(kept, default=0)
        for index, (child, change) in enumerate(zip(children, changes, strict=True)):
            if change is None:
                continue
            _, start, end = child.member
            added = dump_json(change._before)[1:-1] + _separator(child) if change._before else ""
            if change._value is not _REMOVED:
                if added:
                    yield Edit(start, start, added)
                yield from change.edits(child)
            elif index < last_kept:
                yield Edit(start, children[index + 1].member.start, added)
            else:
                yield Edit(children[index - 1].member.end, end)
            if change._after:
                yield Edit(end, end, _separator(child) + dump_json(change._after)[1:-1])

    def _at(self, path: KeyPath) -> "Changes":
        found = self
        for key in path:
            found = found._inside.get(key) or found._inside.setdefault(key, Changes())
        return found


def _replacement(node: Node, value: Any) -> Edit:
    _, start, end = node.location
    if isinstance(node.value, str) and isinstance(value, str) and value.startswith(node.value):
        # What is there stays byte for byte, however it was escaped.
        return Edit(end - 1, end - 1, dump_json(value[len(node.value) :])[1:-1])
    return Edit(start, end, dump_json(value))


def _separator(sibling: Node) -> str:
    """Returns a comma, and the line break and indentation that the file puts before `sibling`."""
    return f",{sibling.space_before}"
