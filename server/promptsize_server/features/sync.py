"""Follows the editor's documents, folders and files on disk."""

from pathlib import Path

from lsprotocol import types

from promptsize.api.editor import FileChange
from promptsize_server import uris
from promptsize_server.server import Server


def did_open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    server.editor.open(params.text_document)
    server.publisher.start_over(params.text_document.uri)


def did_change(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    server.editor.change(params)
    server.publisher.schedule()


def did_save(server: Server, params: types.DidSaveTextDocumentParams) -> None:
    note_save(server, uris.edited_path(params.text_document.uri))


def note_save(server: Server, path: Path | None) -> None:
    server.editor.note_save()
    if path:
        _tell_lanes(server, FileChange(path, "content"))
    server.publisher.schedule()


def did_close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.editor.close(params.text_document.uri)
    server.publisher.schedule()


def reload(server: Server, _params: object = None) -> None:
    server.editor.reload()
    server.publisher.schedule()


def shut_down(server: Server, _params: object) -> None:
    server.publisher.stop()


def folders(server: Server) -> list[Path]:
    named = list(server.workspace.folders) or filter(None, [server.workspace.root_uri])
    return list(filter(None, map(uris.file_path, named)))


def did_change_folders(server: Server, _params: object) -> None:
    server.editor.reload(folders(server))
    server.publisher.schedule()


def watch_files(server: Server, _params: object) -> None:
    if server.editor.client.watches:
        # Any file can be a prompt, an import or a bundle's member.
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        watching = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watching]))


def did_change_watched_files(server: Server, params: types.DidChangeWatchedFilesParams) -> None:
    for change in params.changes:
        path = uris.file_path(change.uri)
        if path is None or ".git" in path.parent.parts:
            continue
        if change.type == types.FileChangeType.Changed:
            _tell_lanes(server, FileChange(path, "content"))
        else:
            # A repository that comes or goes changes the root of all that is in its folder.
            _tell_lanes(server, FileChange(path.parent if path.name == ".git" else path, "tree"))
        server.publisher.schedule_next()


def _tell_lanes(server: Server, change: FileChange) -> None:
    for lane in (server.quick_lane, server.slow_lane):
        lane.tell(change)
