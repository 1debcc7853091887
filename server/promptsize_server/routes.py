"""Which function answers which message."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.capabilities import ServerCapabilitiesBuilder

from promptsize_server.client import Client
from promptsize_server.command_names import CommandName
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
from promptsize_server.lane import Lane
from promptsize_server.open_project import OpenProject
from promptsize_server.publisher import Publisher
from promptsize_server.server import Server, explaining_failures
from promptsize_server.view import View
from promptsize_server.workspace import Workspace

Answer = Callable[[View, Any], object]

_NOTICES: dict[str, Callable[[Server, Any], None]] = {
    types.INITIALIZED: sync.watch_files,
    types.SHUTDOWN: sync.shut_down,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: sync.reload,
    types.TEXT_DOCUMENT_DID_OPEN: sync.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: sync.did_change,
    types.TEXT_DOCUMENT_DID_SAVE: sync.did_save,
    types.TEXT_DOCUMENT_DID_CLOSE: sync.did_close,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: sync.did_change_watched_files,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: sync.did_change_folders,
}
_ABOUT_THE_WORKSPACE: dict[str, Callable[[Server, Any], Awaitable[object]]] = {
    types.WORKSPACE_EXECUTE_COMMAND: commands.execute,
    "promptsize/readCard": cards.read_card,
    "promptsize/writeCard": cards.write_card,
    "promptsize/describeCard": cards.describe_card,
}
_ABOUT_A_DOCUMENT: dict[str, Answer] = {
    types.TEXT_DOCUMENT_HOVER: hover.hover,
    types.TEXT_DOCUMENT_INLAY_HINT: inlay_hints.inlay_hints,
    types.TEXT_DOCUMENT_CODE_LENS: code_lens.code_lens,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: symbols.document_symbols,
    types.TEXT_DOCUMENT_COMPLETION: completion.completion,
    "promptsize/count": count.count,
    "promptsize/breakdown": breakdown.breakdown,
}
_SEMANTIC_TOKENS = (
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE,
)
_OPTIONS = {
    types.TEXT_DOCUMENT_COMPLETION: completion.OPTIONS,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: types.DocumentSymbolOptions(label="promptsize"),
    **dict.fromkeys(_SEMANTIC_TOKENS, semantic_tokens.LEGEND),
}
# With its own handlers, pygls would copy each document and couldn't cancel a command.
_NOT_LEFT_TO_PYGLS = (
    *(types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE),
    *(types.TEXT_DOCUMENT_DID_CLOSE, types.WORKSPACE_EXECUTE_COMMAND),
)


def create_server() -> Server:
    server = Server()
    for method in _NOT_LEFT_TO_PYGLS:
        del server.protocol.fm.builtin_features[method]
    server.protocol.fm.commands.update(dict.fromkeys(CommandName, commands.execute))
    for method, notice in {types.INITIALIZE: _initialize, **_NOTICES}.items():
        _route_on_loop(server, method, notice)
    for method, handler in _ABOUT_THE_WORKSPACE.items():
        _route(server, method, handler)
    for method, answer in _ABOUT_A_DOCUMENT.items():
        _route(server, method, partial(_quickly, answer), _OPTIONS.get(method))
    return server


def _initialize(server: Server, params: types.InitializeParams) -> None:
    client = Client(params, ServerCapabilitiesBuilder.choose_position_encoding(params.capabilities))
    server.editor = Workspace(client, sync.folders(server))
    server.quick_lane = Lane(server.editor, server.right_of_way, is_urgent=True)
    server.slow_lane = Lane(server.editor, server.right_of_way)
    server.publisher = Publisher(server)
    options = code_actions.OPTIONS if client.takes_code_actions else None
    _route(
        server,
        types.TEXT_DOCUMENT_CODE_ACTION,
        partial(_slowly, code_actions.code_actions),
        options,
    )
    if client.wants_semantic_tokens:
        for method in _SEMANTIC_TOKENS:
            _route(
                server, method, partial(_quickly, semantic_tokens.semantic_tokens), _OPTIONS[method]
            )


def _route_on_loop(server: Server, method: str, handler: Callable[[Server, Any], None]) -> None:
    @server.feature(method)
    def handle(params: Any) -> None:
        with explaining_failures():
            handler(server, params)


def _route(
    server: Server,
    method: str,
    handler: Callable[[Server, Any], Awaitable[object]],
    options: object = None,
) -> None:
    @server.feature(method, options)
    async def handle(params: Any) -> object:
        with explaining_failures():
            return await handler(server, params)


async def _quickly(answer: Answer, server: Server, params: Any) -> object:
    return await server.quick_lane.run(partial(_with_view, answer, params))


async def _slowly(answer: Answer, server: Server, params: Any) -> object:
    def job(opened: OpenProject) -> object:
        opened.catch_up(thoroughly=True)
        return _with_view(answer, params, opened)

    return await server.slow_lane.run(job)


def _with_view(answer: Answer, params: Any, opened: OpenProject) -> object:
    # pygls leaves the names in our own requests as they were sent.
    uri = (getattr(params, "text_document", None) or params.textDocument).uri
    return answer(opened.view(uri), params) if uri in opened.snapshot.documents else None
