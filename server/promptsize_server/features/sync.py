"""Follows the editor's documents, folders and files on disk."""

from pathlib import Path

from lsprotocol import types

from promptsize_server import uris
from promptsize_server.server import Server


def did_open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    server.files.open(params.text_document)
    server.publisher.start_over(params.text_document.uri)


def did_change(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    server.files.change(params)
    server.publisher.schedule()


def did_close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.files.close(params.text_document.uri)
    server.publisher.schedule()


def reload(server: Server, _params: object = None) -> None:
    server.files.reload()
    server.publisher.schedule()


def shut_down(server: Server, _params: object) -> None:
    server.was_shut_down = True


def folders(server: Server) -> list[Path]:
    named = list(server.workspace.folders) or filter(None, [server.workspace.root_uri])
    return list(filter(None, map(uris.file_path, named)))


def did_change_folders(server: Server, _params: object) -> None:
    server.files.folders = folders(server)
    reload(server)


def watch_files(server: Server, _params: object) -> None:
    if server.files.client.watches:
        # Any file can be a prompt, an import or a bundle's member.
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        watching = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watching]))


def did_change_watched_files(server: Server, params: types.DidChangeWatchedFilesParams) -> None:
    for change in params.changes:
        path = uris.file_path(change.uri)
        if path is None or ".git" in path.parent.parts:
            continue
        if change.type != types.FileChangeType.Changed or path.name == ".gitignore":
            reload(server)
            return
        server.files.forget(path)
        server.publisher.schedule()
