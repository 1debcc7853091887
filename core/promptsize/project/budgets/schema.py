"""The shape of a whole budget file."""

from promptsize.checks import rules
from promptsize.model.settings.costs import LedgerSettings, PriceSettings
from promptsize.model.settings.prompt import SETTINGS, SIZE_LIMITS
from promptsize.model.settings.runtime import CompactionSettings, FitSettings
from promptsize.model.settings.shapes import (
    TEXT,
    Choice,
    Key,
    ListOf,
    Schema,
    Table,
    keys_of,
    map_of,
)
from promptsize.project.budgets.patterns import Pattern

_PATTERNS = ListOf(Pattern(), 'a list of patterns, such as ["prompts/*.md"]')
_FILES = {"files": Key(_PATTERNS, "Gitignore-style patterns, relative to the budget file.")}
_BUNDLE = {"name": Key(TEXT, "What findings call the bundle."), **_FILES} | {
    name: SETTINGS[name]
    for name in ("model", "tokenizer", *SIZE_LIMITS, "max_response_tokens", "warn_at")
}
_SEVERITY = Choice(lambda: ("off", "warning", "error"))
_RULES = {rule.name: Key(_SEVERITY, rule.summary, rule.severity) for rule in rules.ALL}


def budget_file_shape(*, shared: bool = False) -> Table:
    prompt = Table(_FILES | SETTINGS, required=["files"])
    bundle = Table(_BUNDLE, required=["files"])
    return Table(
        {
            "exclude": Key(_PATTERNS, "Files that are prompts only when named on a command line."),
            "budget": Key(Table(SETTINGS, shared=shared), "Defaults for every prompt."),
            "prompt": Key(
                ListOf(prompt, "written [[prompt]], with double brackets"),
                "Selects files and sets their budget. Later entries override earlier ones.",
            ),
            "bundle": Key(
                ListOf(bundle, "written [[bundle]], with double brackets"),
                "Files that are sent together, with a budget for their sum.",
            ),
            "rules": Key(Table(_RULES, shared=shared), "How much each rule matters."),
            "fit": Key(Table(keys_of(FitSettings), shared=shared), "How chat requests are fitted."),
            "compaction": Key(
                Table(keys_of(CompactionSettings), shared=shared), "When compacting a chat pays."
            ),
            "prices": Key(map_of(Table(keys_of(PriceSettings))), "Your own prices, by model."),
            "ledger": Key(Table(keys_of(LedgerSettings), shared=shared), "How usage is compared."),
        }
    )


def json_schema() -> Schema:
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "promptsize.toml"}
    return header | budget_file_shape().schema()
