"""The shape of a whole budget file."""

from collections.abc import Mapping

from promptsize import formats
from promptsize.model.findings import RULE_NAMES
from promptsize.model.hosts.catalogue import HOSTS
from promptsize.model.settings.costs import LedgerSettings, PriceSettings
from promptsize.model.settings.prompt import SIZE_LIMITS, Settings
from promptsize.model.settings.runtime import CompactionSettings, FitSettings
from promptsize.model.settings.shapes import (
    FLAG,
    TEXT,
    Choice,
    Key,
    ListOf,
    Name,
    Pattern,
    Table,
    keys_of,
    map_of,
)

_FORMAT_SHAPES = {
    "parse_as": Name(lambda: formats.NAMES, formats.SPELLINGS),
    "template": Name(lambda: formats.TEMPLATE_LANGUAGES, formats.TEMPLATE_SPELLINGS),
}
SETTINGS = {
    name: key._replace(shape=_FORMAT_SHAPES.get(name, key.shape))
    for name, key in keys_of(Settings).items()
}
_PATTERNS = ListOf(Pattern(), 'a list of patterns, such as ["prompts/*.md"]')
_FILES = {"files": Key(_PATTERNS, "Gitignore-style patterns, relative to the budget file.")}
_BUNDLE = {
    "name": Key(TEXT, "What findings call the bundle."),
    **_FILES,
    "host": Key(Choice(lambda: HOSTS), "Adds all that this coding agent loads as it starts."),
    "folder": Key(TEXT, "Where that agent starts, relative to the budget file.", "."),
    "descriptions_only": Key(
        FLAG, "Counts only the names and descriptions of skills, commands and subagents.", False
    ),
} | {
    name: SETTINGS[name]
    for name in ("select", "model", "tokenizer", *SIZE_LIMITS, "max_response_tokens", "warn_at")
}
SEVERITY = Choice(lambda: ("off", "warning", "error"))
_RULES: Mapping[str, Key] = dict.fromkeys(RULE_NAMES, Key(SEVERITY))


def budget_file_shape(*, shared: bool = False, rules: Mapping[str, Key] = _RULES) -> Table:
    """Builds the shape.

    `rules` can come with their documentation, which validation doesn't need.
    """
    prompt = Table(_FILES | SETTINGS, required=["files"])
    bundle = Table(
        _BUNDLE, needs={None: ["files", "host"], "folder": ["host"], "select": ["files"]}
    )
    return Table(
        {
            "exclude": Key(_PATTERNS, "Files that are prompts only when named on a command line."),
            "scan_code": Key(FLAG, "Look for prompts in source files that no entry selects.", True),
            "budget": Key(Table(SETTINGS, shared=shared), "Defaults for every prompt."),
            "prompt": Key(
                ListOf(prompt, "written [[prompt]], with double brackets"),
                "Selects files and sets their budget. Later entries override earlier ones.",
            ),
            "bundle": Key(
                ListOf(bundle, "written [[bundle]], with double brackets"),
                "Files or strings that are sent together, with a budget for their sum.",
            ),
            "rules": Key(Table(rules, shared=shared), "How much each rule matters."),
            "fit": Key(Table(keys_of(FitSettings), shared=shared), "How chat requests are fitted."),
            "compaction": Key(
                Table(keys_of(CompactionSettings), shared=shared), "When compacting a chat pays."
            ),
            "prices": Key(map_of(Table(keys_of(PriceSettings))), "Your own prices, by model."),
            "ledger": Key(Table(keys_of(LedgerSettings), shared=shared), "How usage is compared."),
        }
    )
