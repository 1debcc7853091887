"""What a user can ask for by name."""

from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from promptsize.api import PromptsizeError
from promptsize_server import uris
from promptsize_server.command_names import CommandName
from promptsize_server.features.card_additions import add_to_card
from promptsize_server.features.sync import reload
from promptsize_server.open_project import OpenProject
from promptsize_server.server import Server

_ARGUMENTS: dict[str, str] = dict.fromkeys(CommandName, "one argument, a URI") | {
    CommandName.APPLY_FIX: "the arguments of its code action",
    CommandName.SHORTEN: "a URI, and for one section a position",
    CommandName.ADD_TO_CARD: 'a URI, and "greeting" or "lore"',
}


async def execute(server: Server, params: types.ExecuteCommandParams) -> object:
    from promptsize_server.features.fixing import apply_fix, trim_to_fit
    from promptsize_server.features.shortening import shorten

    match params.command, params.arguments:
        case CommandName.TRIM_TO_FIT, [str(uri)]:
            return await trim_to_fit(server, uri)
        case CommandName.APPLY_FIX, [str(uri), int(start), int(end), str(title)]:
            await apply_fix(server, uri, start, end, title)
        case CommandName.SHORTEN, [str(uri)]:
            return await shorten(server, uri, None, params.work_done_token)
        case CommandName.SHORTEN, [str(uri), {"line": int(line), "character": int(column)}] if (
            min(line, column) >= 0
        ):
            return await shorten(server, uri, types.Position(line, column), params.work_done_token)
        case CommandName.ADD_TO_CARD, [str(uri), str(kind)]:
            await add_to_card(server, uri, kind)
        case CommandName.TREAT_AS_PROMPT, [str(uri)]:
            server.editor.treat_as_prompt(uri)
            server.publisher.schedule()
        case CommandName.CREATE_BUDGET_FILE, [str(uri)]:
            return await _create_budget_file(server, uri)
        case name, _ if name in _ARGUMENTS:
            raise JsonRpcInvalidParams(f"{name} takes {_ARGUMENTS[name]}.")
        case name, _:
            raise JsonRpcInvalidParams(f"There is no command {name}.")
    return None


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
