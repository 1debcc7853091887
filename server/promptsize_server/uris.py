"""Which file a URI stands for."""

from pathlib import Path

from pygls.uris import from_fs_path, to_fs_path

from promptsize.api import PromptsizeError, anchored

_CARD_SCHEME = "promptsize-card:"
_CONTAINERS = (".png", ".charx")
_PROSE = ".prose"


def file_path(uri: str) -> Path | None:
    path = to_fs_path(uri.replace("file://localhost/", "file:///", 1))
    return anchored(path) if path else None


def file_uri(path: Path) -> str:
    return from_fs_path(str(path)) or path.as_uri()


def is_card(uri: str) -> bool:
    return uri.startswith(_CARD_SCHEME)


def is_prose_view(uri: str) -> bool:
    return is_card(uri) and uri.endswith(_PROSE)


def prose_uri(path: Path) -> str:
    return f"{_CARD_SCHEME}{file_uri(path).removeprefix('file:')}{_PROSE}"


def card_path(uri: str) -> Path:
    path = is_card(uri) and file_path(f"file:{uri.removeprefix(_CARD_SCHEME)}")
    if not path or path.suffix not in (".json", _PROSE):
        raise PromptsizeError(f"{uri} is not the address of a card.")
    return path.with_suffix("")


def edited_path(uri: str) -> Path | None:
    """Returns the file that a document is the unsaved content of.

    An image opened as text is not that image's content.
    """
    if is_card(uri):
        return card_path(uri)
    path = file_path(uri)
    return path if path and path.suffix.lower() not in _CONTAINERS else None
