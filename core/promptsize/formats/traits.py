"""What can be told about a file or a prompt without loading its reader."""

import re
from pathlib import Path

from promptsize.base.guards import CONTAINER_BYTES, TEXT_BYTES
from promptsize.formats.registry import (
    CONTAINER_ENDINGS,
    FORMATS,
    SCANNED_ENDINGS,
    SOURCE_ENDINGS,
    ending_of,
    formats_for,
)
from promptsize.model.hosts.recognition import kind_of
from promptsize.model.prompt import Prompt
from promptsize.model.settings.prompt import Settings


def size_limit(path: Path) -> int:
    return CONTAINER_BYTES if path.name.lower().endswith(CONTAINER_ENDINGS) else TEXT_BYTES


def is_prose(prompt: Prompt) -> bool:
    return formats_for("", prompt.format)[0].is_prose


def has_prose_view(prompt: Prompt) -> bool:
    """Tells whether a prompt is a card or a lorebook that is stored as JSON."""
    return bool(prompt.front_end) and prompt.body.location.source.text[:99].lstrip().startswith("{")


def is_scanned(path: Path) -> bool:
    return ending_of(path) in SCANNED_ENDINGS


def is_source(path: Path) -> bool:
    """Tells whether a file is a program, in which prompts are only a few of the strings."""
    return ending_of(path) in SOURCE_ENDINGS


def is_known(path: Path, settings: Settings) -> bool:
    """Tells whether a file's name or `parse_as` says what it is. Any other is only read as text."""
    ending = ending_of(path)
    by_name = any(ending.endswith(each.endings) for each in FORMATS) or kind_of(path)
    return bool(settings.parse_as or by_name)


def has_front_end(path: Path, settings: Settings) -> bool:
    """Tells without reading a file whether a chat front end's settings could bear on it."""
    found = () if settings.select else formats_for(ending_of(path), settings.parse_as)
    return any(each.name in ("card", "lorebook") for each in found)


def may_include_files(path: Path, settings: Settings) -> bool:
    """Tells without reading a file whether it could take in the text of another."""
    if settings.template or settings.variables:
        return True
    first = formats_for(ending_of(path), settings.parse_as)[0]
    kind = kind_of(path)
    # Some hosts follow imports in an AGENTS.md, though most don't.
    may_import = bool(kind and (kind.imports or kind.chained))
    return may_import or first.selects or not (first.is_prose or first.by_content)


def included_names(text: str) -> set[str]:
    """Guesses which files a text that doesn't parse takes in, as `names_of` spells them."""
    with_endings = re.findall(r"(?<![\w-])[\w-]++(?:\.[\w-]++)++", text)
    partials = re.findall(r"\{\{~?#?>\s*+[\"']?(?:[\w.-]*+/)*+([\w-]++)", text)
    return {*with_endings, *partials}


def names_of(path: Path) -> tuple[str, ...]:
    """Lists what a prompt may call a file when it includes it. A partial has no ending."""
    return path.name, path.stem, path.stem.removeprefix("_")
