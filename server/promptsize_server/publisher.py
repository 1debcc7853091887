"""Tells the editor what has changed, once typing pauses."""

import asyncio
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from promptsize_server.features.diagnostics import diagnostics
from promptsize_server.features.status import STATUS, status, uncounted

if TYPE_CHECKING:
    from promptsize_server.server import Server

_PAUSE_SECONDS = 0.05
_REFRESHES = {
    "workspace.inlay_hint.refresh_support": types.WORKSPACE_INLAY_HINT_REFRESH,
    "workspace.code_lens.refresh_support": types.WORKSPACE_CODE_LENS_REFRESH,
    "workspace.semantic_tokens.refresh_support": types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
}

Published = dict[str, types.PublishDiagnosticsParams]


class Publisher:
    def __init__(self, server: "Server") -> None:
        self._server = server
        self._task: asyncio.Task[None] | None = None
        self._diagnostics: Published = {}
        self._statuses: dict[str, dict[str, Any]] = {}
        self._owed: set[str] = set()

    def schedule(self) -> None:
        """Drops the work in hand, whose results would be stale."""
        if self._task:
            self._task.cancel()
        self._task = asyncio.create_task(self._publish())

    def start_over(self, uri: str) -> None:
        """A document that was just opened is owed an answer, even the same as before."""
        self._statuses.pop(uri, None)
        self._owed.add(uri)
        self.schedule()

    async def _publish(self) -> None:
        # In two halves, so that a slow request can't use up the whole pause.
        for _ in range(2):
            await asyncio.sleep(_PAUSE_SECONDS / 2)
        files = self._server.files
        files.catch_up()
        found: defaultdict[str, dict[object, types.Diagnostic]] = defaultdict(dict)
        statuses = {}
        outdated = False
        for uri in files.documents:
            # Lets a keystroke or a hover in between two documents.
            await asyncio.sleep(0)
            view = files.view(uri)
            try:
                for target, identity, diagnostic in diagnostics(view):
                    found[target][identity] = diagnostic
                if view.scope.files or view.budget_file:
                    found.setdefault(uri, {})
                statuses[uri] = now = status(view)
            except Exception as error:
                statuses[uri] = uncounted(view, self._server.tell_once(error))
                continue
            # Editors ask again by themselves only about the document that was edited.
            before = self._statuses.get(uri)
            if before and before["version"] == now["version"]:
                outdated |= before != now or view.budget_file is not None
        self._send_diagnostics({uri: list(each.values()) for uri, each in found.items()})
        self._send_statuses(statuses)
        if outdated:
            self._ask_for_refresh()

    def _send_diagnostics(self, found: dict[str, list[types.Diagnostic]]) -> None:
        documents = self._server.files.documents
        current: Published = {}
        for uri in (*found, *(self._diagnostics.keys() - found.keys())):
            version = documents[uri].version if uri in documents else None
            params = types.PublishDiagnosticsParams(uri, found.get(uri, []), version)
            if uri in self._owed or params != self._diagnostics.get(uri):
                self._server.text_document_publish_diagnostics(params)
            if uri in found:
                current[uri] = params
        self._diagnostics = current
        self._owed.clear()

    def _send_statuses(self, statuses: dict[str, dict[str, Any]]) -> None:
        if self._server.files.client.wants_status:
            for uri, each in statuses.items():
                if each != self._statuses.get(uri):
                    self._server.protocol.notify(STATUS, each)
        self._statuses = statuses

    def _ask_for_refresh(self) -> None:
        for capability, method in _REFRESHES.items():
            if self._server.files.client.capability(capability):
                self._server.protocol.send_request(method)
