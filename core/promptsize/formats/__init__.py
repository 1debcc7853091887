"""The registry of formats, and all that the rest of the core may ask about them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from promptsize.base.errors import Unreadable, Unrecognised
from promptsize.base.files import Files
from promptsize.base.guards import CONTAINER_BYTES, TEXT_BYTES, require_size
from promptsize.base.text.source import Source
from promptsize.formats.endings import GO_TEMPLATE_ENDINGS, PRIVATE_NAME
from promptsize.formats.reader import Reader
from promptsize.model.hosts.recognition import kind_of
from promptsize.model.prompt import Prompt
from promptsize.model.reading import Reading
from promptsize.model.settings.prompt import Settings

_CONTAINERS = (".png", ".charx", ".byaf", ".jpg", ".jpeg", ".webp")
_YAML = (".yaml", ".yml")
_DATA = (".json", *_YAML)
_OTHER_CODE = (
    *(".c", ".cc", ".cpp", ".dart", ".ex", ".h", ".ipynb", ".kt", ".lua", ".php", ".rb"),
    *(".scala", ".sh", ".svelte", ".swift", ".vue"),
)
_OTHER_PROMPT_LANGUAGES = {".baml": "BAML", ".poml": "POML"}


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
    Format("card", "sillytavern.readers.card", (".json", *_CONTAINERS, *_YAML), by_content=True),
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
_AGENTS_TOML = Format("toml", "agents.toml_files")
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
_SOURCE_ENDINGS = frozenset(SCANNED_ENDINGS) - set(_DATA)
TEMPLATE_ENDINGS = tuple(
    ending
    for each in FORMATS
    if each.module.startswith("templates.")
    for ending in each.endings
    if ending not in _DATA
)
"""Files with these endings are templates, whatever their settings."""


def size_limit(path: Path) -> int:
    return CONTAINER_BYTES if path.name.lower().endswith(_CONTAINERS) else TEXT_BYTES


def is_prose(prompt: Prompt) -> bool:
    return _candidates("", prompt.format)[0].is_prose


def has_prose_view(prompt: Prompt) -> bool:
    """Tells whether a prompt is a card or a lorebook that is stored as JSON."""
    return bool(prompt.front_end) and prompt.body.location.source.text[:99].lstrip().startswith("{")


def is_scanned(path: Path) -> bool:
    return _ending(path) in SCANNED_ENDINGS


def is_source(path: Path) -> bool:
    """Tells whether a file is a program, in which prompts are only a few of the strings."""
    return _ending(path) in _SOURCE_ENDINGS


def may_load_files(path: Path, data: bytes) -> bool:
    """Tells whether a scanned file is a program, or data that tells one which prompts to load."""
    return is_source(path) or (b"file://" in data and _scanned_format(path, data) is not None)


def is_known(path: Path, settings: Settings) -> bool:
    """Tells whether a file's name or `parse_as` says what it is. Any other is only read as text."""
    ending = _ending(path)
    by_name = any(ending.endswith(each.endings) for each in FORMATS) or kind_of(path)
    return bool(settings.parse_as or by_name)


def has_front_end(path: Path, settings: Settings) -> bool:
    """Tells without reading a file whether a chat front end's settings could bear on it."""
    found = () if settings.select else _candidates(_ending(path), settings.parse_as)
    return any(each.name in ("card", "lorebook") for each in found)


def data_folders(files: Files, start: Path) -> list[Path]:
    """Lists the folders of cards and lorebooks, if `start` is a front end's data folder or one."""
    from promptsize.formats.sillytavern import data_folder

    return data_folder.prompt_folders(files, start)


def is_private(files: Files, path: Path) -> bool:
    """Tells whether a file can hold a front end's keys or passwords, and so is never a prompt."""
    if not (PRIVATE_NAME.fullmatch(path.name) or files.is_link(path)):
        return False
    from promptsize.formats.sillytavern import data_folder

    return data_folder.is_private(files, path)


def require_not_private(files: Files, path: Path) -> None:
    if is_private(files, path):
        raise Unreadable("This is SillyTavern's own file of settings or keys, and no prompt.")


def may_include_files(path: Path, settings: Settings) -> bool:
    """Tells without reading a file whether it could take in the text of another."""
    if settings.template or settings.variables:
        return True
    first = _candidates(_ending(path), settings.parse_as)[0]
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


