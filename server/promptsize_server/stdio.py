"""Serves over standard input and output.

pygls's own way passes between threads three times for each message, which is a third of a hover.
"""

import asyncio
import os
import sys
from contextlib import suppress
from threading import Event, Thread

from pygls.io_ import StdoutWriter, run_async

from promptsize_server.server import Server

_BLOCK_BYTES = 1 << 16


class _Input(asyncio.StreamReader):
    async def readline(self) -> bytes:
        # A request must take its snapshot of the documents before the next message changes them.
        await asyncio.sleep(0)
        return await super().readline()


def serve(server: Server) -> None:
    """Returns when the editor says exit, or has gone."""
    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    with suppress(BrokenPipeError, asyncio.IncompleteReadError, KeyboardInterrupt, SystemExit):
        asyncio.run(_listen(server))


async def _listen(server: Server) -> None:
    messages = _Input(limit=sys.maxsize)
    loop = asyncio.get_running_loop()
    Thread(target=_feed, args=(server, messages, loop), daemon=True).start()
    await run_async(Event(), messages, server.protocol, error_handler=server.report_server_error)


def _feed(server: Server, messages: _Input, loop: asyncio.AbstractEventLoop) -> None:
    """Passes standard input to the loop from a thread, as asyncio can't wait for it on Windows."""
    # The loop may have closed.
    with suppress(RuntimeError):
        try:
            while block := os.read(sys.stdin.fileno(), _BLOCK_BYTES):
                server.right_of_way.note_message()
                loop.call_soon_threadsafe(messages.feed_data, block)
        finally:
            loop.call_soon_threadsafe(messages.feed_eof)
