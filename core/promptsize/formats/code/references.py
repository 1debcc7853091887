"""Ties the names that a string mentions to the strings in its file that they may stand for.

Counting follows only the names that it can evaluate. Protection must reach the others too, such as
a call, an attribute or an argument of `format`, so this goes by name.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from promptsize.base.errors import Unreadable
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location
from promptsize.formats.code.expressions import Expressions, Value
from promptsize.formats.code.language import field
from promptsize.model.prompt import Inclusion

_MOST_STEPS = 1_000_000


class Definition(NamedTuple):
    """An expression that is given a name."""

    scope: str
    node: Node
    value: Value | None


class References:
    def __init__(self, expressions: Expressions) -> None:
        self._expressions = expressions
        self._by_name: defaultdict[str, list[tuple[str, Definition]]] = defaultdict(list)
        """The definitions of each name, each with the scope in which its bare name can be used."""
        self._passages: dict[int, Passage] = {}
        self._mentions: dict[int, list[tuple[int, Definition]]] = {}
        self._steps = 0

    def add(self, dotted_name: str, definition: Definition) -> None:
        scope, _, name = dotted_name.rpartition(".")
        self._by_name[name].append((f"{scope}." if scope else "", definition))

    def inclusions(self, root: Definition) -> list[Inclusion]:
        """Finds the strings that `root` may take in. Call it once every definition is added."""
        found, waiting, seen = [], [root], {root.node.id}
        while waiting:
            for at, target in self._used_by(waiting.pop()):
                found.append(Inclusion(at, self._passage(target)))
                if target.node.id not in seen:
                    seen.add(target.node.id)
                    waiting.append(target)
        return found

    def _used_by(self, string: Definition) -> Iterator[tuple[Location, Definition]]:
        assert string.value
        if not (mentions := self._mentioned_by(string)):
            return
        whole, anywhere = self._passage(string).location, self._expressions.arguments
        holes = [
            span for span in string.value.spans if span.variable and span.start not in anywhere
        ]
        for offset, target in mentions:
            index = bisect_right(holes, offset, key=lambda hole: hole.start) - 1
            at = whole
            if index >= 0 and offset < holes[index].end:
                at = Location(whole.source, holes[index].start, holes[index].end)
            yield from ((at, each) for each in self._strings_behind(target))

    def _strings_behind(self, definition: Definition) -> Iterator[Definition]:
        """Looks through names that aren't known to be text, as in `rules = load(RULES)`."""
        waiting, seen = [definition], {definition.node.id}
        while waiting:
            self._spend(1)
            if (each := waiting.pop()).value:
                yield each
                continue
            for _, target in self._mentioned_by(each):
                self._spend(1)
                if target.node.id not in seen:
                    seen.add(target.node.id)
                    waiting.append(target)

    def _mentioned_by(self, user: Definition) -> list[tuple[int, Definition]]:
        if user.node.id not in self._mentions:
            found = self._mentions[user.node.id] = []
            for node, is_member in self._names_in(user.node):
                namesakes = self._by_name.get(self._expressions.text(node), ())
                self._spend(len(namesakes))
                visible = (d for scope, d in namesakes if is_member or user.scope.startswith(scope))
                found += ((node.start_byte, each) for each in visible if each is not user)
        return self._mentions[user.node.id]

    def _names_in(self, root: Node) -> Iterator[tuple[Node, bool]]:
        language, waiting = self._expressions.language, [root]
        while waiting:
            node = waiting.pop()
            if node.type in language.names:
                yield node, False
            elif member := field(node, *language.member_names):
                yield member, True
            waiting += node.named_children

    def _passage(self, string: Definition) -> Passage:
        if string.node.id not in self._passages:
            assert string.value
            self._passages[string.node.id] = self._expressions.passage(string.value)
        return self._passages[string.node.id]

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise Unreadable(
                f"The file's strings refer to each other more than the limit of {_MOST_STEPS:,} "
                "times. Select fewer of them."
            )
