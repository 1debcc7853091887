"""The connection to an editor, and the one place where exceptions become messages."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.exceptions import FeatureRequestError, JsonRpcException, PyglsError
from pygls.lsp.server import LanguageServer

from promptsize.api import VERSION, PromptsizeError
from promptsize_server.lane import Lane
from promptsize_server.lifecycle import StrictProtocol
from promptsize_server.publisher import Publisher
from promptsize_server.right_of_way import RightOfWay
from promptsize_server.workspace import Workspace

if TYPE_CHECKING:
    from promptsize.api.cards import CardDocument


class Server(LanguageServer):
    protocol: StrictProtocol
    editor: Workspace
    """Like the three below, it is there from `initialize` on."""
    quick_lane: Lane
    """The lane for what an editor shows as the user types."""
    slow_lane: Lane
    """The lane for fixes, which can take seconds."""
    publisher: Publisher

    def __init__(self) -> None:
        super().__init__("promptsize", VERSION, protocol_cls=StrictProtocol)
        self.cards: dict[str, CardDocument] = {}
        """The cards that were read or saved last, by their tokens."""
        self.right_of_way = RightOfWay()
        self._told: set[str] = set()

    def report_server_error(
        self, error: Exception, source: type[PyglsError | JsonRpcException]
    ) -> None:
        # A request's failure is in its response. pygls puts a class name in front of the others.
        if source is not FeatureRequestError:
            self.tell_once(sys.exception() or error)

    def tell_once(self, error: BaseException) -> str:
        """Returns the message, which is shown only once, since each keystroke may bring it back."""
        message = _refusal(error).message
        if message not in self._told:
            self._told.add(message)
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
        return message


@contextmanager
def explaining_failures() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise _refusal(error) from None


def _refusal(error: BaseException) -> JsonRpcException:
    if isinstance(error, JsonRpcException):
        return error
    if isinstance(error, PromptsizeError | OSError):
        return JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed)
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return JsonRpcException(f"promptsize failed with {error!r}. Its log has the details.")
