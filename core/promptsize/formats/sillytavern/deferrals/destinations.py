"""The edits that put deferred text in its new place, in a card and in its V1 copies."""

from collections.abc import Iterator, Mapping, Sequence

from promptsize.base.text.edits import Edit
from promptsize.formats.sillytavern.deferrals.dialogue import line_break_of
from promptsize.formats.sillytavern.stored.card import Card, Layout
from promptsize.formats.sillytavern.stored.lore import Entry, spellings_of
from promptsize.formats.sillytavern.stored.new_members import NEW_BOOK, NewEntries
from promptsize.formats.sillytavern.stored.v1_copies import v1_copies
from promptsize.syntax.json_difference import assignment
from promptsize.syntax.json_nodes import Node

EXAMPLES = "mes_example"
_BOOK = "character_book"


def is_json(node: Node) -> bool:
    """Only JSON's members can be added to or set. Another syntax's nodes are subclasses."""
    return type(node) is Node


def takes_examples(card: Card, layout: Layout) -> bool:
    keys = layout.spellings.get(EXAMPLES, ())
    is_free = bool(keys) and all(layout.holder.value.get(key) is None for key in keys)
    return EXAMPLES in card.fields or (is_json(layout.holder) and is_free)


def takes_entries(layout: Layout) -> bool:
    book = layout.holder.value.get(_BOOK) or {}
    is_sound = isinstance(book, dict) and isinstance(book.get("entries") or [], list)
    return layout.is_v2 and is_json(layout.holder) and is_sound


def after_examples(examples: str, blocks: Sequence[str]) -> Edit:
    """Returns the edit to the text of the examples that adds blocks at its end."""
    line_break = line_break_of(examples + blocks[0])
    added, written = line_break.join(blocks), examples.rstrip()
    if written.upper().endswith("<START>"):
        return Edit(len(written), len(written), added.removeprefix("<START>"))
    # Even blank text above the first `<START>` would be a block.
    return Edit(len(written), len(written), line_break + added if written else added)


def new_examples(card: Card, layout: Layout, text: str) -> Iterator[Edit]:
    """Adds the field under the name that goes with the card's others."""
    holder = layout.holder
    own, *others = layout.spellings[EXAMPLES]
    is_pygmalion = others and "char_persona" in holder.value and "description" not in holder.value
    yield from assignment(holder, others[0] if is_pygmalion else own, text)
    root = holder.parent
    has_copies = any(node.parent is root for nodes in card.fields.values() for node in nodes)
    if root and has_copies and not root.value.get(own):
        yield from assignment(root, own, text)


def new_entries(layout: Layout, contents: Mapping[str, str]) -> Iterator[Edit]:
    """Adds an entry for each key, and the book if there is none."""
    book = layout.holder.value.get(_BOOK) or NEW_BOOK
    old = book.get("entries") or []
    maker = NewEntries(old, len(contents), embedded=True)
    new = (maker.make(key, [key], text)[1] for key, text in contents.items())
    book = book | {"entries": [*old, *new]}
    for holder in _book_holders(layout):
        yield from assignment(holder, _BOOK, book)


def made_to_wait(entry: Entry, layout: Layout | None) -> Iterator[Edit]:
    """`layout` is that of the card whose own book has the entry, if one does."""
    copies = [holder[_BOOK]["entries"][entry.node.key] for holder in _book_holders(layout)]
    for node in copies or [entry.node]:
        for key in filter(node.value.get, spellings_of("constant")):
            yield from assignment(node, key, False)


def _book_holders(layout: Layout | None) -> list[Node]:
    if layout is None:
        return []
    root = layout.holder.parent
    return [layout.holder, root] if root and _BOOK in v1_copies(root) else [layout.holder]
