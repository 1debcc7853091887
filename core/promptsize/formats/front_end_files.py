"""A front end's data folder and its containers. Their family loads only when one is met."""

from pathlib import Path

from promptsize.base.dependencies import RecordingFiles
from promptsize.base.errors import Unreadable
from promptsize.base.files import Files
from promptsize.base.text.source import Source
from promptsize.formats.endings import PRIVATE_NAME


def data_folders(files: Files, start: Path) -> list[Path]:
    """Lists the folders of cards and lorebooks, if `start` is a front end's data folder or one."""
    from promptsize.formats.sillytavern import data_folder

    return data_folder.prompt_folders(files, start)


def is_private(files: Files, path: Path) -> bool:
    """Tells whether a file can hold a front end's keys or passwords, and so is never a prompt."""
    if not (PRIVATE_NAME.fullmatch(path.name) or files.is_link(path)):
        return False
    from promptsize.formats.sillytavern import data_folder

    return data_folder.is_private(files, path)


def require_not_private(files: Files, path: Path) -> None:
    if is_private(files, path):
        raise Unreadable("This is SillyTavern's own file of settings or keys, and no prompt.")


def refuse_keys(files: RecordingFiles, path: Path) -> None:
    """Keeps SillyTavern's file of API keys shut, whichever link or setting leads to it."""
    # That a file is no link needn't be recorded, since the read depends on that too.
    if PRIVATE_NAME.fullmatch(path.name) or files.base.is_link(path):
        from promptsize.formats.sillytavern.data_folder import holds_keys

        if holds_keys(files, path):
            raise Unreadable("This file holds SillyTavern's API keys, so it is never opened.")


def contained_source(path: Path, data: bytes) -> Source:
    """Returns the document inside a picture or an archive."""
    from promptsize.formats.sillytavern.stored.containers import extract

    return extract(path, data).source


def with_contained_text(data: bytes, text: str) -> bytes:
    """Returns a picture or an archive with another document inside."""
    from promptsize.formats.sillytavern.stored.containers import embed

    return embed(data, text)
