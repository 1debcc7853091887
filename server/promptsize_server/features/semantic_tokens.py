"""Colours never-trim text and markers."""

from collections.abc import Iterator

from lsprotocol import types

from promptsize_server.protection import marker_ranges, protected_ranges
from promptsize_server.view import View

LEGEND = types.SemanticTokensLegend(["neverTrim", "macro"], [])
_PROTECTED, _MARKER = range(2)


def semantic_tokens(
    view: View, params: types.SemanticTokensParams | types.SemanticTokensRangeParams
) -> types.SemanticTokens | None:
    if not (view.annotated or view.shares):
        return None
    positions = view.document.positions
    text = positions.source.text
    first, last = 0, len(text)
    if isinstance(params, types.SemanticTokensRangeParams):
        first, last = map(view.document.offset, (params.range.start, params.range.end))
    data: list[int] = []
    last_line = last_column = 0
    for start, end, kind in _stretches(view):
        at = positions.position(max(start, first))
        column = at.character
        # A token may not span lines.
        for line, words in enumerate(text[max(start, first) : min(end, last)].split("\n"), at.line):
            if words:
                across = column - (last_column if line == last_line else 0)
                data += line - last_line, across, view.client.encoding.width(words), kind, 0
                last_line, last_column = line, column
            column = 0
    return types.SemanticTokens(data)


def _stretches(view: View) -> Iterator[tuple[int, int, int]]:
    """Yields the stretches in order and apart. A marker shows over the text that it protects."""
    ranges = {_PROTECTED: protected_ranges(view), _MARKER: marker_ranges(view)}
    edges = sorted(
        (offset, kind, step)
        for kind in ranges
        for start, end in ranges[kind]
        for offset, step in ((start, 1), (end, -1))
    )
    depths, done = [0, 0], 0
    for offset, kind, step in edges:
        if any(depths):
            yield done, offset, _MARKER if depths[_MARKER] else _PROTECTED
        depths[kind] += step
        done = offset
