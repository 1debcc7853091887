"""What a user can ask for by name."""

from lsprotocol import types

from promptsize.base.errors import PromptsizeError
from promptsize.fixes.quick_fixes import fit_fix
from promptsize.reports.starter import starter
from promptsize_server import uris
from promptsize_server.features.sync import reload
from promptsize_server.server import Server
from promptsize_server.workspace_edits import workspace_edit

_MOST_REASONS = 2


def trim_to_fit(server: Server, uri: str) -> None:
    view = server.files.view(uri)
    fix = fit_fix(view.project, view.report, view.path)
    edit = fix and workspace_edit(view, fix)
    if fix and edit:
        server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit, fix.title))
    elif errors := [each for each in view.report.findings if each.severity == "error"]:
        reasons = " ".join(each.message for each in errors[:_MOST_REASONS])
        raise PromptsizeError(f"No automatic trim makes this pass. {reasons}")
    else:
        raise PromptsizeError("Nothing here is over budget.")


def treat_as_prompt(server: Server, uri: str) -> None:
    server.files.treat_as_prompt(uri)
    server.publisher.schedule()


def create_budget_file(server: Server, uri: str) -> dict[str, str]:
    folder = uris.file_path(uri)
    if not folder or not folder.is_dir():
        raise PromptsizeError(f"{uri} is not a folder.")
    server.files.reload()
    first = starter(server.files.project, folder)
    first.write()
    reload(server)
    return {"uri": uris.file_uri(first.path)}
