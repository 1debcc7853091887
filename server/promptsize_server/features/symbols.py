"""The outline of a prompt, with counts."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from lsprotocol import types

from promptsize.api import Measured, MeasuredPrompt, wording
from promptsize_server.features.prose_view import counted_sections
from promptsize_server.summary import part_facts, short_name, worth_showing
from promptsize_server.view import View

if TYPE_CHECKING:
    from promptsize.api.cards import ProseView

_NESTING = "text_document.document_symbol.hierarchical_document_symbol_support"
_KINDS = {
    "heading": types.SymbolKind.String,
    "tag": types.SymbolKind.Namespace,
    "import": types.SymbolKind.File,
    "group": types.SymbolKind.Array,
}


def document_symbols(view: View, _params: object) -> Sequence[object] | None:
    symbols = []
    for prompt in view.annotated:
        prose = view.document.prose
        inside = _headings(view, prose, prompt) if prose else _symbols(view, prompt, prompt.parts)
        symbols += [_symbol(view, prompt, prompt.body, inside)] if prompt.name else inside
    nests = view.client.capability(_NESTING)
    return (symbols if nests else list(_flattened(view, symbols, None))) or None


def _flattened(
    view: View, symbols: Sequence[types.DocumentSymbol], container: str | None
) -> Iterator[types.SymbolInformation]:
    for each in symbols:
        location = types.Location(view.document.uri, each.range)
        yield types.SymbolInformation(location, each.name, each.kind, container_name=container)
        yield from _flattened(view, each.children or (), each.name)


def _headings(view: View, prose: "ProseView", prompt: MeasuredPrompt) -> list[types.DocumentSymbol]:
    place = view.document.positions.range
    return [
        types.DocumentSymbol(
            wording.title(section.name),
            types.SymbolKind.Field,
            place(section.location.start, max(section.heading.end, section.text_end)),
            place(*section.heading[1:]),
            detail=part_facts(part, prompt) if part and part.tokens else None,
            children=_symbols(view, prompt, part.parts) if part else [],
        )
        for section, part in counted_sections(prose, prompt)
    ]


def _symbols(
    view: View, prompt: MeasuredPrompt, parts: Sequence[Measured]
) -> list[types.DocumentSymbol]:
    return [
        _symbol(view, prompt, part, _symbols(view, prompt, part.parts))
        for part in worth_showing(parts)
        if view.holds(part.location) and part.kind not in ("text", "framing")
    ]


def _symbol(
    view: View, prompt: MeasuredPrompt, part: Measured, children: list[types.DocumentSymbol]
) -> types.DocumentSymbol:
    where = view.range(part.location)
    return types.DocumentSymbol(
        prompt.name if prompt.name and part is prompt.body else short_name(part),
        _KINDS.get(part.kind, types.SymbolKind.Field),
        where,
        types.Range(where.start, where.start),
        detail=part_facts(part, prompt),
        children=children,
    )
