"""A count beside each section, field and import."""

import re
from collections.abc import Iterator, Sequence

from lsprotocol import types

from promptsize.api import Measured, MeasuredPart, MeasuredPrompt, MeasuredSection, line_end
from promptsize_server.budget_files.entries import selections
from promptsize_server.features import prose_view
from promptsize_server.summary import part_facts
from promptsize_server.view import View

_KEY = re.compile(r"""(?:"[^"\n]*"|[\w.-]+)[ \t]*[:=]""")


def inlay_hints(view: View, params: types.InlayHintParams) -> list[types.InlayHint] | None:
    if not (view.annotated or view.budget_file or view.shares):
        return None
    start, end = map(view.document.offset, (params.range.start, params.range.end))
    if prose := view.document.prose:
        labels = prose_view.labels(prose, view.prompts[0], start, end) if view.prompts else {}
    else:
        labels = _in_file(view, start, end)
    positions = view.document.positions
    return [
        types.InlayHint(
            positions.position(offset),
            label,
            padding_left=True,
            padding_right=bool(positions.source.text[offset : offset + 1].strip()),
        )
        for offset, label in sorted(labels.items())
        if start <= offset <= end
    ]


def _in_file(view: View, start: int, end: int) -> dict[int, str]:
    labels = dict(selections(view, view.budget_file)) if view.budget_file else {}
    for prompt in view.annotated:
        parts = [part for part in prompt.parts if part.kind not in ("text", "framing")]
        if prompt.name or not parts:
            labels[_beside_part(prompt.body)] = part_facts(prompt.body, prompt)
        labels |= _labels(view, prompt, parts, start, end)
        for (source, at, _), label, _ in prompt.parsed.asides():
            labels[key.end() if (key := _KEY.match(source.text, at)) else at] = label
    if view.shares and not view.prompts:
        labels |= _labels(view, view.shares[0].prompt, view.shares[0].parts, start, end)
    return labels


def _labels(
    view: View, prompt: MeasuredPrompt, parts: Sequence[Measured], start: int, end: int
) -> Iterator[tuple[int, str]]:
    for part in parts:
        location = part.location
        if view.holds(location) and location.start <= end and start <= location.end:
            place = _beside_part(part) if isinstance(part, MeasuredPart) else _beside_heading(part)
            if place is not None and part.tokens:
                yield place, part_facts(part, prompt)
            yield from _labels(view, prompt, part.parts, start, end)


def _beside_heading(part: MeasuredSection) -> int | None:
    """Finds the end of a section's heading.

    Returns None in the middle of a line of JSON, where a count would read as part of the string.
    """
    passage, start = part.text.passage, part.section.start
    source, _, end = passage.locate(start, line_end(passage.text, start))
    return end if source.text[end : end + 1] in ("", "\n") else None


def _beside_part(part: MeasuredPart) -> int:
    """Finds the place for a part's count.

    It goes before text that starts on the part's first line, whose end would be far out of sight.
    """
    source, start, end = part.location
    newline = source.text.find("\n", start, end)
    line = end if newline < 0 else newline
    text_start = part.text.passage.location.start if part.text else end
    if part.kind in ("import", "file") or 0 <= newline <= text_start:
        return line
    if key := _KEY.match(source.text, start, text_start):
        return key.end()
    if newline >= 0:
        return line
    follows_quote = source.text.endswith(('"', "'"), 0, start)
    return start - 1 if follows_quote else start
