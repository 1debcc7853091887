"""Which function answers which message."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.capabilities import ServerCapabilitiesBuilder

from promptsize_server.client import Client
from promptsize_server.features import (
    breakdown,
    cards,
    code_actions,
    code_lens,
    commands,
    completion,
    count,
    hover,
    inlay_hints,
    semantic_tokens,
    symbols,
    sync,
)
from promptsize_server.publisher import Publisher
from promptsize_server.server import Server, explaining_failures
from promptsize_server.view import View
from promptsize_server.workspace import Workspace

_ABOUT_THE_WORKSPACE: dict[str, Callable[[Server, Any], object]] = {
    types.INITIALIZED: sync.watch_files,
    types.SHUTDOWN: sync.shut_down,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: sync.reload,
    types.TEXT_DOCUMENT_DID_OPEN: sync.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: sync.did_change,
    types.TEXT_DOCUMENT_DID_SAVE: sync.reload,
    types.TEXT_DOCUMENT_DID_CLOSE: sync.did_close,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: sync.did_change_watched_files,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: sync.did_change_folders,
    "promptsize/readCard": cards.read_card,
    "promptsize/writeCard": cards.write_card,
}
_ABOUT_A_DOCUMENT: dict[str, Callable[[View, Any], object]] = {
    types.TEXT_DOCUMENT_HOVER: hover.hover,
    types.TEXT_DOCUMENT_INLAY_HINT: inlay_hints.inlay_hints,
    types.TEXT_DOCUMENT_CODE_LENS: code_lens.code_lens,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: symbols.document_symbols,
    types.TEXT_DOCUMENT_COMPLETION: completion.completion,
    types.TEXT_DOCUMENT_CODE_ACTION: code_actions.code_actions,
    "promptsize/count": count.count,
    "promptsize/breakdown": breakdown.breakdown,
}
_SEMANTIC_TOKENS = (
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE,
)
_OPTIONS = {
    types.TEXT_DOCUMENT_COMPLETION: completion.OPTIONS,
    types.TEXT_DOCUMENT_CODE_ACTION: code_actions.OPTIONS,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: types.DocumentSymbolOptions(label="promptsize"),
    **dict.fromkeys(_SEMANTIC_TOKENS, semantic_tokens.LEGEND),
}
_COMMANDS: dict[str, Callable[[Server, str], object]] = {
    "promptsize.server.trimToFit": commands.trim_to_fit,
    "promptsize.server.treatAsPrompt": commands.treat_as_prompt,
    "promptsize.server.createBudgetFile": commands.create_budget_file,
}


def create_server() -> Server:
    server = Server()
    # Without these handlers of its own, pygls keeps no copy of the documents.
    for event in ("Open", "Change", "Close"):
        del server.protocol.fm.builtin_features[f"textDocument/did{event}"]
    _route(server, types.INITIALIZE, _initialize)
    for method, handler in _ABOUT_THE_WORKSPACE.items():
        _route(server, method, handler)
    for method, answer in _ABOUT_A_DOCUMENT.items():
        _route(server, method, partial(_with_view, answer))
    for name, command in _COMMANDS.items():
        _route_command(server, name, command)
    return server


def _initialize(server: Server, params: types.InitializeParams) -> None:
    client = Client(params, ServerCapabilitiesBuilder.choose_position_encoding(params.capabilities))
    server.files = Workspace(client, sync.folders(server))
    server.publisher = Publisher(server)
    if client.wants_semantic_tokens:
        for method in _SEMANTIC_TOKENS:
            _route(server, method, partial(_with_view, semantic_tokens.semantic_tokens))


def _route(server: Server, method: str, handler: Callable[[Server, Any], object]) -> None:
    register = server.feature(method, _OPTIONS.get(method))
    register(explaining_failures(lambda params: handler(server, params)))


def _route_command(server: Server, name: str, command: Callable[[Server, str], object]) -> None:
    @server.command(name)
    @explaining_failures
    def run(uri: str) -> object:
        return command(server, uri)


def _with_view(answer: Callable[[View, Any], object], server: Server, params: Any) -> object:
    # pygls leaves the names in our own requests as they were sent.
    uri = (getattr(params, "text_document", None) or params.textDocument).uri
    return answer(server.files.view(uri), params) if uri in server.files.documents else None
