"""One prompt file on its way to fitting. Every figure comes from analysing the edited copy."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path

from promptsize.base.checkout import is_checked_out
from promptsize.base.lazy import cached_property
from promptsize.base.text.edits import Edit, merged
from promptsize.base.text.passage import Passage
from promptsize.fixes.edited_file import EditedFile
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.trims.trimmable import Trimmable
from promptsize.fixes.verifier import Revision
from promptsize.model.findings import RuleName
from promptsize.model.hosts.recognition import kind_of
from promptsize.model.measuring.bundle import Bundle
from promptsize.model.measuring.text import MeasuredText
from promptsize.model.wording import Precision

_Place = tuple[Path, int, int]
_Edits = Mapping[Path, Mapping[Path, EditedFile]]
_CLOSING_BRACKET = re.compile(r"\s*[]}]")


class _EditedBundle(Bundle):
    """A bundle as it would be after some drafts, each with its edits under its own path."""

    def __init__(self, bundle: Bundle, edits: _Edits) -> None:
        super().__init__(
            *(bundle.key, bundle.name, bundle.settings, bundle.portions),
            *(bundle.host, bundle.failures, bundle.omissions),
        )
        self.edits = edits


class Draft:
    def __init__(self, revision: Revision, path: Path) -> None:
        self.revision = revision
        self.project = revision.project
        self.path = path
        self.prompts = revision.analyse(path).prompts
        self.source = self.prompts[0].source

    @property
    def tokens(self) -> int:
        return sum(prompt.tokens for prompt in self.prompts)

    @property
    def permanent_tokens(self) -> int:
        return sum(prompt.permanent_tokens or 0 for prompt in self.prompts)

    @property
    def precision(self) -> Precision:
        return Precision.of_sum(prompt.precision for prompt in self.prompts)

    @property
    def fits(self) -> bool:
        return all(prompt.fits for prompt in self.prompts)

    @property
    def silenced(self) -> Collection[RuleName]:
        """The rules that its budget file turns off."""
        budget_file = self.project.budgets.for_file(self.path)
        return budget_file.silenced if budget_file else ()

    @property
    def texts(self) -> list[Trimmable]:
        """Its own texts, and those that it imports or includes from files that may be edited."""
        return list(self._texts.values())

    @property
    def own_texts(self) -> list[Trimmable]:
        return [text for text in self.texts if text.passage.location.source is self.source]

    @property
    def paths(self) -> list[Path]:
        """The files that its prompts are made of, its own first."""
        included = (each.passage for prompt in self.prompts for each in prompt.parsed.inclusions)
        return list(dict.fromkeys([self.path, *(each.location.source.path for each in included)]))

    def trimmable(self, text: MeasuredText | None) -> Trimmable | None:
        """Returns None for text that is generated, or whose file must be left alone."""
        return self._texts.get(_place(text.passage)) if text else None

    def after(self, trims: Iterable[Proposal]) -> "Draft | None":
        """Makes the trims as one proposal. Returns None if the verifier refuses it."""
        edits: list[Edit] = []
        by_passage: defaultdict[Passage, list[Edit]] = defaultdict(list)
        new_files: dict[Path, str] = {}
        for trim in trims:
            edits += trim.edits.get(self.source, ())
            new_files.update(trim.new_files)
            for passage, text_edits in trim.text_edits.items():
                by_passage[passage] += text_edits
        together = Proposal(
            "",
            {self.source: [_with_dangling_comma(self.source.text, e) for e in merged(edits)]},
            {p: self._texts[_place(p)].with_clean_end(merged(e)) for p, e in by_passage.items()},
            new_files,
            holder=self.path,
        )
        revision = self.revision.after(together)
        return Draft(revision, self.path) if revision else None

    def in_bundle(self, bundle: Bundle) -> Bundle:
        """Returns a bundle that holds the file, with this draft in its place."""
        earlier = bundle.edits if isinstance(bundle, _EditedBundle) else {}
        edits = {path: files for path, files in earlier.items() if path != self.path}
        edits[self.path] = self.revision.files
        files = _merged(edits)
        if _texts_of(files) == _texts_of(_merged(earlier)):
            return _EditedBundle(bundle, edits)
        is_only_ours = len(files) == len(self.revision.files)
        revision = self.revision if is_only_ours else self.revision.with_files(files)
        return _EditedBundle(revision.project.bundle(bundle.key), edits)

    @cached_property
    def _texts(self) -> dict[_Place, Trimmable]:
        own = [
            text for each in self.prompts if not each.parsed.conversation for text in each.texts()
        ]
        texts: dict[_Place, Trimmable] = {}
        host_file = self.prompts[0].parsed.host_file
        for text in (*own, *(inner for outer in own for inner in outer.included)):
            source = text.passage.location.source
            # An import that has no outline is code or data, whatever reads it.
            is_ours = source is self.source or (
                text.parsed.outline and self._may_reach(source.path)
            )
            if is_ours and text.passage.editable:
                claims = partial(self.revision.claims, source.path)
                kind = (kind_of(source.path) or host_file.kind) if host_file else None
                texts.setdefault(_place(text.passage), Trimmable(text, claims, kind))
        return texts

    def _may_reach(self, path: Path) -> bool:
        project = self.project
        return (
            self.revision.may_edit(path)
            and is_checked_out(project.files, path)
            and not project.selection.is_left_alone(path)
        )


def _merged(edits: _Edits) -> dict[Path, EditedFile]:
    return {path: file for files in edits.values() for path, file in files.items()}


def _texts_of(files: Mapping[Path, EditedFile]) -> dict[Path, str]:
    return {path: file.text for path, file in files.items()}


def _place(passage: Passage) -> _Place:
    source, start, end = passage.location
    return source.path, start, end


def _with_dangling_comma(text: str, edit: Edit) -> Edit:
    """Widens a deletion at the end of a list to take in the comma before it.

    Members that go together there leave a comma that none of them owned.
    """
    start, end, replacement = edit
    if replacement or not _CLOSING_BRACKET.match(text, end):
        return edit
    before = text[:start].rstrip()
    return Edit(len(before) - 1, end) if before.endswith(",") else edit
