"""What a key, a model or a rule in a budget file means."""

import json
from collections.abc import Iterator

from promptsize.api import all_rules
from promptsize.api.budget_files import TOKENIZER_KEYS, BudgetFile, Key, TomlEntry
from promptsize_server.budget_files.entries import selection
from promptsize_server.budget_files.keys import declared, own_path
from promptsize_server.markup import Paragraph
from promptsize_server.view import View


def explanation_at(view: View, budget_file: BudgetFile, offset: int) -> Iterator[Paragraph]:
    around = [entry for entry in budget_file.document.entries if _is_at(entry, offset)]
    path = own_path(budget_file, around[-1].path) if around else None
    if not path or not (key := declared(path)):
        return
    name = next(step for step in reversed(path) if isinstance(step, str))
    yield Paragraph(description(key), name)
    if path[0] == "rules":
        for rule in all_rules():
            if rule.name == name:
                yield from map(Paragraph, rule.doc.replace("`", "").split("\n\n")[1:])
    for layer in (budget_file.budget, *budget_file.entries, *budget_file.bundles):
        if layer.path == path[:-1] and name in TOKENIZER_KEYS and layer.tokenizer:
            quality = "exactly" if layer.tokenizer.exact else "approximately"
            yield Paragraph(f"Counted {quality}, with {layer.tokenizer.name}.")
        if layer.path == path[:2] and len(layer.path) > 1 and path[2:3] in ((), ("files",)):
            yield Paragraph(f"Selects {selection(view, budget_file, layer)}")


def description(key: Key) -> str:
    # A limit of 0 is none, which "Default: 0" would not suggest.
    has_default = isinstance(key.default, str | int | float) and repr(key.default) != "0"
    text = key.doc.replace("`", "")
    return f"{text} Default: {json.dumps(key.default)}." if has_default else text


def _is_at(entry: TomlEntry, offset: int) -> bool:
    # A table's value starts at its header, and takes in comments and other keys.
    is_table = entry.value.start < entry.key.start
    start, end = entry.value.first_line()[1:] if is_table else (entry.key.start, entry.value.end)
    return start <= offset <= end
