"""Limits that several files share: what the files before this one have left of them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from promptsize.base.errors import Unreadable
from promptsize.base.files import folders_down_to
from promptsize.model.hosts.catalogue import CODEX_FILES, OPENCLAW_FILES
from promptsize.model.hosts.host_file import Share
from promptsize.model.hosts.limits import CODEX_CHAIN, OPENCLAW_FILE, OPENCLAW_TOTAL, utf16_size
from promptsize.model.hosts.recognition import as_hosts_spell
from promptsize.model.reading import Reading

_CODEX_SETTING = "project_doc_max_bytes"


def shares(reading: Reading) -> dict[str, Share | None]:
    return {CODEX_CHAIN.id: _codex(reading), OPENCLAW_TOTAL.id: _openclaw(reading)}


def codex_file(folder: Path, exists: Callable[[Path], bool]) -> Path | None:
    return next(filter(exists, (folder / name for name in CODEX_FILES)), None)


def _codex(reading: Reading) -> Share | None:
    name = as_hosts_spell(reading.path.name)
    if name not in CODEX_FILES:
        return None
    folders = folders_down_to(reading.path.parent, reading.root)
    *above, own = folders
    if name != CODEX_FILES[0] and reading.files.is_file(own / CODEX_FILES[0]):
        return None
    earlier = _texts(
        reading, filter(None, (codex_file(each, reading.files.is_file) for each in above))
    )
    most = _codex_limit(reading, folders)
    sizes = {path: len(text.encode()) for path, text in earlier.items()}
    if not most:
        return None
    # Listing the folder is slow, and matters only if this file may be cut.
    may_be_cut = sum(sizes.values()) + len(reading.data) > most
    below = reading.files.named(own, CODEX_FILES) if may_be_cut else []
    return Share(most, sizes, [name for name in below if "/" in name])


def _codex_limit(reading: Reading, folders: list[Path]) -> int:
    """Returns the byte limit. The nearest setting wins, and 0 stops Codex from loading any file."""
    paths = (folder / ".codex" / "config.toml" for folder in reversed(folders))
    for text in _texts(reading, paths).values():
        if _CODEX_SETTING in text:
            import tomllib

            with suppress(tomllib.TOMLDecodeError, RecursionError):
                most = tomllib.loads(text).get(_CODEX_SETTING)
                if type(most) is int and most >= 0:
                    return most
    return CODEX_CHAIN.most


def _openclaw(reading: Reading) -> Share | None:
    name = as_hosts_spell(reading.path.name)
    if "openclaw" not in reading.settings.hosts or name not in OPENCLAW_FILES:
        return None
    names = OPENCLAW_FILES[: OPENCLAW_FILES.index(name)]
    earlier = _texts(reading, map(reading.path.with_name, names))
    sizes = {path: min(utf16_size(text), OPENCLAW_FILE.most) for path, text in earlier.items()}
    return Share(OPENCLAW_TOTAL.most, sizes)


def _texts(reading: Reading, paths: Iterable[Path]) -> dict[Path, str]:
    """Reads the files, skipping blank ones as hosts do. An unreadable one has its own finding."""
    texts = {}
    for path in filter(reading.files.is_file, paths):
        with suppress(Unreadable):
            texts[path] = reading.read(path).text
    return {path: text for path, text in texts.items() if text.strip()}
