"""Fitting a host's own limit, such as the bytes after which it cuts a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from promptsize.fixes.draft import Draft
from promptsize.fixes.edited_file import EditedFile
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.model.hosts.breaches import Breach, breaches
from promptsize.model.hosts.recognition import kind_of
from promptsize.model.measuring.prompt import MeasuredPrompt


class HostGoal(NamedTuple):
    """No host cuts or refuses a file, nor any that a move makes."""

    path: Path
    edits: Mapping[Path, EditedFile] = {}
    """What has been done to other files, which may share a limit with it."""

    def is_met(self, draft: Draft | None) -> bool:
        return draft is not None and not self.broken(draft)

    def broken(self, draft: Draft) -> list[Breach]:
        revision = draft.revision
        budget_file = draft.project.budgets.for_file(self.path)
        if budget_file and "host-limit" in budget_file.silenced:
            return []
        made = [path for path, file in revision.files.items() if file.is_new and kind_of(path)]
        edited = {**self.edits, **revision.files}
        # A host may count the bytes on disk, line ends and all.
        saved = {p: revision.as_saved(file) for p, file in edited.items() if kind_of(p)}
        project = draft.project.edited(saved)
        below = (path for path in made if self.path.parent in path.parents)
        prompts = (p for path in (self.path, *below) for p in project.analyse(path).prompts)
        return [each for prompt in prompts for each in _binding(prompt)]

    def texts(self, draft: Draft) -> list[Trimmable]:
        return draft.texts


def _binding(prompt: MeasuredPrompt) -> list[Breach]:
    """Lists the broken limits on a prompt's text, other than advice.

    One that may not hold, as its host may not be in use, gives way to the user's own.
    """
    file = prompt.parsed.host_file
    return [
        each
        for each in breaches(prompt)
        if each.part and each.limit.past_it != "advice"
        if not prompt.limits or (file and each.limit.id in file.enforced)
    ]
