"""Cards and lore as parts, counted as SillyTavern's editor counts them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from promptsize.base.progress import checkpoint
from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.passage import Passage
from promptsize.base.text.source import Location, Source
from promptsize.formats.sillytavern.counting import Message, TokenCounter
from promptsize.formats.sillytavern.macros.edits import expansion_edits
from promptsize.formats.sillytavern.macros.expanding import Macros
from promptsize.formats.sillytavern.macros.names import field_macros
from promptsize.formats.sillytavern.stored.card import EXAMPLE_START, PERMANENT, Card
from promptsize.formats.sillytavern.stored.lore import Entry
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.model.prompt import Aside, Inclusion, Part, PartKind, Prompt
from promptsize.syntax.json_nodes import Node
from promptsize.syntax.markdown.outline import Outline, Section, outline
from promptsize.tokenizers import Tokenizer


def file_prompt(
    format: str,
    source: Source,
    tokenizer: Tokenizer,
    parts: Sequence[Part],
    reader: FieldReader,
) -> Prompt:
    body = Part(source.path.name, "file", source.whole, parts=parts)
    unknowns = [] if format == "card" else list(dict.fromkeys(_fields_sent(parts)))
    return Prompt(format, tokenizer, body, problems=reader.problems, unknowns=unknowns)


def _fields_sent(parts: Sequence[Part]) -> Iterator[str]:
    """Finds the macros, such as {{description}}, whose text only a card could tell."""
    for part in parts:
        if part.parts:
            yield from _fields_sent(part.parts)
        elif part.rewrites and part.passage and part.loads == "always":
            text = part.passage.text
            yield from (text[start:end] for _, start, end in field_macros(text))


def card_parts(card: Card, macros: Macros, overhead: int) -> list[Part]:
    fields = [
        _text_part(name, "field", nodes, macros, overhead)._replace(
            permanent=name in PERMANENT, essential=name in ("name", "description", "first_mes")
        )
        for name, nodes in card.fields.items()
    ]
    greetings = [
        _text_part(f"greeting {number}", "greeting", [node], macros, overhead)._replace(
            loads="alternative", removal=node.removal
        )
        for number, node in enumerate(card.greetings, 1)
    ]
    lore = [lore_part(entry, macros) for entry in card.entries]
    parts = [*fields, *group("alternate_greetings", greetings), *group("character_book", lore)]
    return sorted(parts, key=lambda part: part.location.start)


def field_uses(parts: Sequence[Part]) -> Iterator[Inclusion]:
    """Finds the macros, such as {{description}}, that send one field inside another text."""
    fields = {part.name: part.passage for part in parts if part.kind == "field"}
    for part in (each for top in parts for each in (top, *top.parts)):
        if passage := part.passage:
            for name, start, end in field_macros(passage.text):
                if field := fields.get(name):
                    yield Inclusion(passage.locate(start, end), field)


def v1_asides(root: Node, card: Card) -> list[Aside]:
    """Marks the top-level fields of a card that has its own in `data`."""
    holder = card.layout and card.layout.holder
    if not (holder and holder.parent):
        return []
    asides = []
    for name in card.fields:
        if (copy := root.get(name)) and (field := holder.get(name)):
            differs = "" if copy.value == field.value else f" · differs from data.{name}"
            explanation = (
                f"This is a copy for older programs. SillyTavern sends data.{name}, so an edit "
                "here changes nothing that is sent."
            )
            asides.append(Aside(copy.member, f"V1 copy, not sent{differs}", explanation))
    return asides


def lore_part(entry: Entry, macros: Macros) -> Part:
    checkpoint()
    passage = _passage([entry.text]) if entry.text else None
    skipped = len(entry.decorators)
    rewrites = expansion_edits(macros, passage.text, skipped) if passage else []
    return Part(
        entry.title,
        "lore",
        entry.node.member,
        passage,
        [Edit(0, skipped), *rewrites] if skipped else rewrites,
        _unsectioned if passage and "<!--" in passage.text else None,
        loads="on-demand",
        removal=entry.node.removal,
        state="" if entry.state == "triggered" else entry.state,
    )


def with_unused_lore(part: Part) -> Part:
    """Marks a card's own entries where SillyTavern reads a book of its own in their place."""
    if part.kind == "lore":
        return part._replace(state="unused copy")
    return part._replace(parts=list(map(with_unused_lore, part.parts)))


def message_part(name: str, role: str, text: Node, macros: Macros, is_sent: bool) -> Part:
    """Makes a message's part, which costs what the Chat Completion budget is charged for it."""
    part = _text_part(name, "message", [text], macros, 0)
    sent = apply_edits(text.value, part.rewrites)
    overhead = TokenCounter(macros.tokenizer, "chat").framing(Message(role, sent))
    return part._replace(overhead=overhead, loads="always" if is_sent else "on-demand")


def group(name: str, parts: Sequence[Part]) -> list[Part]:
    """Returns one part that holds `parts`, or nothing if there are none."""
    if not parts:
        return []
    parts = sorted(parts, key=lambda part: part.location.start)
    source, start, _ = parts[0].location
    return [Part(name, "group", Location(source, start, parts[-1].location.end), parts=parts)]


def example_outline(text: str) -> Outline:
    """Makes a section of each example block. Text before the first `<START>` is a block too."""
    bodies = {match.start(): match.end() for match in EXAMPLE_START.finditer(text)}
    blocks = [
        (start, bodies.get(start, start), end)
        for start, end in pairwise(sorted({0, *bodies, len(text)}))
        if text[bodies.get(start, start) : end].strip()
    ]
    return Outline(
        text, [Section(f"example {n}", "example", *block) for n, block in enumerate(blocks, 1)]
    )


def _unsectioned(text: str) -> Outline:
    """Outlines an entry for its markers alone.

    It is sent whole or not at all, so its headings tell nothing.
    """
    return Outline(text, [], outline(text).fences)


def _text_part(
    name: str, kind: PartKind, nodes: Sequence[Node], macros: Macros, overhead: int
) -> Part:
    passage = _passage(nodes)
    rewrites = expansion_edits(macros, passage.text)
    return Part(
        name,
        kind,
        nodes[0].member,
        passage,
        rewrites,
        example_outline if name == "mes_example" else outline,
        overhead if apply_edits(passage.text, rewrites) else 0,
    )


def _passage(nodes: Sequence[Node]) -> Passage:
    passage, *copies = (node.passage() for node in nodes)
    passage.copies = copies
    return passage
