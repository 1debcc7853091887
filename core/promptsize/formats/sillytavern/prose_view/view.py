"""One version of the prose view: the JSON that it stands for, and the places they share."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from promptsize.base.errors import Unreadable
from promptsize.base.lazy import cached_property
from promptsize.base.text.differences import edits_between
from promptsize.base.text.edits import Edit, OffsetMap, apply_edits
from promptsize.base.text.passage import Passage
from promptsize.base.text.ranges import Range
from promptsize.base.text.source import Source
from promptsize.formats.sillytavern.prose_view.blocks import written
from promptsize.formats.sillytavern.prose_view.changing import ChangedCard, Placed
from promptsize.formats.sillytavern.prose_view.reading import Mistake
from promptsize.formats.sillytavern.prose_view.stored import StoredCard
from promptsize.formats.sillytavern.prose_view.strings import shown_offsets
from promptsize.syntax.json_difference import edits_to
from promptsize.syntax.json_nodes import Node, parse_json
from promptsize.syntax.key_path import KeyPath


class Place:
    """A section of the view, and the member of the JSON that it shows."""

    def __init__(self, placed: Placed, member: Node) -> None:
        self.section = placed.section
        self.member = member.member
        self._node = member
        self._text_key = placed.text_key

    def in_view(self, offset: int) -> int:
        if not self._text or offset < self._text.location.start:
            return self.section.location.start
        shown = self._shown.forward(self._text.offset_of(offset))
        return self.section.text_start + self._unescaped.back_end(shown)

    def in_json(self, offset: int) -> int:
        if not self._text or offset < self.section.text_start:
            return self.member.start
        shown = self._unescaped.forward(
            min(offset, self.section.text_end) - self.section.text_start
        )
        stored = self._shown.back(shown)
        return self._text.locate(stored, stored).start

    @cached_property
    def _text(self) -> Passage | None:
        node = self._node.get(self._text_key) if self._text_key else self._node
        return node.passage() if node and isinstance(node.value, str) else None

    @cached_property
    def _shown(self) -> OffsetMap:
        return shown_offsets(self._text.text if self._text else "")

    @cached_property
    def _unescaped(self) -> OffsetMap:
        return OffsetMap(self.section.backslashes)


class ProseView:
    def __init__(self, stored: StoredCard, source: Source) -> None:
        self.stored = stored
        self.source = source
        self.mistakes: list[Mistake] = []
        self.sections = stored.reader.sections(source, self.mistakes)
        self._changed = ChangedCard(stored, source, self.sections, self.mistakes)
        self.mistakes.sort(key=lambda mistake: mistake.location.start)
        self.edits = list(edits_to(stored.root, self._changed.value))
        """What a save does to the stored JSON."""
        self.json = Source(source.path, apply_edits(stored.root.source.text, self.edits))
        self._translations: dict[tuple[Edit, ...], list[Edit] | None] = {}
        self._places: dict[int, Place | None] = {}
        self._nodes: dict[KeyPath, Node | None] = {(): parse_json(self.json)}

    def first_mistake(self) -> Mistake | None:
        """Finds what keeps it from being saved. The JSON must read back as all that was typed."""
        if self.mistakes:
            return self.mistakes[0]
        again = StoredCard(parse_json(self._as_stored(self.json.text))).blocks
        kept = Counter(block._replace(label="") for block in again)
        for section in self.sections:
            block = section.block._replace(label="")
            kept[block] -= 1
            if kept[block] < 0:
                message = "The file can't hold this as it is written. Change it in the JSON."
                return Mistake(section.heading, message)
        return None

    def place_at(self, offset: int) -> Place | None:
        """Finds the place at an offset in the view. A field that the JSON lacks has none."""
        index = bisect_right(self.sections, offset, key=lambda section: section.location.start)
        return self._place(self.sections[index - 1].location.start) if index else None

    def in_json(self, offset: int) -> int:
        place = self.place_at(offset)
        return place.in_json(offset) if place else 0

    def in_view(self, start: int, end: int) -> Range:
        """Finds a stretch of the JSON. One that the view doesn't show is put at its start."""
        places = self._in_json_order
        first = bisect_right(places, start, key=lambda place: place.member.end)
        last = bisect_right(places, max(start, end - 1), key=lambda place: place.member.start)
        if first >= last:
            return 0, 0
        if first + 1 == last:
            place = places[first]
            is_whole = end >= place.member.end
            return place.in_view(start), place.section.text_end if is_whole else place.in_view(end)
        sections = [place.section for place in places[first:last]]
        if len(sections) == len(places):
            return 0, len(self.source.text)
        return min(s.location.start for s in sections), max(s.text_end for s in sections)

    def shown_edits(self, edits: Sequence[Edit]) -> list[Edit] | None:
        """Turns edits to the JSON into edits to the view, unless it can't say the same."""
        if (key := tuple(edits)) not in self._translations:
            self._translations[key] = self._translated(edits)
        return self._translations[key]

    def _translated(self, edits: Sequence[Edit]) -> list[Edit] | None:
        if self.mistakes:
            return None
        try:
            wanted = StoredCard(parse_json(self._as_stored(apply_edits(self.json.text, edits))))
        except Unreadable:
            return None
        labels = Counter(section.block.label for section in self.sections)
        blocks = []
        for block in wanted.blocks:
            labels[block.label] -= 1
            blocks.append(block if labels[block.label] >= 0 else block._replace(label=""))
        after = ProseView(self.stored, Source(self.source.path, written(blocks)))
        if after.mistakes or after._meaning() != _meaning(wanted):
            return None
        return edits_between(self.source.text, after.source.text)

    def _meaning(self) -> object:
        return _meaning(StoredCard(Node(self._as_stored(self.json.text), self._changed.value)))

    def _as_stored(self, text: str) -> Source:
        return Source(self.source.path, text, contained=self.stored.root.source.contained)

    def _place(self, start: int) -> Place | None:
        """Finds the place of the section that starts at an offset."""
        if start not in self._places:
            placed = self._changed.placed.get(start)
            node = placed and self._node(placed.member)
            self._places[start] = Place(placed, node) if placed and node else None
        return self._places[start]

    @cached_property
    def _in_json_order(self) -> list[Place]:
        places = filter(None, map(self._place, self._changed.placed))
        return sorted(places, key=lambda place: place.member.start)

    def _node(self, path: KeyPath) -> Node | None:
        # Siblings share their parent, which finds all their ranges at once.
        if path not in self._nodes:
            parent, key = self._node(path[:-1]), path[-1]
            self._nodes[path] = parent and (
                parent[key] if isinstance(key, int) else parent.get(key)
            )
        return self._nodes[path]


def _meaning(card: StoredCard) -> object:
    """Gives all that decides what is sent, however it is spelt."""
    texts = [block._replace(label="") for block in card.blocks]
    placeless = dict.fromkeys(("node", "text", "uid"))
    return texts, [each.entry._asdict() | placeless for each in card.entries]
