"""Today's prompts set against those of a git commit."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from promptsize.base import git, git_history
from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import Files, is_present, path_order
from promptsize.base.guards import CONTAINER_BYTES
from promptsize.base.progress import track
from promptsize.base.text.source import Location
from promptsize.checks.checking import count_only, count_together
from promptsize.model.findings import Finding, Problem
from promptsize.model.hosts.kinds import FileKind
from promptsize.model.measuring.bundle import Bundle, BundleKey
from promptsize.project import bundles, scope
from promptsize.project.analysis import Analysis, analyse
from promptsize.project.budgets.layers import Configuration
from promptsize.project.discovery import Certainty
from promptsize.project.launch import launch_of, loaded_at
from promptsize.project.named_by_hosts import kind_by_settings
from promptsize.project.past import PastFiles, files_at
from promptsize.project.project import Project
from promptsize.reports.comparison.changes import Change, SizeChange, numbered


class Comparison(NamedTuple):
    ref: str
    changes: Sequence[Change]
    """One for every prompt on either side, changed or not."""
    findings: Sequence[Finding]
    bundles: Sequence[SizeChange[Bundle]] = ()

    @property
    def tokenizers(self) -> list[str]:
        """Those whose counts are added up in `before` and `after`."""
        return sorted({change.latest.tokenizer for change in self.changes})

    @property
    def before(self) -> int:
        return sum(change.before or 0 for change in self.changes)

    @property
    def after(self) -> int:
        return sum(change.after or 0 for change in self.changes)


def compare(project: Project, folder: Path, ref: str, paths: Sequence[Path]) -> Comparison:
    """Compares the prompts at or below `paths`, which may since have been deleted."""
    top = git.top_level(folder)
    if top is None:
        raise git.Failure(f"{folder} is not in a git repository, so there is nothing to compare.")
    commit = git_history.commit_of(top, ref)
    present = [path for path in paths if _exists(project.files, path)]
    selected = scope.named(project, present)
    report = count_only(project, selected)
    findings = [each for each in report.findings if each.severity == "error"]
    changes: list[Change] = []
    with files_at(top, commit, project.files) as files:
        past = _Past(project, files, top)
        if unknown := next((p for p in paths if p not in present and not _exists(files, p)), None):
            raise PromptsizeError(f"No such file or folder, now or at {ref}: {unknown}")
        gone = past.gone(paths, selected.links)
        moved = files.moves(gone, selected.files)
        pairs: list[tuple[Analysis | None, Analysis | None]] = []
        for path, certainty in track(selected.files.items(), "Comparing"):
            now = project.analyse(path, certainty)
            old_path = moved.get(path, path)
            gone.pop(old_path, None)
            if not now.failure:
                pairs.append((past.earlier(now, old_path, certainty), now))
        pairs += ((past.deleted(path, certainty), None) for path, certainty in gone.items())
        sums = list(_sums(project, past, top, selected.bundles, paths))
    count_together([each for old, new in pairs if old and old is not new for each in old.prompts])
    for submodule in files.unfetched():
        message = (
            f"git doesn't have this submodule as it was at {ref}, so its files count as unchanged. "
            "Check it out and fetch its history."
        )
        findings.append(_warning(submodule, message))
    for submodule in files.removed_submodules():
        if any(map(submodule.is_relative_to, paths)):
            message = f"This submodule is gone, so any prompts that it had at {ref} aren't listed."
            findings.append(_warning(submodule, message))
    for old, new in pairs:
        if old and old.failure:
            message = f"At {ref}, so it counts as absent there: {old.failure.message}"
            findings.append(_warning(old.path, message))
        changes += _paired(old, new, project)
    changes = [each for each in changes if each.new not in report.fragments]
    changes.sort(key=lambda change: path_order(change.latest.path))
    return Comparison(ref, changes, findings, sums)


def _sums(
    project: Project, past: "_Past", top: Path, selected: Sequence[BundleKey], paths: Sequence[Path]
) -> Iterator[SizeChange[Bundle]]:
    """Compares the bundles `selected`, and any other that holds or held something at `paths`."""
    everywhere = scope.around(project, {}, scope.budget_files_below(project, top)).bundles
    for key in dict.fromkeys([*selected, *everywhere]):
        then, now = past.bundle(key), project.bundle(key)
        held = (each.source.path for side in (then, now) if side for each in side.places)
        if key in selected or any(each.is_relative_to(path) for each in held for path in paths):
            yield SizeChange(then, now)


class _Past:
    """Reads a commit's prompts as today's are read, so that only a change of text shows."""

    def __init__(self, today: Project, files: PastFiles, top: Path) -> None:
        self._today = today
        self._then = today.with_files(files)
        self._files = files
        self._top = top
        self._is_same = cache(files.is_unchanged)

    def gone(self, paths: Sequence[Path], links: Collection[Path]) -> dict[Path, Certainty]:
        """Finds the prompts that were at or below some paths then and aren't now.

        A deleted prompt's entry in the budget file may have gone with it, or be new. A file that
        has become one of today's `links` is gone too: its target is counted instead.
        """
        selected: dict[Path, Certainty] = {}
        existed = [path for path in paths if _exists(self._files, path)]
        for folder in filter(self._files.is_folder, existed):
            selected.update(self._today.selection.below(folder, among=self._files))
        selected |= scope.named(self._then, existed).files
        present = self._today.files
        return {
            path: certainty
            for path, certainty in selected.items()
            if (path in links or not is_present(present, path))
            and not self._is_alias(path, selected)
        }

    def earlier(self, now: Analysis, path: Path, certainty: Certainty) -> Analysis | None:
        if not is_present(self._files, path):
            return None
        if path == now.path and self._is_unchanged(path, certainty):
            return now
        configuration = self._today.budgets.configuration(now.path)
        if now.prompts:
            configuration = configuration._replace(tokenizer=now.prompts[0].parsed.tokenizer)
        found = self._analyse(path, certainty, configuration)
        # Today's `select` or `parse_as` may not suit the file as it was.
        if found.failure:
            with suppress(PromptsizeError):
                return self._then.analyse(path, certainty, configuration.tokenizer)
        return found

    def deleted(self, path: Path, certainty: Certainty) -> Analysis:
        return self._then.analyse(
            path, certainty, self._today.budgets.configuration(path).tokenizer
        )

    def bundle(self, key: BundleKey) -> Bundle | None:
        """Makes today's bundle of the files as they were, or None if it had none of them."""
        now, budgets = self._today.bundle(key), self._today.budgets
        budget_file = budgets.load(key.budget_file)
        layer = budget_file.layer_at(key.table)
        tokenizers = {member.path: member.parsed.tokenizer for member in now.members}
        named = []
        for path in self._then.selection.find_members(budget_file, layer):
            chosen = tokenizers.get(path) or bundles.member_tokenizer(self._today, key, path)
            configuration = budgets.configuration(path).overridden(chosen, now.settings.select)
            kind = bundles.kind_for(self._today, key, path)
            named.append(self._analyse(path, Certainty.PROMPT, configuration, kind))
        startup = None
        if (launch := launch_of(self._today, key)) and self._files.is_folder(launch.folder):
            startup = loaded_at(self._with_todays_settings(now), launch)
        then = bundles.assembled(self._today, key, startup, named)
        return then if then.portions else None

    def _with_todays_settings(self, bundle: Bundle) -> Project:
        """Returns the commit's files, under all that today's settings for a bundle come from."""
        today, contents = self._today, {}
        paths = bundle.path, *(member.path for member in bundle.members)
        _, asked = today.memo.record(lambda: list(map(today.budgets.for_file, paths)))
        for path in (Path(each.path) for each in asked if each.kind == "content"):
            with suppress(Unreadable):
                contents[path] = today.files.read(path, CONTAINER_BYTES)
        return self._then.edited(contents)

    def _analyse(
        self,
        path: Path,
        certainty: Certainty,
        configuration: Configuration,
        kind: FileKind | None = None,
    ) -> Analysis:
        kind = kind or kind_by_settings(self._today.budgets, path)
        return analyse(path, certainty, configuration, self._then.files, self._top, kind=kind)

    def _is_unchanged(self, path: Path, certainty: Certainty) -> bool:
        """Tells whether all that the file is read from is as it was.

        Both sides get today's settings.
        """
        today = self._today
        _, dependencies = today.memo.record(today.analyse, path, certainty)
        _, of_settings = today.memo.record(today.budgets.configuration, path)
        of_text = set(dependencies).difference(of_settings)
        others = {each.path for each in of_text if each.kind != "listing"}
        paths = [path, *map(Path, others - {str(path)})]
        return all(map(self._is_same, paths))

    def _is_alias(self, path: Path, selected: Collection[Path]) -> bool:
        real = self._files.resolve(path)
        return real != path and real in selected


def _exists(files: Files, path: Path) -> bool:
    return files.is_folder(path) or is_present(files, path)


def _warning(path: Path, message: str) -> Finding:
    return Problem("unreadable", Location.of_file(path), message).finding("warning")


def _paired(old: Analysis | None, new: Analysis | None, project: Project) -> Iterator[Change]:
    before, after = (each.prompts if each else () for each in (old, new))
    if len(before) == len(after) == 1:
        yield Change(before[0], after[0], project)
        return
    was, now = (numbered((each.name, each) for each in side) for side in (before, after))
    yield from (Change(was.get(key), now.get(key), project) for key in now | was)
