"""A card inside a PNG or CHARX file, as a JSON document to edit.

Many cards repeat their fields at the top level for older front ends. The document leaves those
copies out, so that each field is edited once, and saving puts them back in step.
"""

from pathlib import Path
from typing import Any

from promptsize import formats
from promptsize.base.errors import PromptsizeError
from promptsize.base.files import Disk
from promptsize.base.text.source import Source
from promptsize.base.writing import write_atomically
from promptsize.formats.sillytavern.readers import card
from promptsize.formats.sillytavern.stored import containers
from promptsize.syntax.json_nodes import dump_json, parse_json
from promptsize_server import uris
from promptsize_server.features.sync import reload
from promptsize_server.server import Server


def read_card(_server: Server, params: Any) -> dict[str, str]:
    _, stored = _read(uris.card_path(params.uri))
    copies = _copied_keys(stored)
    shown = {key: value for key, value in stored.items() if key not in copies}
    return {"text": dump_json(shown, indent=2) + "\n"}


def write_card(server: Server, params: Any) -> None:
    path = uris.card_path(params.uri)
    data, stored = _read(path)
    text = params.text.encode(errors="backslashreplace")
    if failure := server.files.project.analyse_as_if(path, text).failure:
        raise PromptsizeError(f"Line {failure.location.line}: {failure.message}")
    edited = parse_json(Source.decode(path, text)).value
    fields = _fields(edited)
    edited = {key: fields[key] for key in _copied_keys(stored) if key in fields} | edited
    if edited != stored:
        in_order = {key: edited[key] for key in (*stored, *edited) if key in edited}
        write_atomically(path, card.embed(data, dump_json(in_order, separators=(",", ":"))))
        reload(server)


def _read(path: Path) -> tuple[bytes, dict[str, Any]]:
    data = Disk().read(path, formats.size_limit(path))
    stored = containers.extract(path, data).value
    if not isinstance(stored, dict):
        raise PromptsizeError(f"The JSON in {path.name} is not a card.")
    return data, stored


def _fields(whole: dict[str, Any]) -> dict[str, Any]:
    return whole["data"] if isinstance(whole.get("data"), dict) else {}


def _copied_keys(stored: dict[str, Any]) -> list[str]:
    return [key for key, value in _fields(stored).items() if key in stored and stored[key] == value]
