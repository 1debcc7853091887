"""A thread that does the core's work, so that the server's loop is always free to listen."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import TypeVar

from promptsize.api import progress
from promptsize.api.editor import FileChange
from promptsize_server.open_project import OpenProject
from promptsize_server.workspace import Snapshot, Workspace

_Result = TypeVar("_Result")
_MOST_CHANGES = 1000
"""After so many changes on disk, it is quicker to start afresh."""


class Lane:
    """Runs jobs in order, each on the documents as they were when it was asked for."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._thread = ThreadPoolExecutor(1)
        self._on_disk: deque[FileChange] = deque(maxlen=_MOST_CHANGES)
        self._opened: OpenProject | None = None

    def tell(self, change: FileChange) -> None:
        self._on_disk.append(change)

    async def run(self, job: Callable[[OpenProject], _Result]) -> _Result:
        """Runs a job.

        If the caller is cancelled, it never starts or stops at its next checkpoint.
        """
        cancelled = Event()
        future = self._thread.submit(self._work, job, self._workspace.now, cancelled)
        try:
            return await asyncio.wrap_future(future)
        finally:
            cancelled.set()

    def _work(
        self, job: Callable[[OpenProject], _Result], snapshot: Snapshot, cancelled: Event
    ) -> _Result:
        progress.cancellation.set(cancelled.is_set)
        on_disk = [self._on_disk.popleft() for _ in range(len(self._on_disk))]
        opened = self._opened
        if (
            not opened
            or opened.snapshot.reloads != snapshot.reloads
            or len(on_disk) == _MOST_CHANGES
        ):
            opened = self._opened = OpenProject(self._workspace.client, snapshot)
        else:
            opened.follow(snapshot, on_disk)
        return job(opened)
