"""The one verifier. No edit is offered or written unless it has passed through here."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from promptsize import formats
from promptsize.base.progress import checkpoint
from promptsize.base.text.edits import Edit, apply_edits, merged
from promptsize.base.text.ranges import Ranges
from promptsize.base.text.saving import edit_as_saved, line_ending
from promptsize.base.text.source import Location, Source
from promptsize.fixes.claims import Claims
from promptsize.fixes.edited_file import EditedFile
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.protection import ProjectProtection
from promptsize.fixes.survival import survives
from promptsize.project.analysis import Analysis
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project


class Revision:
    """A project as it would be after some verified proposals."""

    def __init__(
        self,
        project: Project,
        in_scope: Mapping[Path, Certainty],
        files: Mapping[Path, EditedFile] = {},
        first: "Revision | None" = None,
        *,
        prose: Collection[Path] = (),
    ) -> None:
        """Start with a project and the prompts of a scope. `after` makes all the others.

        `prose` are files that may be edited as text, whatever their names.
        """
        self.project = project
        self.files = files
        self._in_scope = in_scope
        self._first = first or self
        self._prose = prose
        self._by_others: ProjectProtection = (
            first._by_others if first else ProjectProtection(project, in_scope)
        )
        self._claims: dict[Path, Claims] = {}

    def analyse(self, path: Path) -> Analysis:
        return self.project.analyse(path, self._in_scope.get(path, Certainty.NAMED))

    def claims(self, path: Path) -> Claims:
        """Returns what is protected or quoted in a file now, with all that was at the start."""
        if path not in self._claims:
            first = self._by_others.of(path) if self is self._first else self._first.claims(path)
            protected = Ranges([*self._carried(path, first.protected), *self._by_itself(path)])
            quoted = self._carried(path, first.quoted)
            self._claims[path] = first._replace(protected=protected, quoted=quoted)
        return self._claims[path]

    def may_edit(self, path: Path) -> bool:
        """Tells whether we know what a file is. In any other, a space or a line may be syntax."""
        budgets = self.project.budgets
        settings = budgets.configuration(path).settings
        is_known = formats.is_known(path, settings) or path in self._first._prose
        return is_known or budgets.is_budget_file(path)

    def line_ending(self, path: Path) -> str:
        """Returns the one that a file was saved with. Its edited copies have none but LF."""
        return line_ending(self._first.project.files.read(path))

    def as_saved(self, file: EditedFile) -> bytes:
        """Returns the bytes that an edited text file will have on disk."""
        if file.is_new:
            return file.text.encode()
        return edit_as_saved(self._first.project.files.read(file.original.path), file.edits)

    def is_from_scan(self, path: Path) -> bool:
        return self._in_scope.get(path, Certainty.NAMED).is_from_scan

    def files_since(self, earlier: "Revision") -> dict[Path, EditedFile]:
        """Returns the files that have changed since an earlier revision, as edited from there."""
        changed = (each for each in self.files.items() if each[1] is not earlier.files.get(each[0]))
        return {path: file.since(earlier.files.get(path)) for path, file in changed}

    def freed(self) -> Iterator[Location]:
        """Yields text that is intact, but that a later run would no longer protect."""
        for path, file in self.files.items():
            now, source = self._by_itself(path), Source(path, file.text)
            for stretch in file.carried(self._first._by_itself(path)):
                lost = (Location(source, *gap) for gap in now.outside(*stretch))
                yield from (each for each in lost if each.text.strip())

    def after(self, proposal: Proposal) -> "Revision | None":
        """Returns None if protected text would change, or the result isn't what was meant."""
        checkpoint()
        files = dict(self.files)
        file_edits = _in_files(proposal)
        for source, edits in file_edits.items():
            path = source.path
            if not self.may_edit(path):
                return None
            if not (
                proposal.by_author or survives(self.claims(path).protected, source.text, edits)
            ):
                return None
            so_far = files.get(path, EditedFile(source, source.text))
            text, steps = apply_edits(source.text, edits), [*so_far.steps, edits]
            files[path] = so_far._replace(text=text, steps=steps)
        for path, text in proposal.new_files.items():
            if self.project.files.is_file(path) or self.project.files.is_link(path):
                return None
            files[path] = EditedFile(Source(path, ""), text, is_new=True)

        revision = self.with_files(files)
        holder = proposal.holder
        paths = {source.path for source in file_edits}
        is_sound = all(revision._still_parses(self, path) for path in {*paths, holder} if path)
        return revision if is_sound and revision._reads_as_meant(proposal) else None

    def with_files(self, files: Mapping[Path, EditedFile]) -> "Revision":
        """Returns the project with edits that have been verified, in this revision or another."""
        project = self._first.project.edited({p: file.text.encode() for p, file in files.items()})
        return Revision(project, self._in_scope, files, self._first)

    def restarted(self, project: Project | None = None) -> "Revision":
        """Starts from here as a later run would, which protects only what is protected by then."""
        return Revision(project or self.project, self._in_scope, prose=self._first._prose)

    def _still_parses(self, before: "Revision", path: Path) -> bool:
        """Tells whether a file can be read no worse than before, into as many prompts."""
        if before.project.budgets.is_budget_file(path):
            return not self.project.budgets.load(path).failure
        old, new = before.analyse(path), self.analyse(path)
        if old.failure:
            # A partial may not parse alone, and yet be read well where it is included.
            return not (new.failure and path in self._in_scope)
        return not new.failure and len(new.prompts) == len(old.prompts)

    def _reads_as_meant(self, proposal: Proposal) -> bool:
        """Tells whether each edited passage, once quoted and read back, has the text intended."""
        meant: defaultdict[Path, Counter[str]] = defaultdict(Counter)
        for passage, edits in proposal.text_edits.items():
            path = proposal.holder or passage.location.source.path
            meant[path][apply_edits(passage.text, edits)] += 1
        return not any(texts - Counter(self._passages(path)) for path, texts in meant.items())

    def _passages(self, path: Path) -> Iterator[str]:
        for prompt in self.analyse(path).prompts:
            yield from (text.passage.text for text in prompt.texts())
            yield from (each.passage.text for each in prompt.parsed.inclusions)

    def _by_itself(self, path: Path) -> Ranges:
        resolve = self.project.files.resolve
        by_path = (
            each for prompt in self.analyse(path).prompts for each in prompt.protected.items()
        )
        own = (ranges for other, ranges in by_path if resolve(other) == resolve(path))
        return Ranges(each for ranges in own for each in ranges)

    def _carried(self, path: Path, ranges: Ranges) -> Ranges:
        return self.files[path].carried(ranges) if path in self.files else ranges


def _in_files(proposal: Proposal) -> dict[Source, list[Edit]]:
    """Gathers the edits to each file. One that was read twice is still one file."""
    sources: dict[Path, Source] = {}
    edits: defaultdict[Source, list[Edit]] = defaultdict(list)
    for source, each in proposal.edits.items():
        edits[sources.setdefault(source.path, source)] += each
    for passage, text_edits in proposal.text_edits.items():
        source = sources.setdefault(passage.location.source.path, passage.location.source)
        edits[source] += (each for edit in text_edits for each in passage.source_edits(edit))
    return {source: merged(each) for source, each in edits.items() if each}
