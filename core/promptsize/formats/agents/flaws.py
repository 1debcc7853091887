"""What is wrong with the front matter of a skill, a command or an agent, as some host sees it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.text.source import BOM, Location, Source, line_end, line_start
from promptsize.model.hosts.record import Flaw
from promptsize.model.reading import Reading
from promptsize.syntax.front_matter import FrontMatterKeys

_LONGEST_NAME = 64
_LONGEST_DESCRIPTION = 1_024
_MOST_REPAIRS = 20
_SCALAR = r"""(?:"[^"\\\n]*"|'[^'\n]*'|[^\W_](?:[^\n\t:]|:(?=\S))*)"""
# Front matter that is plainly valid. Most is, which spares loading YAML.
PLAIN_YAML = re.compile(
    rf"(?:\n|[\w-]+: +{_SCALAR}\n"
    rf"|[\w-]+:\n(?:(?:  - {_SCALAR}\n)++|(?:  [\w-]+: +{_SCALAR}\n)++)?)*+"
)
_NO_TEXT = re.compile(r"|null|~|#.*")
_COLLECTION = re.compile(r"""(?s)\[[^\n\]]*\]|\n\s*(?:-|[^\s"'#][^\n#]*:)(?:\s.*)?""")
_NUMBER_OR_TRUTH = re.compile(r"(?:name|description): +(?:\d+(?:\.\d+)?|true|false) *")
_KEY = re.compile(r"(?m)^([\w-]+):.*")
_REPAIRABLE: dict[Flaw, re.Pattern[str]] = {
    "tab": re.compile(r"(\t+)"),
    "colon": re.compile(r" *[\w-]+: +([^\s\"'|>].*: .*)"),
    "final-colon": re.compile(r" *[\w-]+: +([^\s\"'|>].*:$)"),
    "bracket": re.compile(r" *[\w-]+: +([\[{@`].*)"),
}
_DESCRIBE = "Say what it is for, and when to use it."
_QUOTE = "Put the value in quotes."
_YAML_REMEDIES = {"tab": "Indent with spaces.", "invalid-yaml": "Correct it."}


class Cause(NamedTuple):
    location: Location
    what: str
    remedy: str


def flaws_of(reading: Reading, keys: FrontMatterKeys) -> dict[Flaw, Cause]:
    """Finds them, the gravest first."""
    found: dict[Flaw, Cause] = {}
    for flaw, cause in _flaws(reading, keys):
        found.setdefault(flaw, cause)
    return found


def _flaws(reading: Reading, keys: FrontMatterKeys) -> Iterator[tuple[Flaw, Cause]]:
    source = reading.source
    top = source.whole.first_line()
    if reading.files.is_link(reading.path):
        yield "link", Cause(top, "the file is a symlink", "Link its folder instead.")
    if reading.data.startswith(BOM.encode()):
        yield "bom", Cause(top, "it starts with a byte order mark", "Save it as UTF-8 without BOM.")
    if not keys.end:
        remedy = "Start it with a name and a description, between two --- lines."
        yield "no-front-matter", Cause(top, "it has no front matter", remedy)
        return
    yield from _yaml_flaws(source, len(top.text) + 1, line_start(source.text, keys.end - 1))
    yield from _entry_flaws(source, keys.end)
    yield from _name_flaws(keys, top, reading.path.parent.name)
    yield from _description_flaws(source, keys)


def _entry_flaws(source: Source, end: int) -> Iterator[tuple[Flaw, Cause]]:
    seen = set()
    for entry in _KEY.finditer(source.text, 0, end):
        key, place = entry[1], Location(source, *entry.span())
        if key in seen:
            flaw: Flaw = "invalid-yaml" if key in ("name", "description") else "repeated-key"
            yield flaw, Cause(place, f"it has a second {key}", "Remove one.")
        if _NUMBER_OR_TRUTH.fullmatch(entry[0]):
            yield "not-text", Cause(place, f"its {key} isn't text to YAML", _QUOTE)
        seen.add(key)


def _name_flaws(keys: FrontMatterKeys, top: Location, folder: str) -> Iterator[tuple[Flaw, Cause]]:
    name = keys.passage("name")
    if not name:
        yield "no-name", Cause(top, "it has no name", "Add one to its front matter.")
        return
    if len(name.text) > _LONGEST_NAME:
        what = f"its name is longer than {_LONGEST_NAME} characters"
        yield "long-name", Cause(name.location, what, "Shorten it.")
    if name.text.strip() != folder:
        what = "its name isn't that of its folder"
        yield "other-name", Cause(name.location, what, "Rename one of them.")


def _description_flaws(source: Source, keys: FrontMatterKeys) -> Iterator[tuple[Flaw, Cause]]:
    entry = re.search(r"(?m)^description: *(.*(?:\n[ \t-].*)*)", source.text[: keys.end - 4])
    value = keys.passage("description")
    place = Location(source, *entry.span()) if entry else value and value.location
    if not place:
        top = source.whole.first_line()
        yield "no-description", Cause(top, "it has no description", "Add one to its front matter.")
        return
    text = keys.text("description").strip()
    if entry and _NO_TEXT.fullmatch(entry[1].rstrip()):
        yield "null-description", Cause(place, "its description holds no text", _DESCRIBE)
    elif entry and _COLLECTION.fullmatch(entry[1].rstrip()):
        yield "null-description", Cause(place, "its description is a YAML list or table", _QUOTE)
    elif not text:
        yield "empty-description", Cause(place, "its description is empty", _DESCRIBE)
    elif len(text) > _LONGEST_DESCRIPTION:
        what = f"its description is longer than {_LONGEST_DESCRIPTION:,} characters"
        yield "long-description", Cause(place, what, "Shorten it.")


def _yaml_flaws(source: Source, start: int, end: int) -> Iterator[tuple[Flaw, Cause]]:
    """Mends the mistakes that some hosts forgive, one at a time, to see what others remain."""
    text = source.text[:end]
    if PLAIN_YAML.fullmatch(text, start):
        return
    from promptsize.syntax.yaml_nodes import parse_yaml

    for _ in range(_MOST_REPAIRS):
        try:
            parse_yaml(Source(source.path, text), start, end)
            return
        except Unreadable as error:
            at = min(error.location.start if error.location else start, end - 1)
            reason = str(error).removeprefix("Invalid YAML: ").rstrip(".")
        line = Location(source, line_start(text, at), line_end(text, at))
        tried = ((flaw, each.match(text, *line[1:])) for flaw, each in _REPAIRABLE.items())
        flaw, mistake = next((each for each in tried if each[1]), ("invalid-yaml", None))
        remedy = _YAML_REMEDIES.get(flaw, _QUOTE)
        yield flaw, Cause(line, f"its front matter isn't valid YAML ({reason})", remedy)
        if not mistake:
            return
        filler = " " if flaw == "tab" else "x"
        text = text[: mistake.start(1)] + filler * len(mistake[1]) + text[mistake.end(1) :]
