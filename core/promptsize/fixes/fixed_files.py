"""What one run of `fix` has done so far. Two prompts may edit a file that they share."""

from collections.abc import Hashable, Iterable, Sequence
from os.path import relpath
from pathlib import Path

from promptsize.base.hard_links import shared_inode
from promptsize.base.lazy import cached_property
from promptsize.fixes import loss_wording
from promptsize.fixes.draft import Draft
from promptsize.fixes.edited_file import EditedFile
from promptsize.fixes.losses import Loss, Losses, losses_in
from promptsize.fixes.proposal import Move, Proposal
from promptsize.fixes.verifier import Revision
from promptsize.model import wording
from promptsize.reports.costs import pricing
from promptsize.reports.costs.notes import cliff_notes


class FixedFile:
    """What was done for the prompts of one file, in it or in the files that they take in."""

    def __init__(self, original: Draft, result: Draft, trims: Sequence[Proposal]) -> None:
        self.original = original
        self.result = result
        self.trims = trims

    @property
    def files(self) -> dict[Path, EditedFile]:
        """The files that it changes or creates, each with all its edits in this run."""
        revision = self.result.revision
        return {path: revision.files[path] for path in revision.files_since(self.original.revision)}

    @property
    def losses(self) -> Sequence[Loss]:
        return self._losses.found

    @property
    def permanent_tokens(self) -> tuple[int, int] | None:
        """Before and after, if they changed."""
        before, after = self.original.permanent_tokens, self.result.permanent_tokens
        return None if before == after else (before, after)

    @property
    def moves(self) -> list[Move]:
        return [trim.move for trim in self.trims if trim.move]

    @property
    def titles(self) -> list[str]:
        """All that was done, with a title for each loss."""
        return [*self._own_titles, *loss_wording.each_loss(self.losses)]

    @property
    def summary(self) -> list[str]:
        """The titles, with each long list of losses on one line."""
        elsewhere = (path for path, file in self.files.items() if not file.is_new)
        root = self.original.path.parent
        names = [
            Path(relpath(path, root)).as_posix() for path in elsewhere if path != self.original.path
        ]
        where = [f"Edit {wording.listed(names)}, which it takes in"] if names else []
        return [*where, *self._own_titles, *loss_wording.summary(self._losses)]

    @property
    def notes(self) -> list[str]:
        """Side effects of the trims, such as a higher cost when too little is left to cache."""
        notes = []
        for old, new in zip(self.original.prompts, self.result.prompts, strict=True):
            if prices := pricing.of_prompt(old, self.original.project):
                notes += cliff_notes(prices, old.tokens, new.tokens)
        if stressed := [f'"{wording.title(m.title)}"' for m in self.moves if m.is_stressed]:
            notes.append(
                f"To fit, text that looks critical had to move too: {wording.listed(stressed)}. "
                "Mark what must always load with <!-- never-trim -->."
            )
        for place in self.result.revision.freed():
            notes.append(
                f"The text from line {place.line} is intact, but no longer never-trim. To keep it "
                "so, put <!-- never-trim --> below the heading that protected it."
            )
        return notes

    @property
    def _own_titles(self) -> list[str]:
        return list(dict.fromkeys(trim.title for trim in self.trims if trim.title))

    @cached_property
    def _losses(self) -> Losses:
        return losses_in(self.original, self.result.revision)


class FixedFiles:
    def __init__(self, start: Revision) -> None:
        self.changes: dict[Path, FixedFile] = {}
        self._start = start
        self._latest: dict[Hashable, EditedFile] = {}
        self._new: dict[Path, EditedFile] = {}

    def copy(self) -> "FixedFiles":
        other = FixedFiles(self._start)
        other.changes, other._latest, other._new = {**self.changes}, {**self._latest}, {**self._new}
        return other

    def draft(self, path: Path) -> Draft:
        """Starts on a prompt's file, with all that has been done to it and to what it takes in."""
        draft = Draft(self._start, path)
        latest = ((each, self._latest.get(self.identity(each))) for each in draft.paths)
        files = {each: file for each, file in latest if file} | self._new
        return Draft(self._start.with_files(files), path) if files else draft

    def record(self, draft: Draft, result: Draft, trims: Sequence[Proposal]) -> None:
        if not trims:
            return
        self._note(FixedFile(draft, result, trims).files.items())
        if earlier := self.changes.get(draft.path):
            draft, trims = earlier.original, [*earlier.trims, *trims]
        self.changes[draft.path] = FixedFile(draft, result, trims)

    def forget(self, path: Path) -> None:
        """Takes back a file's change, unless another may have built on it."""
        if change := self.changes.get(path):
            others = (each for each in self.changes.values() if each is not change)
            shared = {self.identity(p) for each in others for p in each.original.paths}
            if shared.isdisjoint(map(self.identity, change.files)):
                del self.changes[path]
                for each in change.files:
                    del self._latest[self.identity(each)]
                    self._new.pop(each, None)

    def by_change(self) -> list[tuple[FixedFile, list[EditedFile]]]:
        """Lists each change with the files that it was the first to edit, as they finally are."""
        left = dict(self._latest)
        return [
            (change, [left.pop(key) for key in map(self.identity, change.files) if key in left])
            for change in self.changes.values()
        ]

    @property
    def files(self) -> list[EditedFile]:
        return list(self._latest.values())

    def identity(self, path: Path) -> Hashable:
        """Returns the same for all the names that links give to one file."""
        return shared_inode(path) or self._start.project.files.resolve(path)

    def _note(self, files: Iterable[tuple[Path, EditedFile]]) -> None:
        for path, file in files:
            self._latest[self.identity(path)] = file
            if file.is_new:
                self._new[path] = file
