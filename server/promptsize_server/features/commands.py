"""What a user can ask for by name."""

from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from promptsize.api import PromptsizeError
from promptsize_server import uris
from promptsize_server.features.prose_view import ADD_TO_CARD, add_to_card
from promptsize_server.features.sync import reload
from promptsize_server.open_project import OpenProject
from promptsize_server.server import Server

TRIM_TO_FIT = "promptsize.server.trimToFit"
APPLY_FIX = "promptsize.server.applyFix"
SHORTEN = "promptsize.server.shorten"
_TREAT_AS_PROMPT = "promptsize.server.treatAsPrompt"
_CREATE_BUDGET_FILE = "promptsize.server.createBudgetFile"
COMMANDS = (TRIM_TO_FIT, APPLY_FIX, SHORTEN, ADD_TO_CARD, _TREAT_AS_PROMPT, _CREATE_BUDGET_FILE)


async def execute(server: Server, params: types.ExecuteCommandParams) -> object:
    from promptsize_server.features.fixing import apply_fix, trim_to_fit
    from promptsize_server.features.shortening import shorten

    if params.command not in COMMANDS:
        raise JsonRpcInvalidParams(f"There is no command {params.command}.")
    if params.command == SHORTEN:
        return await shorten(server, *_place(params.arguments), params.work_done_token)
    match params.arguments:
        case [str(uri), int(start), int(end), str(title)] if params.command == APPLY_FIX:
            await apply_fix(server, uri, start, end, title)
        case _ if params.command == APPLY_FIX:
            raise JsonRpcInvalidParams(f"{APPLY_FIX} takes the arguments of its code action.")
        case [str(uri), str(kind)] if params.command == ADD_TO_CARD:
            await add_to_card(server, uri, kind)
        case _ if params.command == ADD_TO_CARD:
            raise JsonRpcInvalidParams(f'{ADD_TO_CARD} takes a URI, and "greeting" or "lore".')
        case [str(uri)] if params.command == TRIM_TO_FIT:
            return await trim_to_fit(server, uri)
        case [str(uri)] if params.command == _CREATE_BUDGET_FILE:
            return await _create_budget_file(server, uri)
        case [str(uri)] if params.command == _TREAT_AS_PROMPT:
            server.editor.treat_as_prompt(uri)
            server.publisher.schedule()
        case _:
            raise JsonRpcInvalidParams(f"{params.command} takes one argument, a URI.")
    return None


def _place(arguments: object) -> tuple[str, types.Position | None]:
    match arguments:
        case [str(uri)]:
            return uri, None
        case [str(uri), {"line": int(line), "character": int(column)}] if min(line, column) >= 0:
            return uri, types.Position(line, column)
    raise JsonRpcInvalidParams(f"{SHORTEN} takes a URI, and for one section a position.")


async def _create_budget_file(server: Server, uri: str) -> dict[str, str]:
    from promptsize.api.starter import starter

    def create(opened: OpenProject) -> Path:
        folder = uris.file_path(uri)
        if not folder or not opened.project.files.is_folder(folder):
            raise PromptsizeError(f"{uri} is not a folder.")
        budget_file = starter(opened.project, folder)
        budget_file.write()
        return budget_file.path

    server.editor.reload()
    path = await server.slow_lane.run(create)
    reload(server)
    return {"uri": uris.file_uri(path)}
