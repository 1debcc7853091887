"""The user's model: a command from the editor's own settings, or else the editor's."""

import asyncio
from concurrent.futures import wait
from threading import Event
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from promptsize.api import PromptsizeError
from promptsize.api.quick_fixes import POLL_SECONDS, Command, NoAnswer, Rewriter
from promptsize_server.server import Server

_ASK_MODEL = "promptsize/askModel"


def rewriter_of(server: Server) -> Rewriter:
    client = server.editor.client
    if client.rewriter:
        return Command(client.rewriter)
    if client.has_model:
        return _EditorsModel(server)
    raise PromptsizeError('There is no model. Give a command as the option "rewriter".')


class _EditorsModel:
    """It is called on the rewriter's threads, and only the loop may write to the editor."""

    def __init__(self, server: Server) -> None:
        self._protocol = server.protocol
        self._loop = asyncio.get_running_loop()

    def __call__(self, question: str, is_unwanted: Event) -> str:
        request = str(uuid4())
        answer = asyncio.run_coroutine_threadsafe(self._ask(question, request), self._loop)
        while not wait([answer], POLL_SECONDS).done:
            if is_unwanted.is_set():
                cancel = types.CANCEL_REQUEST, types.CancelParams(request)
                self._loop.call_soon_threadsafe(self._protocol.notify, *cancel)
                raise NoAnswer("The question was withdrawn.")
        return answer.result()

    async def _ask(self, question: str, request: str) -> str:
        try:
            answer = await self._protocol.send_request_async(
                _ASK_MODEL, {"question": question}, request
            )
        except JsonRpcException as error:
            raise NoAnswer(f"The model gave no answer: {error.message}") from None
        if not isinstance(answer, str):
            raise NoAnswer("The model's answer is no text.")
        return answer
