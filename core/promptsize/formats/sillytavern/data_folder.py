"""SillyTavern's data folder: where its files lie, and which of them are private."""

import re
from contextlib import suppress
from pathlib import Path

from promptsize.base.errors import Unreadable
from promptsize.base.files import Files
from promptsize.formats.endings import DATA_FOLDERS, PRIVATE_NAME

SETTINGS = "settings.json"
CARDS, BOOKS = DATA_FOLDERS
GROUPS, GROUP_CHATS = "groups", "group chats"
_SINGLE_USER = "default-user"
_SETTINGS_KEY = re.compile(rb'"(?:main_api|power_user|oai_settings|world_info_settings)"\s*:')


def holds_settings(files: Files, path: Path) -> bool:
    """Tells whether a file is SillyTavern's settings, even if they are corrupt."""
    with suppress(Unreadable):
        if files.is_file(path) and not holds_keys(files, path):
            return bool(_SETTINGS_KEY.search(files.read(path).replace(b"\0", b"")))
    return False


def holds_keys(files: Files, path: Path) -> bool:
    """Tells whether a path is, or leads to, SillyTavern's file of API keys. It isn't opened."""
    real = files.resolve(path)
    if _kind(real.name) != "secrets":
        return False
    folder = real.parent.parent if real.parent.name == "backups" else real.parent
    return files.is_folder(folder / CARDS) or (
        folder.name != BOOKS and files.is_file(folder / SETTINGS)
    )


def is_private(files: Files, path: Path) -> bool:
    """Tells whether a file can hold SillyTavern's keys or passwords, and so is never a prompt."""
    names = path.name, files.resolve(path).name
    if "settings" in map(_kind, names) and holds_settings(files, path):
        return True
    return holds_keys(files, path)


def prompt_folders(files: Files, start: Path) -> list[Path]:
    """Finds the folders of cards and lorebooks from one of them, their parent, or `data/`."""
    if start.name in DATA_FOLDERS:
        return [start] if holds_settings(files, start.parent / SETTINGS) else []
    for home in (start, start / _SINGLE_USER):
        folders = [home / name for name in DATA_FOLDERS if files.is_folder(home / name)]
        if folders and holds_settings(files, home / SETTINGS):
            return folders
    return []


def _kind(name: str) -> str:
    match = PRIVATE_NAME.fullmatch(name)
    return match[1].lower() if match else ""
