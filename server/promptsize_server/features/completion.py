"""Completes markers in prompts, and hands budget files on."""

import re

from lsprotocol import types

from promptsize.api import line_start
from promptsize.api.editor import markers
from promptsize_server.budget_files.suggestions import suggestions
from promptsize_server.view import View

OPTIONS = types.CompletionOptions(trigger_characters=["!", "-", '"', "["])
_MEANINGS = {
    markers.NEVER_TRIM: "Protects this section. Goes on its heading's line or the next.",
    markers.START: f"Protects the text from here to {markers.END}.",
    markers.END: f"Closes {markers.START}.",
    markers.TRIM_FIRST: "Offers this section as the first to go.",
}
_BEGUN = re.compile(r"<(?:!-{0,2} ?[\w:-]*)?$|(?<![^\n])$")
_REST = re.compile(r"(?:[\w:-]*? ?-->|>)?")


def completion(view: View, params: types.CompletionParams) -> list[types.CompletionItem] | None:
    if view.budget_file:
        return suggestions(view, view.budget_file, view.offset(params.position))
    return _markers(view, params.position) if view.prompts else None


def _markers(view: View, position: types.Position) -> list[types.CompletionItem] | None:
    positions, offset = view.document.positions, view.document.offset(position)
    text = positions.source.text
    begun = _BEGUN.search(text, line_start(text, offset), offset)
    if not begun or not _takes_markers(view, view.offset(position)):
        return None
    # Editors close a comment as soon as it is opened.
    rest = _REST.match(text, offset)
    where = positions.range(begun.start(), rest.end() if rest and begun[0] else offset)
    return [
        types.CompletionItem(
            f"<!-- {word} -->",
            kind=types.CompletionItemKind.Keyword,
            documentation=_MEANINGS[word],
            text_edit=types.TextEdit(where, f"<!-- {word} -->"),
        )
        for word in markers.MARKERS
    ]


def _takes_markers(view: View, offset: int) -> bool:
    texts = (text for prompt in view.prompts for text in prompt.texts() if text.parsed.outline)
    places = (text.passage.location for text in texts)
    return any(view.holds(each) and each.start <= offset <= each.end for each in places)
