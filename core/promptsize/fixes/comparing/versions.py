"""Compares two versions of a prompt file by the texts of their prompts, whatever the format."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from promptsize import formats
from promptsize.base import git, git_history
from promptsize.base.errors import PromptsizeError
from promptsize.base.files import Files, exists, is_present
from promptsize.base.text.passage import Passage
from promptsize.base.text.ranges import Ranges
from promptsize.fixes.comparing.linked_files import with_linked_files
from promptsize.fixes.comparing.loss import TextLoss
from promptsize.fixes.comparing.sentences import Text
from promptsize.fixes.comparing.texts import differences
from promptsize.fixes.protection import ProjectProtection
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.protection import by_file
from promptsize.model.wording import Precision
from promptsize.project.discovery import Certainty
from promptsize.project.past import files_at
from promptsize.project.project import Project


class Version(NamedTuple):
    project: Project
    path: Path
    prompts: Sequence[MeasuredPrompt]

    @property
    def tokens(self) -> int:
        return sum(each.tokens for each in self.prompts)

    @property
    def precision(self) -> Precision:
        return Precision.of_sum(each.precision for each in self.prompts)


class Verification(NamedTuple):
    before: Version
    after: Version
    losses: Sequence[tuple[Path, TextLoss]]
    """Each is given with the file that its line is in."""


def verify_file(project: Project, before: Path | None, after: Path) -> Verification:
    """Without `before`, it compares with the file, and all that it takes in, at HEAD."""
    for path in filter(None, (before, after)):
        _require_file(project.files, path)
    new = _version(project, after, str(after))
    old = _from_file(project, before, after) if before else _at_head(new)
    if not old.prompts:
        raise PromptsizeError(f"{before or after} held no prompt to compare with.")
    root = project.budgets.root_of(after)
    texts = with_linked_files(_texts(old), _texts(new), project.files, root)
    losses = []
    for each in differences(*texts):
        path = each.location.source.path
        is_in_copy = path == after and each.kind != "added"
        losses.append((before if before and is_in_copy else path, each.as_loss()))
    return Verification(old, new, losses)


def _require_file(files: Files, path: Path) -> None:
    if files.is_folder(path):
        raise PromptsizeError(f"{path} is a folder. Name one prompt file.")
    if not (is_present(files, path) or exists(path)):
        raise PromptsizeError(f"No such file: {path}")


def _version(project: Project, path: Path, label: str) -> Version:
    budget_file, _ = project.budgets.governance_of(path)
    if budget_file and (budget_file.failure or budget_file.mistakes):
        raise PromptsizeError(
            f"{budget_file.path} is invalid, so what it protects is unknown. Run promptsize check."
        )
    _, prompts, failure = project.analyse(path)
    if failure:
        raise PromptsizeError(f"{label}: {failure.message}")
    return Version(project, path, prompts)


def _from_file(project: Project, before: Path, after: Path) -> Version:
    """Reads a copy as if it stood in the file's place, with the same settings and imports."""
    if before.suffix != after.suffix and {before.suffix, after.suffix} & {".png", ".charx"}:
        return _version(project, before, str(before))
    data = project.files.read(before, formats.size_limit(after))
    return _version(project.edited({after: data}), after, str(before))


def _at_head(new: Version) -> Version:
    """Reads the old texts under today's budget file, so that only a change of text shows."""
    project, path, _ = new
    advice = "Name the old version too: promptsize verify BEFORE AFTER"
    top = git.top_level(path.parent)
    if top is None:
        raise PromptsizeError(f"{path} is not in a git repository. {advice}")
    if (commit := git_history.find_commit(top, "HEAD")) is None:
        raise PromptsizeError(f"The repository has no commit yet. {advice}")
    with files_at(top, commit, project.files) as past:
        if not past.is_file(path):
            raise PromptsizeError(f"{path} is not in HEAD. {advice}")
        prompts = [*project.with_files(past).analyse(path).prompts, *new.prompts]
        paths = {path, *(each.location.source.path for each in _passages(prompts))}
        old = {p: past.read(p, formats.size_limit(p)) for p in paths if past.is_file(p)}
    return _version(project.edited(old), path, f"{path} at HEAD")


def _passages(prompts: Sequence[MeasuredPrompt]) -> Iterator[Passage]:
    """Yields each text once, however many prompts send it."""
    own = [text.passage for prompt in prompts for text in prompt.texts()]
    covered = by_file(each.location for each in own)
    for prompt in prompts:
        for _, passage in prompt.parsed.inclusions:
            source, start, end = passage.location
            if not covered.get(source.path, Ranges()).covers(start, end):
                own.append(passage)
    yield from {(p.location.source.path, p.location.start, p.text): p for p in own}.values()


def _texts(version: Version) -> list[Text]:
    project, path, prompts = version
    by_others = ProjectProtection(project, {path: Certainty.NAMED})

    @cache
    def protected_in(file: Path) -> Ranges:
        own = (each for prompt in prompts for each in prompt.protected.get(file, ()))
        return Ranges([*own, *by_others.of(file).protected])

    passages = _passages(prompts)
    return [Text(p, p.part_of(protected_in(p.location.source.path))) for p in passages]
