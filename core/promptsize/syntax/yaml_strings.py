"""A YAML string, through its quoting, folding and indentation."""

import re
from collections.abc import Iterator, Sequence

import yaml

from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.passage import Generated, Passage
from promptsize.base.text.source import Location, line_end, line_start

_PROPERTIES = re.compile(r"(?:[&!]\S*\s+(?:#.*\s+)*)*")
_FOLD = r"(?<![ \t])[ \t]*\n[ \t\n]*|\n[ \t\n]*"
_FLOW_SPELLINGS = {
    "": re.compile(_FOLD),
    "'": re.compile(rf"''|{_FOLD}"),
    '"': re.compile(rf"\\(?:\n[ \t\n]*|x..|u....|U........|.)|{_FOLD}"),
}
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]')
_ESCAPES = {"\n": r"\n", "\t": r"\t", '"': r"\"", "\\": r"\\"}
_LATER_LINE = re.compile(r"\n( ++)(?!\n)")
_BREAKS = re.compile(r"\n+")


def yaml_string(location: Location, style: str, value: str) -> Passage:
    """Returns a scalar's text. `location` takes in its anchor, tag, quotes and header."""
    source, start, end = location
    start += _match_length(_PROPERTIES, location.text)
    if style in ("|", ">"):
        body = Location(source, min(line_end(source.text, start) + 1, end), end)
        passage: Passage = _BlockString(body, style, value)
    else:
        passage = _FlowString(Location(source, start + len(style), end - len(style)), style, value)
    # YAML also breaks lines at U+0085 and U+2028, which is too rare to follow.
    is_mapped = apply_edits(passage.location.text, passage.escapes()) == value
    return passage if is_mapped else Generated(passage.location, value)


class _FlowString(Passage):
    def __init__(self, location: Location, quote: str, value: str) -> None:
        self.location = location
        self.text = value
        self._quote = quote

    def escapes(self) -> Sequence[Edit]:
        found = list(_FLOW_SPELLINGS[self._quote].finditer(self.location.text))
        meanings = {spelling: _meaning(spelling) for spelling in {match[0] for match in found}}
        return [Edit(*match.span(), meanings[match[0]]) for match in found]

    def escape(self, text: str) -> str:
        if self._quote == '"':
            return _NEEDS_ESCAPE.sub(lambda m: _ESCAPES.get(m[0], rf"\u{ord(m[0]):04x}"), text)
        source, start, end = self.location
        later_line = _LATER_LINE.search(source.text, start, end)
        indent = later_line[1] if later_line else " " * (start - line_start(source.text, start))
        text = text.replace("'", "''") if self._quote else text
        return _BREAKS.sub(rf"\g<0>\n{indent}", text)

    def source_edits(self, edit: Edit) -> list[Edit]:
        return super().source_edits(_with_whole_breaks(self.text, edit))


class _BlockString(Passage):
    def __init__(self, body: Location, style: str, value: str) -> None:
        self.text = value
        self._folds = style == ">"
        raw = body.text
        self._indent = max(0, _first_indent(raw) - _first_indent(value))
        # Blank lines after the last one belong to the text only as far as chomping keeps them.
        kept = len(value) - len(value.rstrip("\n"))
        end = len(raw.rstrip())
        lines = raw[end:].split("\n")
        while len(lines) > 1 and len(lines[-1]) <= self._indent:
            lines.pop()
        end += len("\n".join(lines))
        end += _match_length(re.compile(rf"(?: *\n){{0,{kept}}}"), raw, end)
        self.location = body._replace(end=body.start + end)

    def escapes(self) -> Sequence[Edit]:
        return list(self._unfold())

    def escape(self, text: str) -> str:
        return self._spelt(text, 0, len(text))

    def source_edits(self, edit: Edit) -> list[Edit]:
        """Rewrites all between the characters around an edit, so indentation goes with its line."""
        whole = _with_whole_breaks(self.text, edit)
        first, last, text = whole
        start = self.locate(first - 1, first).end if first else self.location.start
        end = self.locate(last, last + 1).start if last < len(self.text) else self.location.end
        value = apply_edits(self.text, [whole])
        margin = " " * self._indent if first == 0 and value[:1] not in ("", "\n") else ""
        own = Edit(start, end, margin + self._spelt(value, first, first + len(text)))
        return [own, *(each for copy in self.copies for each in copy.source_edits(edit))]

    def _spelt(self, value: str, start: int, end: int) -> str:
        def breaks(match: re.Match[str]) -> str:
            at, after = start + match.start(), start + match.end()
            if after == len(value):
                return match[0]
            # Between lines that aren't indented further, the first break would become a space.
            is_flush = not (value[line_start(value, at)].isspace() or value[after].isspace())
            extra = "\n" if self._folds and is_flush else ""
            return match[0] + extra + " " * self._indent

        return _BREAKS.sub(breaks, value[start:end])

    def _unfold(self) -> Iterator[Edit]:
        margin = f" {{0,{self._indent}}}"
        breaks = f"\n(?:{margin}\n)*" if self._folds else "\n"
        shrinkage = 0
        for match in re.finditer(f"(^|{breaks})({margin})", self.location.text):
            kept = match[1]
            if kept and self._folds:
                kept = "\n" * _match_length(_BREAKS, self.text, match.start() - shrinkage)
            if match[1] and not kept:
                kept = " "
                yield Edit(*match.span(), kept)
            else:
                if kept != match[1]:
                    yield Edit(*match.span(1), kept)
                if match[2]:
                    yield Edit(*match.span(2))
            shrinkage += len(match[0]) - len(kept)


def _with_whole_breaks(text: str, edit: Edit) -> Edit:
    """Widens an edit to whole runs of line breaks, as how a run is spelt depends on all of it."""
    start, end = edit.start, edit.end + _match_length(_BREAKS, text, edit.end)
    while text[start - 1 : start] == "\n":
        start -= 1
    return Edit(start, end, text[start : edit.start] + edit.text + text[edit.end : end])


def _meaning(spelling: str) -> str:
    if spelling == "''":
        return "'"
    meaning: str = yaml.load(f'"{spelling}"', yaml.CSafeLoader)
    return meaning


def _first_indent(text: str) -> int:
    first = len(text) - len(text.lstrip(" \n"))
    return first - line_start(text, first)


def _match_length(pattern: re.Pattern[str], text: str, offset: int = 0) -> int:
    match = pattern.match(text, offset)
    return len(match[0]) if match else 0
