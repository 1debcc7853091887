"""Gives one file other settings, in an entry of the budget file that speaks for it alone."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from promptsize.base.text.edits import Edit
from promptsize.fixes import budget_edits
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.verifier import Revision
from promptsize.model.measuring.never_trim import title_key
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project.budgets.layers import Layer
from promptsize.project.governed import Governed
from promptsize.project.project import Project

if TYPE_CHECKING:
    from promptsize.project.budgets.budget_file import BudgetFile

_WILDCARD = re.compile(r"(?<!\\)[*?\[]|/$")


def with_settings(start: Revision, path: Path, values: Mapping[str, Any]) -> Revision | None:
    """Returns None if no sound budget file governs the file, or no edit to it takes effect."""
    budgets = start.project.budgets
    budget_file = budgets.for_file(path)
    if not budget_file or budget_file.failure:
        return None
    for edit in filter(None, _setting_edits(start.project, budget_file, path, values)):
        proposal = Proposal("", {budget_file.document.source: [edit]}, by_author=True)
        if revision := start.after(proposal):
            settings = revision.project.budgets.configuration(path).settings
            if settings != budgets.configuration(path).settings:
                return revision
    return None


def freeing(prompt: MeasuredPrompt, titles: Sequence[str]) -> dict[str, list[str]]:
    """Returns the setting under which these titles no longer protect a prompt's text."""
    keys = set(map(title_key, titles))
    kept = (
        each
        for each in prompt.settings.never_trim
        if each[:1] == "!" or title_key(each) not in keys
    )
    return {"never_trim": [*kept, *(f"!{title}" for title in titles)]}


def _setting_edits(
    project: Project, budget_file: "BudgetFile", path: Path, values: Mapping[str, Any]
) -> Iterator[Edit | None]:
    if entry := _own_entry(project, budget_file, path, values):
        yield budget_edits.set_in(budget_file, entry, values)
    yield budget_edits.add_entry(budget_file, path, values)
    # Some layouts can't take another entry. Where this is the only prompt, it needs none.
    if all(other == path for other, _ in Governed(project, budget_file).paths()):
        yield budget_edits.set_in(budget_file, budget_file.budget, values)


def _own_entry(
    project: Project, budget_file: "BudgetFile", path: Path, keys: Collection[str]
) -> Layer | None:
    """Finds an entry that selects this file alone, and that no later one would overrule."""
    for entry in budget_file.entries_for(path)[::-1]:
        # A wildcard speaks for files that are yet to come, too.
        is_literal = not any(map(_WILDCARD.search, entry.files.lines))
        if is_literal and project.selection.members(budget_file, entry) == [path]:
            return entry
        if any(key in entry.values for key in keys):
            break
    return None
