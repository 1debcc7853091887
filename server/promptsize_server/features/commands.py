"""What a user can ask for by name."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from promptsize.api import PromptsizeError
from promptsize.api.starter import starter
from promptsize_server import uris
from promptsize_server.features.sync import reload
from promptsize_server.open_project import OpenProject
from promptsize_server.server import Server
from promptsize_server.workspace_edits import workspace_edit

TRIM_TO_FIT = "promptsize.server.trimToFit"
_MOST_REASONS = 2


async def execute(server: Server, params: types.ExecuteCommandParams) -> object:
    if params.command not in COMMANDS:
        raise JsonRpcInvalidParams(f"There is no command {params.command}.")
    match params.arguments:
        case [str(uri)]:
            return await COMMANDS[params.command](server, uri)
    raise JsonRpcInvalidParams(f"{params.command} takes one argument, a URI.")


async def _trim_to_fit(server: Server, uri: str) -> None:
    if not server.editor.client.applies_edits:
        raise PromptsizeError("This editor takes no edits from a command. Use the quick fix.")
    server.workspace_apply_edit(await server.slow_lane.run(lambda opened: _fitting(opened, uri)))


def _fitting(opened: OpenProject, uri: str) -> types.ApplyWorkspaceEditParams:
    opened.catch_up(thoroughly=True)
    view = opened.view(uri)
    trims = view.fixes.trims()
    fix = trims.to_fit() if trims else None
    if fix and (edit := workspace_edit(view, fix)):
        return types.ApplyWorkspaceEditParams(edit, fix.title)
    if errors := [each for each in view.report.findings if each.severity == "error"]:
        reasons = " ".join(each.message for each in errors[:_MOST_REASONS])
        raise PromptsizeError(f"No automatic trim makes this pass. {reasons}")
    raise PromptsizeError("Nothing here is over budget.")


async def _treat_as_prompt(server: Server, uri: str) -> None:
    server.editor.treat_as_prompt(uri)
    server.publisher.schedule()


async def _create_budget_file(server: Server, uri: str) -> dict[str, str]:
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


COMMANDS: dict[str, Callable[[Server, str], Awaitable[object]]] = {
    TRIM_TO_FIT: _trim_to_fit,
    "promptsize.server.treatAsPrompt": _treat_as_prompt,
    "promptsize.server.createBudgetFile": _create_budget_file,
}
