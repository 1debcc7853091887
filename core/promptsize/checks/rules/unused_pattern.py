"""A pattern in `files` or `select`, or a name in `by_name`, matches nothing.

Usually something was renamed. Files that are ignored, excluded or under a nearer budget file don't
count as matches, and nor do source files with no prompt. A bundle that is empty is reported too.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from promptsize import formats
from promptsize.base.patterns import Patterns
from promptsize.base.spelling import closest
from promptsize.checks.rules import Rule
from promptsize.model.findings import Problem
from promptsize.model.hosts.catalogue import HOSTS
from promptsize.project.discovery import Certainty

if TYPE_CHECKING:
    from promptsize.project.budgets.layers import Layer
    from promptsize.project.governed import Governed

_MOST_NAMES_TO_SUGGEST_FROM = 2000


def check(governed: "Governed") -> Iterator[Problem]:
    budget_file = governed.budget_file
    layers = budget_file.budget, *budget_file.entries, *budget_file.bundles
    if any(layer.values.keys() & {"select", "by_name"} for layer in layers):
        from promptsize.checks.selections import unused_names, unused_selections

        for location, message in (*unused_selections(governed), *unused_names(governed)):
            yield Problem(RULE.name, location, message)
    for layer in (*budget_file.entries, *budget_file.bundles):
        if "files" in budget_file.table(layer) and not layer.files.selecting:
            location = budget_file.locate((*layer.path, "files"))
            yield Problem(RULE.name, location, "This list selects no file.")
        for index, pattern in layer.files.selecting:
            line = pattern.lines[0]
            if not governed.selects_any(layer, pattern):
                message = f'"{line}" selects no file.{_hint(line, governed.all_names())}'
            elif _is_code_without_prompts(governed, layer, pattern):
                message = f'No prompt is recognised in "{line}". Name its strings with select.'
            else:
                continue
            yield Problem(RULE.name, budget_file.locate((*layer.path, "files", index)), message)
    for bundle in budget_file.bundles:
        yield from _emptiness(governed, bundle)


def _emptiness(governed: "Governed", bundle: "Layer") -> Iterator[Problem]:
    budget_file = governed.budget_file
    host, folder = budget_file.host_of(bundle), budget_file.folder_of(bundle)
    if host and governed.loads_nothing(bundle):
        message = (
            f'{HOSTS[host].title} loads nothing when it starts in "{folder}". '
            "Files that git ignores don't count."
        )
        yield Problem(RULE.name, budget_file.locate((*bundle.path, "host")), message)
    elif budget_file.table(bundle).get("descriptions_only"):
        sketch = governed.sketch(bundle)
        if not (sketch.portions or sketch.failures):
            place = budget_file.locate((*bundle.path, "descriptions_only"), key=True)
            yield Problem(RULE.name, place, "Nothing in this bundle is listed by a description.")


def _is_code_without_prompts(governed: "Governed", layer: "Layer", pattern: Patterns) -> bool:
    if "select" in layer.values or not formats.is_source(Path(pattern.lines[0])):
        return False
    paths = governed.in_question(layer, pattern)
    if not paths or any(governed.configuration(path).settings.select for path in paths):
        return False
    analyses = (governed.analyse(path, Certainty.PROMPT) for path in paths)
    return not any(each.prompts or each.failure for each in analyses)


def _hint(line: str, names: list[str]) -> str:
    meant = closest(line, names[:_MOST_NAMES_TO_SUGGEST_FROM], 0.8) if "*" not in line else None
    if meant and meant != line:
        return f' Did you mean "{meant}"?'
    return " Patterns are relative to this file, and skip what is ignored or excluded."


RULE = Rule("unused-pattern", "error", __doc__, check_budget_file=check)
