"""Tells the editor what has changed, once typing pauses."""

import asyncio
import gc
import itertools
from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from lsprotocol import types

from promptsize_server.features.diagnostics import diagnostics
from promptsize_server.features.status import STATUS, status, uncounted
from promptsize_server.open_project import OpenProject

if TYPE_CHECKING:
    from promptsize_server.server import Server

_PAUSE_SECONDS = 0.05
_PAUSES_BETWEEN_COLLECTIONS = 20
_REFRESHES = {
    "workspace.inlay_hint.refresh_support": types.WORKSPACE_INLAY_HINT_REFRESH,
    "workspace.code_lens.refresh_support": types.WORKSPACE_CODE_LENS_REFRESH,
    "workspace.semantic_tokens.refresh_support": types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
}

Published = dict[str, types.PublishDiagnosticsParams]


class _Findings(NamedTuple):
    """What there is to say about one document."""

    diagnostics: list[tuple[str, object, types.Diagnostic]]
    status: dict[str, Any]
    is_ours: bool
    is_budget_file: bool

    @classmethod
    def of(cls, uri: str, opened: OpenProject) -> "_Findings":
        view = opened.view(uri)
        is_budget_file = view.budget_file is not None
        return cls(list(diagnostics(view)), status(view), view.is_ours, is_budget_file)


class Publisher:
    def __init__(self, server: "Server") -> None:
        self._server = server
        self._task: asyncio.Task[None] | None = None
        self._diagnostics: Published = {}
        self._statuses: dict[str, dict[str, Any]] = {}
        self._just_opened: set[str] = set()
        self._pauses = itertools.count(1)
        self._is_behind = False

    def schedule(self, pause: float = _PAUSE_SECONDS) -> None:
        """Drops the work in hand, whose results would be stale."""
        self.stop()
        self._task = asyncio.create_task(self._publish_after(pause))

    def schedule_next(self) -> None:
        """Lets the work in hand end first, so a file that keeps changing can't hold it up."""
        if self._task and not self._task.done():
            self._is_behind = True
        else:
            self.schedule()

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def start_over(self, uri: str) -> None:
        """Publishes for a document that was just opened, even if the answer is as before."""
        self._statuses.pop(uri, None)
        self._just_opened.add(uri)
        self.schedule(pause=0)

    async def _publish_after(self, pause: float) -> None:
        # In two halves, so that a slow request can't use up the whole pause.
        for _ in range(2):
            await asyncio.sleep(pause / 2)
        self._is_behind = False
        await self._catch_up()
        # The collector goes by the number of objects, and a cycle of a few can hold a whole file.
        if next(self._pauses) % _PAUSES_BETWEEN_COLLECTIONS == 0:
            gc.collect()
        await self._publish()
        if self._is_behind:
            self._task = asyncio.create_task(self._publish_after(_PAUSE_SECONDS))

    async def _catch_up(self) -> None:
        lane = self._server.quick_lane
        try:
            await lane.run(OpenProject.free_old_views)
            await lane.look_at_disk()
        except Exception as error:
            # Nothing that was read can be trusted now.
            self._server.tell_once(error)
            self._server.editor.reload()

    async def _publish(self) -> None:
        lane = self._server.quick_lane
        found: defaultdict[str, dict[object, types.Diagnostic]] = defaultdict(dict)
        statuses = {}
        outdated = False
        # One job for each document lets a hover in between two of them.
        for uri, document in self._server.editor.now.documents.items():
            try:
                findings = await lane.run(partial(_Findings.of, uri))
            except Exception as error:
                statuses[uri] = uncounted(document, self._server.tell_once(error))
                continue
            for target, identity, diagnostic in findings.diagnostics:
                found[target][identity] = diagnostic
            if findings.is_ours:
                found.setdefault(uri, {})
            statuses[uri] = findings.status
            # Editors ask again by themselves only about the document that was edited.
            before = self._statuses.get(uri)
            if before and before["version"] == document.version:
                outdated |= before != findings.status or findings.is_budget_file
        self._send_diagnostics({uri: list(each.values()) for uri, each in found.items()})
        self._send_statuses(statuses)
        if outdated:
            self._ask_for_refresh()

    def _send_diagnostics(self, found: dict[str, list[types.Diagnostic]]) -> None:
        documents = self._server.editor.now.documents
        current: Published = {}
        client = self._server.editor.client
        takes_versions = client.capability("text_document.publish_diagnostics.version_support")
        # Clearing comes first, since an editor takes two spellings of a URI for one file.
        for uri in (*(self._diagnostics.keys() - found.keys()), *found):
            version = documents[uri].version if takes_versions and uri in documents else None
            params = types.PublishDiagnosticsParams(uri, found.get(uri, []), version)
            if uri in self._just_opened or params != self._diagnostics.get(uri):
                self._server.text_document_publish_diagnostics(params)
            if uri in found:
                current[uri] = params
        self._diagnostics = current
        self._just_opened.clear()

    def _send_statuses(self, statuses: dict[str, dict[str, Any]]) -> None:
        if self._server.editor.client.wants_status:
            for uri, each in statuses.items():
                if each != self._statuses.get(uri):
                    self._server.protocol.notify(STATUS, each)
        self._statuses = statuses

    def _ask_for_refresh(self) -> None:
        for capability, method in _REFRESHES.items():
            if self._server.editor.client.capability(capability):
                self._server.protocol.send_request(method)
