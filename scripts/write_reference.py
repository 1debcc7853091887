"""Rewrites the JSON schema and the reference pages from the settings, rules and hosts."""

import json
import re
from pathlib import Path

from promptsize.checks.rules import all_rules
from promptsize.model.settings.shapes import Choice, ListOf, Table
from promptsize.reports.reference import documented_shape, json_schema
from scripts.host_tables import hosts_table, listings_table

DOCS = Path(__file__).parent.parent / "docs"
_GENERATED = re.compile(r"(?<=<!-- reference:start -->\n)(?:(?!<!-- reference:end -->).*\n)*")


def pages():
    """Yields each file with the text that it should have."""
    references = {
        "budget-file.md": [_settings()],
        "hosts.md": [hosts_table(), listings_table()],
        "rules.md": [_rules()],
    }
    for name, blocks in references.items():
        around = _GENERATED.split((DOCS / name).read_text(encoding="utf-8"))
        yield DOCS / name, "".join(a + b for a, b in zip(around, [*blocks, ""], strict=True))
    yield DOCS.parent / "promptsize.schema.json", json.dumps(json_schema(), indent=2) + "\n"


def _settings():
    top = documented_shape().keys
    budget = top["budget"].shape
    tables = {
        "`[budget]` and `[[prompt]]`": budget,
        "`sillytavern`, within those": budget.keys["sillytavern"].shape,
        "`[[bundle]]`": top["bundle"].shape.item,
        "`[fit]`": top["fit"].shape,
        "`[compaction]`": top["compaction"].shape,
        "`[prices.MODEL]`": top["prices"].shape.others,
        "`[ledger]`": top["ledger"].shape,
    }
    return "\n".join(
        f"### {title}\n\n| Key | Default | Meaning |\n|---|---|---|\n"
        + "".join(_row(*each) for each in table.keys.items())
        for title, table in tables.items()
    )


def _row(name, key):
    shape = key.shape.item if isinstance(key.shape, ListOf) else key.shape
    values = shape.suggestions() if isinstance(shape, Choice) else ()
    listed = f" Values: {', '.join(f'`{value}`' for value in values)}." if values else ""
    shown = ""
    if not isinstance(shape, Table) and key.default not in (None, ()):
        default = json.dumps(key.default)
        shown = f"`{default}`" if len(default) <= 24 else "see the schema"
    return f"| `{name}` | {shown} | {key.doc}{listed} |\n"


def _rules():
    table = "".join(
        f"| [`{rule.name}`](#{rule.name}) | {rule.severity} | {rule.summary} |\n"
        for rule in all_rules()
    )
    details = "".join(f"\n### {rule.name}\n\n{rule.doc.strip()}\n" for rule in all_rules())
    return f"| Rule | Default | When |\n|---|---|---|\n{table}{details}"


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text, encoding="utf-8", newline="\n")
