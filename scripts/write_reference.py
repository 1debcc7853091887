"""Rewrites the JSON schema and the reference pages from the settings, rules and hosts."""

import json
import re
from pathlib import Path

from promptsize.checks.rules import all_rules
from promptsize.model.settings.shapes import Choice, Table
from promptsize.reports.reference import documented_shape, json_schema
from scripts.host_tables import files_table, listings_table, signs_table

DOCS = Path(__file__).parent.parent / "docs"
_GENERATED = re.compile(r"(?<=<!-- reference:start -->\n)(?:(?!<!-- reference:end -->).*\n)*")
_LISTED_IN = {
    "parse_as": "formats.md",
    "template": "formats.md#templates",
    "host": "hosts.md#what-each-host-loads",
    "hosts": "hosts.md#what-each-host-loads",
}


def pages():
    """Yields each file with the text that it should have."""
    for name, blocks in _blocks().items():
        around = _GENERATED.split((DOCS / name).read_text(encoding="utf-8"))
        yield DOCS / name, "".join(a + b for a, b in zip(around, [*blocks, ""], strict=True))
    yield DOCS.parent / "promptsize.schema.json", json.dumps(json_schema(), indent=2) + "\n"


def _blocks():
    """Gives each page's generated blocks, in order. A key is on the page about its subject."""
    top = documented_shape().keys
    general = dict(top["budget"].shape.keys)
    sillytavern = general.pop("sillytavern").shape.keys
    guard = {name: general.pop(name) for name in list(general) if name.startswith("cache_")}
    bundle = top["bundle"].shape.item.keys
    shared = ", ".join(f"`{name}`" for name in bundle if name in general)
    return {
        "budget-file.md": [
            _keys("Key in `[budget]` or `[[prompt]]`", general),
            _keys("Key in `[[bundle]]`", bundle, but=general)
            + f"\nA bundle also takes {shared}.\n",
        ],
        "costs.md": [_keys("Key", top["compaction"].shape.keys)],
        "hosts.md": [listings_table(), signs_table(), files_table()],
        "requests.md": [
            _keys("Key in `[fit]`", top["fit"].shape.keys),
            _keys("Key in `[budget]` or `[[prompt]]`", guard),
        ],
        "rules.md": ["\n".join(map(_rule, all_rules()))],
        "sillytavern.md": [_keys("Key", sillytavern, but=general)],
    }


def _keys(title, keys, but=()):
    rows = (_row(name, key) for name, key in keys.items() if name not in but)
    return f"| {title} | Default | Meaning |\n|---|---|---|\n{''.join(rows)}"


def _row(name, key):
    values = ""
    if name in _LISTED_IN:
        values = f" See [the list]({_LISTED_IN[name]})."
    elif isinstance(key.shape, Choice):
        values = f" Values: {', '.join(f'`{value}`' for value in key.shape.suggestions())}."
    shown = ""
    if not isinstance(key.shape, Table) and key.default not in (None, ()):
        default = json.dumps(key.default)
        shown = f"`{default}`" if len(default) <= 24 else "See the schema"
    return f"| `{name}` | {shown} | {key.doc}{values} |\n"


def _rule(rule):
    summary, _, details = rule.doc.strip().partition("\n\n")
    return f"## {rule.name}\n\n**{rule.severity.capitalize()}.** {summary}\n{details}\n"


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text, encoding="utf-8", newline="\n")
