"""Ties each use of a block, a macro or a captured text to the places that define it.

It goes by name, across all the templates that were loaded and in every branch.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from jinja2 import nodes

from promptsize.base.text.passage import Passage
from promptsize.base.text.ranges import Range
from promptsize.base.text.spans import Origin
from promptsize.model.prompt import Inclusion


class _Mention(NamedTuple):
    name: str
    place: Origin


class Names:
    def __init__(self) -> None:
        self._texts: list[_Mention] = []
        """The definitions that hold template text."""
        self._aliases: list[_Mention] = []
        """The tags that give a name to an expression, such as `set` and `for`."""
        self._uses: list[_Mention] = []

    def add(self, passage: Passage, tree: nodes.Template, tag_at: Callable[[int], Range]) -> None:
        """Notes a template's definitions and uses. `jinja_syntax` makes each `lineno` an offset."""
        waiting: list[tuple[nodes.Node, str]] = [(node, "") for node in tree.body]
        while waiting:
            node, block = waiting.pop()
            tag = Origin(passage, *tag_at(node.lineno or 0))
            if names := _captured_as(node):
                end = max(
                    tag_at(each.lineno or 0)[1] for each in (node, *node.find_all(nodes.Node))
                )
                self._texts += (_Mention(name, tag._replace(end=end)) for name in names)
            if isinstance(node, nodes.Block):
                block = node.name
                self._uses.append(_Mention(block, tag))
            elif isinstance(node, nodes.Name):
                mentions = self._uses if node.ctx == "load" else self._aliases
                mentions.append(_Mention(block if node.name == "super" else node.name, tag))
            elif isinstance(node, nodes.Getattr):
                self._uses.append(_Mention(node.attr, tag))
            elif isinstance(node, nodes.NSRef):
                self._aliases.append(_Mention(node.name, tag))
            elif isinstance(node, nodes.FromImport):
                for name, alias in (each for each in node.names if isinstance(each, tuple)):
                    self._uses.append(_Mention(name, tag))
                    self._aliases.append(_Mention(alias, tag))
            waiting += ((child, block) for child in node.iter_child_nodes())

    def inclusions(self, spend: Callable[[int], None]) -> Iterator[Inclusion]:
        definitions = self._definitions()
        passages = {
            place: Passage(place.location) for each in definitions.values() for place in each
        }
        for name, use in dict.fromkeys(self._uses):
            for place in definitions.get(name, ()):
                spend(1)
                if place[:2] != use[:2]:
                    yield Inclusion(use.location, passages[place])

    def _definitions(self) -> dict[str, dict[Origin, None]]:
        """Finds the definitions that hold text, and those that pass it on under another name."""
        users: defaultdict[str, list[Origin]] = defaultdict(list)
        aliases: defaultdict[Origin, list[str]] = defaultdict(list)
        for name, place in self._uses:
            users[name].append(place)
        for name, place in self._aliases:
            aliases[place].append(name)
        definitions: dict[str, dict[Origin, None]] = {}
        waiting = list(self._texts)
        while waiting:
            name, place = waiting.pop()
            if name not in definitions:
                waiting += (_Mention(alias, tag) for tag in users[name] for alias in aliases[tag])
            definitions.setdefault(name, {})[place] = None
        return definitions


def _captured_as(node: nodes.Node) -> list[str]:
    if isinstance(node, nodes.Block | nodes.Macro):
        return [node.name]
    if isinstance(node, nodes.AssignBlock):
        targets = node.target, *node.target.find_all(nodes.Name)
        return [each.name for each in targets if isinstance(each, nodes.Name | nodes.NSRef)]
    return ["caller"] if isinstance(node, nodes.CallBlock) else []
