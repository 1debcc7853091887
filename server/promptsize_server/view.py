"""What the core makes of one open document, until any file changes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types

from promptsize.api import (
    Finding,
    Location,
    MeasuredPrompt,
    Project,
    Report,
    Source,
    cached_property,
    judge,
    scope,
)
from promptsize.api.budget_files import BudgetFile
from promptsize.api.editor import (
    Share,
    has_prose_view,
    is_source,
    shared_findings,
    shares_of,
)
from promptsize_server import uris
from promptsize_server.client import Client
from promptsize_server.documents import Document
from promptsize_server.positions import Positions

if TYPE_CHECKING:
    from promptsize.api.quick_fixes import QuickFixes

_START = types.Range(types.Position(0, 0), types.Position(0, 0))
"""Stands for a place in a card that is not open, whose text no editor shows."""


class View:
    def __init__(
        self,
        document: Document,
        project: Project,
        unsaved: Mapping[Path, Document],
        client: Client,
        *,
        forced: bool,
    ) -> None:
        self.document = document
        self.path = document.path
        self.project = project
        self.unsaved = unsaved
        self.client = client
        self._forced = forced
        self._positions_elsewhere: dict[Path, Positions] = {}

    @cached_property
    def scope(self) -> scope.Scope:
        if self.path not in self.unsaved:
            return scope.Scope()
        return scope.opened(self.project, self.path, forced=self._forced)

    @cached_property
    def report(self) -> Report:
        return judge(self.project, self.scope)

    @cached_property
    def prompts(self) -> Sequence[MeasuredPrompt]:
        """The document's prompts, found without the rules, which a hover shouldn't wait for."""
        certainty = self.scope.files.get(self.path)
        return self.project.analyse(self.path, certainty).prompts if certainty else []

    @cached_property
    def shares(self) -> Sequence[Share]:
        """What it adds to the prompts that import or include it, the tightest first."""
        return shares_of(self.project, self.path) if self.document.is_its_file else []

    @cached_property
    def findings(self) -> Sequence[Finding]:
        shared = shared_findings(self.project, self.path, self.shares, self.scope.bundles)
        return list(dict.fromkeys([*self.report.findings, *shared]))

    @property
    def is_ours(self) -> bool:
        return bool(self.scope.files or self.budget_file or self.shares)

    @property
    def is_source(self) -> bool:
        return is_source(self.path)

    @property
    def annotated(self) -> Sequence[MeasuredPrompt]:
        """The prompts whose parts get hints, colours and an outline.

        In a source file those belong to the language's own tools.
        """
        return [] if self.is_source else self.prompts

    @property
    def prose_uri(self) -> str | None:
        """Where a card that is open as JSON can be edited as prose."""
        is_json = self.document.is_its_file and not uris.is_prose_view(self.document.uri)
        has_one = is_json and any(has_prose_view(each.parsed) for each in self.prompts)
        return uris.prose_uri(self.path) if has_one else None

    @cached_property
    def fixes(self) -> "QuickFixes":
        from promptsize.api.quick_fixes import QuickFixes

        return QuickFixes(self.project, self.path, forced=self._forced)

    @property
    def budget_file(self) -> BudgetFile | None:
        """The document as a budget file, if it is one."""
        is_one = self.path in self.scope.budget_files
        return self.project.budgets.load(self.path) if is_one else None

    def holds(self, location: Location) -> bool:
        return location.source.path == self.path

    def offset(self, position: types.Position) -> int:
        return self.document.file_offset(position)

    def offsets(self, where: types.Range) -> tuple[int, int]:
        return self.offset(where.start), self.offset(where.end)

    def range(self, location: Location) -> types.Range:
        source, start, end = location
        return _START if source.contained else self._range(source.path, start, end, source)

    def range_of(self, finding: Finding) -> types.Range:
        if finding.contained or not finding.end:
            return _START
        return self._range(finding.path, finding.start, finding.end)

    def _range(self, path: Path, start: int, end: int, source: Source | None = None) -> types.Range:
        if document := self.unsaved.get(path):
            return document.positions.range(*document.shown(start, end))
        if path not in self._positions_elsewhere:
            # A finding may be about a byte that isn't UTF-8.
            source = source or Source(path, self.project.files.read(path).decode(errors="replace"))
            self._positions_elsewhere[path] = Positions(source, self.client.encoding)
        return self._positions_elsewhere[path].range(start, end)

    def uri(self, path: Path) -> str:
        """Returns a file's URI, spelt as the client did if the file is open."""
        return self.unsaved[path].uri if path in self.unsaved else uris.file_uri(path)
