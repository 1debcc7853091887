"""What the core makes of one open document, until any file changes."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from lsprotocol import types

from promptsize.base.text.source import Location, Source
from promptsize.checks.checking import Report, judge
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project import scope
from promptsize.project.budgets.budget_file import BudgetFile
from promptsize.project.project import Project
from promptsize_server import uris
from promptsize_server.client import Client
from promptsize_server.documents import Document
from promptsize_server.positions import Positions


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
        self._positions_elsewhere: dict[Source, Positions] = {}

    @cached_property
    def scope(self) -> scope.Scope:
        if self.path not in self.unsaved:
            return scope.Scope({}, [], [])
        return scope.opened(self.project, self.path, forced=self._forced)

    @cached_property
    def report(self) -> Report:
        return judge(self.project, self.scope)

    @cached_property
    def prompts(self) -> Sequence[MeasuredPrompt]:
        """Without running the rules, which a hover shouldn't wait for."""
        claim = self.scope.files.get(self.path)
        return self.project.analyse(self.path, claim).prompts if claim else []

    @property
    def budget_file(self) -> BudgetFile | None:
        """The document, if it is one."""
        return next((each for each in self.scope.budget_files if each.path == self.path), None)

    def holds(self, location: Location) -> bool:
        return location.source.path == self.path

    def offset(self, position: types.Position) -> int:
        return self.document.offset(position)

    def offsets(self, where: types.Range) -> tuple[int, int]:
        return self.offset(where.start), self.offset(where.end)

    def range(self, location: Location) -> types.Range:
        source, start, end = location
        if source.contained:
            # No editor shows this text, since its card is not open.
            start = end = 0
        if document := self.unsaved.get(source.path):
            return document.positions.range(start, end)
        if source not in self._positions_elsewhere:
            self._positions_elsewhere[source] = Positions(source, self.client.encoding)
        return self._positions_elsewhere[source].range(start, end)

    def uri(self, path: Path) -> str:
        """As the client spelt it, if the file is open."""
        return self.unsaved[path].uri if path in self.unsaved else uris.file_uri(path)
