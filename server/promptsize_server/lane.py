"""A thread that does the core's work, so that the server's loop is always free to listen."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from threading import Event
from typing import TypeVar

from promptsize.api import progress
from promptsize.api.editor import FileChange
from promptsize_server.open_project import OpenProject
from promptsize_server.right_of_way import RightOfWay
from promptsize_server.workspace import Snapshot, Workspace

_Result = TypeVar("_Result")
_MOST_CHANGES = 1000
"""After so many changes on disk, it is quicker to start afresh."""


class Lane:
    """Runs jobs in order, each on the documents as they were when it was asked for."""

    def __init__(self, workspace: Workspace, way: RightOfWay, *, is_urgent: bool = False) -> None:
        """An urgent lane's jobs take the right of way. Any other's give it at each checkpoint."""
        self._workspace = workspace
        self._way = way
        self._is_urgent = is_urgent
        self._thread, self._lookout = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._on_disk: deque[FileChange] = deque()
        self._has_lost_track = False
        self._opened: OpenProject | None = None

    def tell(self, change: FileChange) -> None:
        """Any thread may call it."""
        if len(self._on_disk) < _MOST_CHANGES:
            self._on_disk.append(change)
        else:
            self._has_lost_track = True

    async def run(self, job: Callable[[OpenProject], _Result]) -> _Result:
        with self._way.taken() if self._is_urgent else nullcontext():
            return await self._on(self._thread, partial(self._work, job, self._workspace.now))

    async def look_at_disk(self) -> None:
        """Finds the changes that the editor didn't tell of, for the next job to take in.

        In a large project that takes several frames, so it has a thread of its own.
        """
        await self._on(self._lookout, self._look)

    async def _on(self, thread: ThreadPoolExecutor, work: Callable[[], _Result]) -> _Result:
        """If the caller is cancelled, the work never starts or stops at its next checkpoint."""
        cancelled = Event()

        def is_cancelled() -> bool:
            if not self._is_urgent:
                self._way.give()
            return cancelled.is_set()

        def start() -> _Result:
            progress.cancellation.set(is_cancelled)
            return work()

        try:
            return await asyncio.wrap_future(thread.submit(start))
        finally:
            cancelled.set()

    def _look(self) -> None:
        for change in self._opened.untold_changes() if self._opened else ():
            self.tell(change)

    def _work(self, job: Callable[[OpenProject], _Result], snapshot: Snapshot) -> _Result:
        on_disk = [self._on_disk.popleft() for _ in range(len(self._on_disk))]
        opened = self._opened
        if not opened or opened.snapshot.reloads != snapshot.reloads or self._has_lost_track:
            self._has_lost_track = False
            opened = self._opened = OpenProject(self._workspace.client, snapshot)
        else:
            opened.follow(snapshot, on_disk)
        return job(opened)