def parse(reading: Reading, *, guessing: bool = False, named: bool = False) -> list[Prompt]:
    """Reads a file's prompts in the first format that recognises it.

    When `guessing`, only content can vouch for the file, and an unrecognised one yields nothing.
    A file that the user `named` must hold a prompt, though others that `select` covers need not.
    """
    refusal = None
    for each in _worth_trying(reading, guessing):
        if guessing:
            require_size(len(reading.data), size_limit(reading.path))
        try:
            prompts = each.reader.parse(reading)
        except Unrecognised as error:
            # Its traceback would hold this frame, and with it the file, in a cycle.
            refusal = error.with_traceback(None)
            continue
        if named and not prompts and (patterns := reading.settings.select):
            listed = ", ".join(f'"{pattern}"' for pattern in patterns)
            raise Unreadable(f"select = [{listed}] finds no string in this file.")
        return prompts
    if refusal and not guessing:
        raise refusal
    return []


def scan(reading: Reading) -> list[Prompt]:
    """Guesses the prompts in code or data that nobody has asked about."""
    from promptsize.formats.code.machine_made import is_machine_made

    likely = _scanned_format(reading.path, reading.data)
    return likely.reader.parse(reading) if likely and not is_machine_made(reading.data) else []


def contained_source(path: Path, data: bytes) -> Source:
    """Returns the document inside a picture or an archive."""
    from promptsize.formats.sillytavern.stored.containers import extract

    return extract(path, data).source


def with_contained_text(data: bytes, text: str) -> bytes:
    """Returns a picture or an archive with another document inside."""
    from promptsize.formats.sillytavern.stored.containers import embed

    return embed(data, text)


@cache
def _reader(address: str) -> Reader:
    module, _, name = address.partition(":")
    reader: Reader = getattr(import_module(f"{__name__}.{module}"), name or "READER")
    return reader


def _ending(path: Path) -> str:
    name = path.name
    return name[max(0, name.rfind(".")) :].lower()


@cache
def _candidates(ending: str, parse_as: str | None) -> Sequence[Format]:
    if parse_as:
        return [each for each in FORMATS if each.name == parse_as]
    return [each for each in FORMATS if ending.endswith(each.endings)] or _candidates("", "text")


def _resembling(candidates: Sequence[Format], data: bytes) -> Iterator[Format]:
    # Without its NULs, a file saved as UTF-16 is recognised too, and so gets its error.
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or 0 in data[:2]:
        data = data.lstrip(b"\xff\xfe").replace(b"\0", b"")
    looks = ((each, each.reader.resembles) for each in candidates if each.by_content)
    return (each for each, resembles in looks if resembles and resembles(data))


def _scanned_format(path: Path, data: bytes) -> Format | None:
    found = [each for each in _candidates(_ending(path), None) if each.is_scanned]
    return next(_resembling(found, data), None)


def _worth_trying(reading: Reading, guessing: bool) -> Iterable[Format]:
    path, settings = reading.path, reading.settings
    ending = _ending(path)
    found = _candidates(ending, settings.parse_as)
    if guessing:
        return _resembling([each for each in found if not each.is_scanned], reading.data)
    if reading.kind and not (settings.parse_as or found[0].is_prose):
        # A host sends any file that its settings name as text.
        if not reading.kind.text_key:
            return _candidates("", "text")
        if not settings.select:
            return [_AGENTS_TOML]
    if not settings.parse_as and (language := _OTHER_PROMPT_LANGUAGES.get(ending)):
        raise Unrecognised(
            f"promptsize doesn't read {language}, so it can't tell what this file sends. Check the "
            'rendered prompt, or count the whole file with parse_as = "text".'
        )
    if settings.select and found[-1].selects:
        return found[-1:]
    if not settings.parse_as and ending in _OTHER_CODE:
        raise Unrecognised(
            "promptsize doesn't find the strings of this language. Move the "
            'prompt to a file of its own, or count the whole file with parse_as = "text".'
        )
    # No agent's host fills templates, so its files need more than `variables` to be one.
    is_template = settings.template or (settings.variables and not reading.kind)
    if is_template and found[0].is_prose:
        return [*_candidates("", "template"), *found]
    return found
