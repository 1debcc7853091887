"""The formats, by their names and by their files' endings."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from promptsize.formats.endings import GO_TEMPLATE_ENDINGS
from promptsize.formats.reader import Reader

CONTAINER_ENDINGS = (".png", ".charx", ".byaf", ".jpg", ".jpeg", ".webp")
_YAML = (".yaml", ".yml")
_DATA = (".json", *_YAML)


class Format(NamedTuple):
    name: str
    module: str
    """The module with its `Reader`: `READER`, or the name after a colon. It loads on first use."""
    endings: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()
    """Other names that `parse_as` takes for it."""
    by_content: bool = False
    selects: bool = False
    """Its prompts are the strings that `select` names."""
    is_prose: bool = False
    names_itself: bool = False
    """Its keys say what it is, so clearly that it can be looked for in any folder."""

    @property
    def is_scanned(self) -> bool:
        """Whether it can tell a file's prompts from the rest, when nothing selects any."""
        return self.by_content and (self.selects or self.names_itself)

    @property
    def reader(self) -> Reader:
        return _reader(self.module)


# fmt: off
FORMATS = (
    Format("github-models", "templates.readers.github_models", _YAML, ("prompt.yml", "gh-models")),
    Format("card", "sillytavern.readers.card", (".json", *CONTAINER_ENDINGS, *_YAML),
           by_content=True),
    Format("lorebook", "sillytavern.readers.lorebook", (".json", ".lorebook"), by_content=True),
    Format("instruct", "sillytavern.readers.templates:INSTRUCT", (".json",)),
    Format("context", "sillytavern.readers.templates:CONTEXT", (".json",)),
    Format("sysprompt", "sillytavern.readers.templates:SYSTEM_PROMPT", (".json",)),
    Format("preset", "sillytavern.readers.preset", (".json",)),
    Format("chat", "sillytavern.readers.saved_chat", (".jsonl",)),
    Format("request", "chat.readers.request", (".json",)),
    Format("tools", "chat.readers.tools", (".json", ".snap"), ("mcp",)),
    Format("prompty", "templates.readers.prompty", (".prompty",)),
    Format("dotprompt", "templates.readers.dotprompt", (".prompt",), ("prompt",)),
    Format("modelfile", "chat.readers.modelfile", ("modelfile",), ("ollama",)),
    Format("jinja2", "templates.readers.template:JINJA", (".j2", ".jinja", ".jinja2", ".njk"),
           ("jinja", "j2", "nunjucks")),
    Format("handlebars", "templates.readers.template:HANDLEBARS", (".hbs", ".handlebars"),
           ("hbs",)),
    Format("mustache", "templates.readers.template:MUSTACHE", (".mustache",)),
    Format("go-template", "templates.readers.template:GO", GO_TEMPLATE_ENDINGS, ("gotmpl",)),
    Format("template", "templates.readers.template"),
    Format("langchain", "templates.readers.langchain", _DATA, by_content=True, names_itself=True),
    Format("promptfoo", "templates.readers.promptfoo", _DATA, by_content=True, names_itself=True),
    Format("semantic-kernel", "templates.readers.semantic_kernel", _YAML, by_content=True,
           names_itself=True),
    Format("json", "code.readers.json", (".json",), selects=True),
    Format("yaml", "code.readers.yaml", _YAML, ("yml",), selects=True),
    Format("toml", "code.readers.toml", (".toml",), selects=True),
    Format("python", "code.readers.python", (".py", ".pyw"), ("py",), by_content=True,
           selects=True),
    Format("typescript", "code.readers.typescript", (".ts", ".tsx", ".mts", ".cts"), ("ts",),
           by_content=True, selects=True),
    Format("javascript", "code.readers.typescript:JAVASCRIPT", (".js", ".jsx", ".mjs", ".cjs"),
           ("js",), by_content=True, selects=True),
    Format("go", "code.readers.go", (".go",), ("golang",), by_content=True, selects=True),
    Format("rust", "code.readers.rust", (".rs",), ("rs",), by_content=True, selects=True),
    Format("java", "code.readers.java", (".java",), by_content=True, selects=True),
    Format("csharp", "code.readers.csharp", (".cs",), ("cs", "c#"), by_content=True, selects=True),
    Format("markdown", "prose", (".md", ".mdc", ".mdx", ".markdown"), ("md",), is_prose=True),
    Format("text", "prose:TEXT", (".txt",), ("txt", "plain"), is_prose=True),
)
# fmt: on
AGENTS_TOML = Format("toml", "agents.toml_files")
NAMES = tuple(each.name for each in FORMATS)
SPELLINGS = {spelling: each.name for each in FORMATS for spelling in each.spellings}
TEMPLATE_LANGUAGES = ("jinja2", "handlebars", "mustache", "go", "format")
TEMPLATE_SPELLINGS = {
    **{spelling: name for spelling, name in SPELLINGS.items() if name in TEMPLATE_LANGUAGES},
    **dict.fromkeys(("f-string", "fstring", "str.format", "python", "braces", "{name}"), "format"),
    **dict.fromkeys(("go-template", "gotmpl"), "go"),
}

SCANNED_ENDINGS = tuple(ending for each in FORMATS if each.is_scanned for ending in each.endings)
"""Files with these endings are searched for prompts wherever they stand."""
SOURCE_ENDINGS = frozenset(SCANNED_ENDINGS) - set(_DATA)
TEMPLATE_ENDINGS = tuple(
    ending
    for each in FORMATS
    if each.module.startswith("templates.")
    for ending in each.endings
    if ending not in _DATA
)
"""Files with these endings are templates, whatever their settings."""


def ending_of(path: Path) -> str:
    name = path.name
    return name[max(0, name.rfind(".")) :].lower()


@cache
def formats_for(ending: str, parse_as: str | None) -> Sequence[Format]:
    """Lists the formats that a file may have, in the order to try them. There is always one."""
    if parse_as:
        return [each for each in FORMATS if each.name == parse_as]
    return [each for each in FORMATS if ending.endswith(each.endings)] or formats_for("", "text")


@cache
def _reader(address: str) -> Reader:
    module, _, name = address.partition(":")
    reader: Reader = getattr(import_module(f"{__package__}.{module}"), name or "READER")
    return reader
