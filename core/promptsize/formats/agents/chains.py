"""Limits that several files share: what the files before this one have left of them."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from promptsize.base.errors import Unreadable
from promptsize.base.files import folders_down_to
from promptsize.model.hosts.catalogue import CODEX_FILES, OPENCLAW_FILES, file_name
from promptsize.model.hosts.limits import CODEX_CHAIN, OPENCLAW_FILE, OPENCLAW_TOTAL, utf16_size
from promptsize.model.reading import Reading

_CODEX_SETTING = "project_doc_max_bytes"


class Share(NamedTuple):
    most: int
    earlier: Mapping[Path, int] = {}
    """The files that load first, with what each takes."""

    @property
    def used(self) -> int:
        return sum(self.earlier.values())


def shares(reading: Reading) -> dict[str, Share | None]:
    """By the limit's id. None where the host doesn't load the file at all."""
    return {CODEX_CHAIN.id: _codex(reading), OPENCLAW_TOTAL.id: _openclaw(reading)}


def codex_file(folder: Path, exists: Callable[[Path], bool]) -> Path | None:
    return next(filter(exists, (folder / name for name in CODEX_FILES)), None)


def _codex(reading: Reading) -> Share | None:
    name = file_name(reading.path)
    if name not in CODEX_FILES:
        return None
    *above, own = folders = folders_down_to(reading.path.parent, reading.root)
    if name != CODEX_FILES[0] and reading.exists(own / CODEX_FILES[0]):
        return None
    earlier = _texts(reading, filter(None, (codex_file(each, reading.exists) for each in above)))
    most = _codex_limit(reading, folders)
    sizes = {path: len(text.encode()) for path, text in earlier.items()}
    return Share(most, sizes) if most else None


def _codex_limit(reading: Reading, folders: list[Path]) -> int:
    """The nearest setting wins, and 0 stops Codex from loading any."""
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
    name = file_name(reading.path)
    if "openclaw" not in reading.settings.hosts or name not in OPENCLAW_FILES:
        return None
    names = OPENCLAW_FILES[: OPENCLAW_FILES.index(name)]
    earlier = _texts(reading, map(reading.path.with_name, names))
    sizes = {path: min(utf16_size(text), OPENCLAW_FILE.most) for path, text in earlier.items()}
    return Share(OPENCLAW_TOTAL.most, sizes)


def _texts(reading: Reading, paths: Iterable[Path]) -> dict[Path, str]:
    """Hosts pass over a blank file. One that can't be read has its own finding."""
    texts = {}
    for path in filter(reading.exists, paths):
        with suppress(Unreadable):
            texts[path] = reading.read(path).text
    return {path: text for path, text in texts.items() if text.strip()}
