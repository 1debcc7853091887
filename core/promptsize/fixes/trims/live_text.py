"""Text that some program acts on, so that removing it would break more than the wording."""

import re
from collections.abc import Iterator

from promptsize.base.text.ranges import Range, Ranges
from promptsize.model.measuring.text import MeasuredText
from promptsize.syntax.markdown.markers import TRIM_FIRST

COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->", re.DOTALL)

_PLACEHOLDER = re.compile(
    r"\{\{(?:(?!\{\{|\}\}).){1,400}+\}\}+|\{%(?:(?!\{%|%\}).){1,400}+%\}|\$\{[^{}\n]{1,200}\}"
    r"|\{[^\W\d][\w.]*+(?:[!:][^{}\s\"']{1,20})?\}|\$ARGUMENTS\b|(?<![^\s:])!`[^`\n]++`",
    re.DOTALL,
)
_LIVE_OUTSIDE_CODE = re.compile(r"(?<!\S)@(?=[\w~./-]*[./]\w)\S+|\$[A-Z][A-Z_]{2,}\b|%\(\w+\)s")
_DIRECTIVE = re.compile(
    r"<!--\s*(?:\w+[-_:.][\w/]|[/@#$\[{]|(?i:begin|end|start|toc|omit|vale|lint|more|include)\b"
    r"|(?i:cspell|spellchecker|markdownlint|mdformat|textlint|doctoc|ltex|nx)\b)"
    r"|.*?(?:\b(?:START|END|BEGIN|STOP)\b"
    r"|(?i:do not (?:edit|remove)|generated|copyright|licen[cs]e))",
    re.DOTALL,
)
# In a card these only stand for a name, or for nothing. No input is lost with them.
_CARD_WORD = re.compile(r"(?i)\{\{\s*(?:char|user|newline|noop|trim|//[^{}]*)\s*\}\}|<\w+>")
_CARD_KINDS = ("field", "greeting", "lore")


def live_text(text: MeasuredText, code: Ranges) -> Iterator[Range]:
    """Finds placeholders, imports, template control, directive comments and markers."""
    written, part = text.passage.text, text.parsed
    candidates = [match.span() for match in _PLACEHOLDER.finditer(written)]
    candidates += (m.span() for m in _LIVE_OUTSIDE_CODE.finditer(written) if m.start() not in code)
    candidates += ((start, end) for start, end, _ in part.rewrites)
    for start, end in candidates:
        # A comment is judged below, whether or not the host strips it.
        rest = COMMENT.sub("", written[start:end])
        if (_CARD_WORD.sub("", rest) if part.kind in _CARD_KINDS else rest).strip():
            yield start, end

    offered = {marker.start for marker in text.markers.found if marker.word == TRIM_FIRST}
    for comment in COMMENT.finditer(written):
        start = comment.start()
        if start not in code and start not in offered and _DIRECTIVE.match(comment[0]):
            yield comment.span()

    offset_of = text.passage.offset_of
    for child in part.parts:
        if child.kind == "import":
            yield offset_of(child.location.start), offset_of(child.location.end)
