"""Keeps to the protocol's rules for refusing a request: too early, too late or malformed."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol


class StrictProtocol(LanguageServerProtocol):
    was_initialized = False
    was_shut_down = False

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            # pygls would leave the editor waiting for an answer.
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        if refusal := self._refusal(method):
            # A notification is dropped, since it can't be answered.
            if hasattr(message, "id"):
                self._send_response(message.id, error=refusal)
            return
        self.was_initialized |= method == types.INITIALIZE
        self.was_shut_down |= method == types.SHUTDOWN
        super().handle_message(message)

    def _refusal(self, method: str | None) -> types.ResponseError | None:
        codes = types.ErrorCodes
        if method in (None, types.EXIT):
            return None
        if self.was_shut_down:
            return types.ResponseError(codes.InvalidRequest, "The server has been shut down.")
        if self.was_initialized and method == types.INITIALIZE:
            return types.ResponseError(codes.InvalidRequest, "The server is initialized already.")
        if not self.was_initialized and method != types.INITIALIZE:
            return types.ResponseError(codes.ServerNotInitialized, "Send initialize first.")
        return None
