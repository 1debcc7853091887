"""The registry of formats.

A format is a module here with `parse(reading) -> list[Prompt]`, which raises `Unrecognised` to
pass the file on to the next format. One that can be found by content also has
`resembles(data) -> bool`, a quick look that holds for a corrupt file too. One whose text is
embedded also has `embed(data, text) -> bytes`, which puts edited text back.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from promptsize.base.errors import Unreadable, Unrecognised
from promptsize.base.guards import CONTAINER_BYTES, TEXT_BYTES
from promptsize.model.hosts.catalogue import kind_of

if TYPE_CHECKING:
    from promptsize.model.prompt import Prompt
    from promptsize.model.reading import Reading

_CONTAINERS = (".png", ".charx", ".byaf", ".jpg", ".jpeg", ".webp")
_YAML = (".yaml", ".yml")
_PROSE = ("markdown", "text")
_SELECTING = ("json", "yaml", "toml", "python", "typescript", "javascript")
_OTHER_CODE = (
    *(".c", ".cc", ".cpp", ".cs", ".dart", ".ex", ".go", ".h", ".ipynb", ".java", ".kt", ".lua"),
    *(".php", ".rb", ".rs", ".scala", ".sh", ".svelte", ".swift", ".vue"),
)
_import = cache(import_module)


class Format(NamedTuple):
    name: str
    endings: tuple[str, ...]
    by_content: bool = False
    module_name: str = ""
    """Where it isn't the format's own name."""

    @property
    def module(self) -> ModuleType:
        return _import(f"{__name__}.{self.module_name or self.name}")


FORMATS = (
    Format("github-models", _YAML, module_name="templates.readers.github_models"),
    Format(
        "card",
        (".json", *_CONTAINERS, *_YAML),
        by_content=True,
        module_name="sillytavern.readers.card",
    ),
    Format(
        "lorebook",
        (".json", ".lorebook"),
        by_content=True,
        module_name="sillytavern.readers.lorebook",
    ),
    Format("preset", (".json",), module_name="sillytavern.readers.preset"),
    Format("chat", (".jsonl",), module_name="sillytavern.readers.saved_chat"),
    Format("request", (".json",), module_name="chat.readers.request"),
    Format("tools", (".json", ".snap"), module_name="chat.readers.tools"),
    Format("prompty", (".prompty",), module_name="templates.readers.prompty"),
    Format("dotprompt", (".prompt",), module_name="templates.readers.dotprompt"),
    Format("modelfile", ("modelfile",), module_name="chat.readers.modelfile"),
    Format(
        "jinja2", (".j2", ".jinja", ".jinja2", ".njk"), module_name="templates.readers.template"
    ),
    Format("handlebars", (".hbs", ".handlebars"), module_name="templates.readers.template"),
    Format("mustache", (".mustache",), module_name="templates.readers.template"),
    Format("template", (), module_name="templates.readers.template"),
    Format("json", (".json",), module_name="code.readers.json"),
    Format("yaml", _YAML, module_name="code.readers.yaml"),
    Format("toml", (".toml",), module_name="code.readers.toml"),
    Format("python", (".py", ".pyw"), module_name="code.readers.python"),
    Format("typescript", (".ts", ".tsx", ".mts", ".cts"), module_name="code.readers.typescript"),
    Format("javascript", (".js", ".jsx", ".mjs", ".cjs"), module_name="code.readers.typescript"),
    Format("markdown", (".md", ".mdc", ".mdx", ".markdown")),
    Format("text", ()),
)


def names() -> list[str]:
    return [each.name for each in FORMATS]


def size_limit(path: Path) -> int:
    return CONTAINER_BYTES if path.name.lower().endswith(_CONTAINERS) else TEXT_BYTES


def candidates(path: Path, parse_as: str | None = None) -> Sequence[Format]:
    name = path.name
    return _candidates(name[max(0, name.rfind(".")) :].lower(), parse_as)


@cache
def _candidates(ending: str, parse_as: str | None) -> Sequence[Format]:
    if parse_as:
        return [each for each in FORMATS if each.name == parse_as]
    return [each for each in FORMATS if ending.endswith(each.endings)] or _candidates("", "text")


def parse(reading: "Reading", *, guessing: bool = False, named: bool = False) -> list["Prompt"]:
    """When `guessing`, only content can vouch for the file, and a stranger yields nothing.

    A file that the user `named` must hold a prompt, though others that `select` covers need not.
    """
    refusal = None
    for each in _worth_trying(reading, guessing):
        reading.format = each.name
        try:
            prompts: list[Prompt] = each.module.parse(reading)
        except Unrecognised as error:
            refusal = error
            continue
        if named and not prompts and (patterns := reading.settings.select):
            listed = ", ".join(f'"{pattern}"' for pattern in patterns)
            raise Unreadable(f"select = [{listed}] finds no string in this file.")
        return prompts
    if refusal and not guessing:
        raise refusal
    return []


def _worth_trying(reading: "Reading", guessing: bool) -> Iterable[Format]:
    path, settings = reading.path, reading.settings
    found = candidates(path, settings.parse_as)
    if guessing:
        return (each for each in found if each.by_content and each.module.resembles(reading.data))
    if settings.select and found[-1].name in _SELECTING:
        return found[-1:]
    if not settings.parse_as and path.name.lower().endswith(_OTHER_CODE):
        raise Unrecognised(
            "select reads Python, TypeScript and JavaScript, but not this language. Move the "
            'prompt to a file of its own, or count the whole file with parse_as = "text".'
        )
    # No agent's host fills templates, so its files need more than `variables` to be one.
    is_template = settings.template or (settings.variables and not kind_of(path, settings.hosts))
    if is_template and found[0].name in _PROSE:
        return [*candidates(path, "template"), *found]
    return found
