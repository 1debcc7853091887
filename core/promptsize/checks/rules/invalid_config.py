"""A budget file has bad TOML, or a wrong key, type, value, model or folder.

Every mistake is reported in one run, and the rest of the file is still enforced.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from promptsize.base.text.source import Location
from promptsize.checks.rules import Rule
from promptsize.model.findings import Problem
from promptsize.project.budgets.layers import WINDOW_KEYS

if TYPE_CHECKING:
    from promptsize.project.governed import Governed


def check(governed: "Governed") -> Iterator[Problem]:
    budget_file = governed.budget_file
    if failure := budget_file.failure:
        location = failure.location or Location.of_file(budget_file.path)
        yield Problem(RULE.name, location, str(failure))
    for mistake in budget_file.mistakes:
        location = budget_file.locate(mistake.path, key=mistake.in_key)
        yield Problem(RULE.name, location, mistake.message)
    yield from filter(None, map(governed.folder_fault, budget_file.host_bundles))
    yield from _conflicts_between_tables(governed)


def _conflicts_between_tables(governed: "Governed") -> Iterator[Problem]:
    budget_file = governed.budget_file
    layers = (budget_file.budget, *budget_file.entries)
    configurations = []
    # Tables can only conflict if one of them sets half of the pair.
    if any(("max_context" in e.values) != ("max_response_tokens" in e.values) for e in layers):
        configurations = [governed.configuration(path) for path, _ in governed.paths()]
    configurations += map(governed.bundle_configuration, budget_file.bundles)
    for _, _, origins, conflict in configurations:
        if conflict:
            paths = [(*origins[key].path, key) for key in WINDOW_KEYS]
            # The later of the two tables is the one that broke it.
            culprit = max(paths, key=lambda path: (len(path), path[1:-1]))
            yield Problem(RULE.name, budget_file.locate(culprit), conflict)


RULE = Rule("invalid-config", "error", __doc__, check_budget_file=check)
