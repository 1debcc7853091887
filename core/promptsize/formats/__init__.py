"""The registry of formats.

A format is a module here with `parse(reading) -> list[Prompt]`, which raises `Unrecognised` to
pass the file on to the next format. One that can be found by content also has
`resembles(data) -> bool`, a quick look that holds for a corrupt file too. One whose text is
embedded also has `embed(data, text) -> bytes`, which puts edited text back.
"""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from promptsize.errors import Unrecognised
from promptsize.input_limits import CONTAINER_BYTES, TEXT_BYTES

if TYPE_CHECKING:
    from promptsize.formats.reading import Reading
    from promptsize.prompt import Prompt

_CONTAINERS = (".png", ".charx")
_YAML = (".yaml", ".yml")


class Format(NamedTuple):
    name: str
    endings: tuple[str, ...]
    by_content: bool = False

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.name}")


FORMATS = (
    Format("card", (".json", *_CONTAINERS, *_YAML), by_content=True),
    Format("request", (".json",)),
    Format("tools", (".json", ".snap")),
    Format("markdown", (".md", ".mdc", ".mdx", ".markdown")),
    Format("text", ()),
)


def names() -> list[str]:
    return [each.name for each in FORMATS]


def size_limit(path: Path) -> int:
    return CONTAINER_BYTES if path.name.lower().endswith(_CONTAINERS) else TEXT_BYTES


def candidates(path: Path, parse_as: str | None = None) -> list[Format]:
    if parse_as:
        return [each for each in FORMATS if each.name == parse_as]
    name = path.name.lower()
    return [each for each in FORMATS if name.endswith(each.endings)] or candidates(path, "text")


def parse(reading: "Reading", *, guessing: bool = False) -> list["Prompt"]:
    """When `guessing`, only content can vouch for the file, and a stranger yields nothing."""
    refusals = []
    for each in candidates(reading.path, reading.settings.parse_as):
        if guessing and not (each.by_content and each.module.resembles(reading.data)):
            continue
        try:
            prompts: list[Prompt] = each.module.parse(reading)
            return prompts
        except Unrecognised as refusal:
            refusals.append(refusal)
    if guessing:
        return []
    if len(refusals) == 1:
        raise refusals[0]
    raise Unrecognised(
        "This is not a kind of prompt file that promptsize knows. Name its prompts with select, "
        'or count the whole file with parse_as = "text".'
    )
