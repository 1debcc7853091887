"""Precedence: how tables of settings combine into one prompt's."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from promptsize import tokenizers
from promptsize.base.patterns import Patterns
from promptsize.model.settings.prompt import Settings
from promptsize.model.settings.sillytavern import SillyTavernSettings
from promptsize.syntax.key_path import KeyPath
from promptsize.tokenizers import Tokenizer

TOKENIZER_KEYS = ("model", "tokenizer")
WINDOW_KEYS = ("max_response_tokens", "max_context")


class Layer(NamedTuple):
    """One table of a budget file or, with no path, the flags or a front end's file."""

    values: Mapping[str, Any]
    path: KeyPath = ()
    tokenizer: Tokenizer | None = None
    files: Patterns = Patterns(())
    file: Path | None = None
    """The front end's own file that it comes from."""
    front_end: Mapping[str, Any] = {}
    """More for the `sillytavern` table and its `setup`, which is never shown."""

    def without(self, *keys: str) -> "Layer":
        return self._replace(values={k: v for k, v in self.values.items() if k not in keys})


class Configuration(NamedTuple):
    settings: Settings
    tokenizer: Tokenizer | None
    """None leaves the choice to the file."""
    origins: Mapping[str, Layer]
    """The layer that each setting came from."""
    conflict: str | None
    """Why the settings can't all hold."""

    def overridden(self, tokenizer: Tokenizer | None, select: Sequence[str]) -> "Configuration":
        """Returns it with what a bundle gives its members in place of their own."""
        settings = self.settings._replace(select=select) if select else self.settings
        return self._replace(settings=settings, tokenizer=tokenizer or self.tokenizer)


def combine(layers: Sequence[Layer]) -> Configuration:
    values: dict[str, Any] = {}
    origins: dict[str, Layer] = {}
    table: dict[str, Any] = {}
    tokenizer = None
    for layer in layers:
        if layer.tokenizer:
            tokenizer = layer.tokenizer
            values = {key: value for key, value in values.items() if key not in TOKENIZER_KEYS}
        if "max_input_tokens" in layer.values:
            values.pop("by_name", None)
        _merge(values, layer.values)
        _merge(table, {**layer.front_end, **layer.values.get("sillytavern", {})})
        origins |= dict.fromkeys(layer.values, layer)
    origins = {key: origins[key] for key in values}
    if conflict := window_conflict(values):
        del values["max_response_tokens"]
    keys = {key: table.pop(key) for key in table.keys() & SillyTavernSettings._fields}
    values["sillytavern"] = SillyTavernSettings(**keys, setup=table)
    return Configuration(Settings(**values), tokenizer, origins, conflict)


def _merge(values: dict[str, Any], more: Mapping[str, Any]) -> None:
    for key, value in more.items():
        values[key] = values.get(key, {}) | value if isinstance(value, dict) else value


def window_conflict(values: Mapping[str, Any]) -> str | None:
    context, response = values.get("max_context", 0), values.get("max_response_tokens", 0)
    if not 0 < context <= response:
        return None
    return (
        f"max_response_tokens ({response:,}) leaves no room for a prompt "
        f"in max_context ({context:,})."
    )


def choose_tokenizer(
    values: Mapping[str, Any], read: Callable[[str], bytes] | None = None
) -> Tokenizer | None:
    if "model" in values:
        return tokenizers.for_model(values["model"])
    return tokenizers.by_name(values["tokenizer"], read) if "tokenizer" in values else None
