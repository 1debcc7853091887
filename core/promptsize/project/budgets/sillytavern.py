"""SillyTavern's own files as layers: its settings, and the presets that the user names."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from promptsize import tokenizers
from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import absolute, is_inside, require_inside
from promptsize.base.memo import remembered
from promptsize.base.text.source import Source
from promptsize.formats.endings import DATA_FOLDERS
from promptsize.formats.sillytavern import data_folder
from promptsize.formats.sillytavern.stored.exports import read_export
from promptsize.formats.sillytavern.stored.setup import API_NAMES, Saved
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.formats.sillytavern.stored.user_settings import read_settings
from promptsize.project.budgets.layers import Configuration, Layer, combine
from promptsize.project.budgets.lookup import Budgets
from promptsize.syntax.json_nodes import Node, parse_json

_CLAUDE_VOCABULARY = "src/tokenizers/claude.json"
_OUT_OF_REACH = (
    "The settings.json beside this folder lies outside the project's root, so it is not read. "
    "Give it with --settings."
)


class _Found(NamedTuple):
    path: Path
    root: Path | None
    """The folder outside which nothing is read. None if the user named it, or has no project."""
    is_out_of_reach: bool = False
    """It lies beside the card's folder, but outside the root."""


def with_own_files(
    budgets: Budgets, layers: Sequence[Layer], base: Path | None, folder: Path
) -> Sequence[Layer]:
    """Puts SillyTavern's files among a budget file's layers, for a file in `folder`.

    A path in those layers starts from `base`. The settings go below them, as do a preset's API,
    window and model. The preset's texts go above.
    """
    flags = budgets.invocation.flags
    plain = combine([*layers, flags])
    found = _find_settings(budgets, plain, base, folder)
    setup: dict[str, Any] = {"mistakes": [], "unsimulated": {}}
    saved, presets = [], []
    if found and found.is_out_of_reach:
        setup["unsimulated"] = {"settings": _OUT_OF_REACH}
    elif found:
        try:
            if found.root:
                require_inside(budgets.memo.files, found.path, found.root)
            settings, mistakes = _load(budgets, found.path, read_settings)
            saved.append(settings)
            setup |= {**_places(budgets, found, folder), "mistakes": [*mistakes]}
        except Unreadable as error:
            setup["failure"] = _failure(found.path, error)
    for path in budgets.invocation.presets:
        preset, mistakes = load_preset(budgets, path)
        presets.append(preset)
        setup["mistakes"] += mistakes
    if not (found or presets):
        return layers

    saved += presets
    apis = [each.api for each in saved if each.api]
    is_chosen = any("api" in each.values.get("sillytavern", {}) for each in (*layers, flags))
    api = apis[-1] if apis and not is_chosen else plain.settings.sillytavern.api
    setup["unsimulated"] |= {
        str(each.path): f"{each.path.name} is left out, as it isn't for {API_NAMES[api]}."
        for each in presets
        if api not in each.by_api
    }
    below, doubt = [Layer({}, front_end=setup)], ""
    above: list[Layer] = []
    is_named = any(each.by_api[api].tokenizer for each in saved if api in each.by_api)
    for each in saved:
        if choices := each.by_api.get(api):
            shown: dict[str, Any] = {"sillytavern": {"api": api}, **choices.window}
            tokenizer = None
            if choice := choices.tokenizer if is_named else choices.guess:
                tokenizer, model, doubt = choice
                shown |= {"model": model} if model else {"tokenizer": tokenizer.name}
            below.append(Layer(shown, tokenizer=tokenizer, file=each.path))
            (above if each in presets else below).append(Layer({}, front_end=choices.values))
    if not plain.tokenizer:
        above.append(Layer({}, front_end={"unsimulated": {"tokenizer": doubt}}))
    return [*below, *layers, *above]


def with_claude_vocabulary(budgets: Budgets, configuration: Configuration) -> Configuration:
    """Counts Claude as SillyTavern does, where its installation holds the settings."""
    settings, tokenizer = configuration.settings, configuration.tokenizer
    vocabulary = settings.sillytavern.setup.get("claude_vocabulary")
    if not (vocabulary and tokenizer and tokenizer.name.startswith("claude")):
        return configuration
    is_named = "tokenizer" in configuration.origins and not configuration.origins["tokenizer"].file
    if not is_named:
        with suppress(PromptsizeError):
            data = budgets.memo.files.read(vocabulary)
            tokenizer = tokenizers.by_name(vocabulary.name, lambda _: data)
    return configuration._replace(tokenizer=tokenizer)


def load_preset(budgets: Budgets, path: Path) -> tuple[Saved, Sequence[str]]:
    """Raises `Unreadable`."""
    if data_folder.holds_settings(budgets.memo.files, path):
        raise Unreadable("This is SillyTavern's settings.json. Give it with --settings.")
    return _load(budgets, path, read_export)


@remembered
def _load(
    budgets: Budgets, path: Path, read: Callable[[Node, FieldReader], Saved]
) -> tuple[Saved, Sequence[str]]:
    reader = FieldReader()
    source = Source.decode(path, budgets.memo.files.read(path))
    saved = read(parse_json(source), reader)
    return saved, [f"{path.name}, line {p.location.line:,}: {p.message}" for p in reader.problems]


def _find_settings(
    budgets: Budgets, plain: Configuration, base: Path | None, folder: Path
) -> _Found | None:
    name, files = plain.settings.sillytavern.settings, budgets.memo.files
    if name and "settings" in budgets.flags.get("sillytavern", {}):
        return _Found(Path(name), None)
    if name and base:
        return _Found(absolute(base / name), budgets.root(base))
    path = folder.parent / data_folder.SETTINGS
    if folder.name not in DATA_FOLDERS or not files.is_file(path):
        return None
    root = budgets.root(folder) if budgets.is_in_project(folder) else None
    if is_inside(files, path, root or path.parent):
        return _Found(path, root) if data_folder.holds_settings(files, path) else None
    # It isn't opened, so only its neighbours can tell whose it is.
    is_theirs = all(files.is_folder(path.parent / name) for name in DATA_FOLDERS)
    return _Found(path, root or path.parent, is_out_of_reach=True) if is_theirs else None


def _places(budgets: Budgets, found: _Found, folder: Path) -> Mapping[str, Any]:
    files, home = budgets.memo.files, found.path.parent
    places: dict[str, Any] = {
        "file": found.path,
        "books_folder": home / data_folder.BOOKS,
        "bounds": found.root or home,
    }
    if folder == home / data_folder.CARDS:
        places |= {"is_installed": True, "import_embedded_lorebook": False}
    # An installation keeps each user's folder in data/.
    vocabulary = home.parent.parent / _CLAUDE_VOCABULARY
    if files.is_file(vocabulary) and is_inside(files, vocabulary, found.root or home.parent.parent):
        places["claude_vocabulary"] = vocabulary
    return places


def _failure(path: Path, error: Unreadable) -> str:
    line = f" at line {error.location.line:,}" if error.location else ""
    return f"SillyTavern's settings in {path.name} can't be read{line}. {error}"
