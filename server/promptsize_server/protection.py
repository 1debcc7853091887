"""Where a document's never-trim text and markers stand."""

from collections.abc import Callable, Iterable

from promptsize.api import MeasuredText, Range, Ranges
from promptsize_server.view import View


def protected_ranges(view: View) -> Ranges:
    return _in_document(view, lambda text: text.protected)


def marker_ranges(view: View) -> Ranges:
    return _in_document(view, lambda text: ((each.start, each.end) for each in text.markers.found))


def _in_document(view: View, ranges: Callable[[MeasuredText], Iterable[Range]]) -> Ranges:
    texts = [text for prompt in view.annotated for text in prompt.texts()]
    texts += (text for share in view.shares for text in share.texts)
    found = (text.passage.locate(*each) for text in texts for each in ranges(text))
    held = (each for each in found if view.holds(each) and each.start < each.end)
    return Ranges(view.document.shown(start, end) for _, start, end in held)
