"""The card inside a PNG or CHARX file, as a JSON document to edit.

The document leaves out the V1 copies, so that each field is edited once.
"""

from pathlib import Path

from promptsize.base.errors import PromptsizeError
from promptsize.base.text.source import Source
from promptsize.formats.sillytavern.stored import containers
from promptsize.formats.sillytavern.stored.v1_copies import v1_copies
from promptsize.syntax.json_nodes import dump_json, parse_json


class CardDocument:
    def __init__(self, path: Path, data: bytes) -> None:
        root = containers.extract(path, data)
        if not isinstance(root.value, dict):
            raise PromptsizeError(f"The JSON in {path.name} is not a card.")
        self.stored = root.source
        self._card = root.value
        self._copies = v1_copies(root)

    @property
    def text(self) -> str:
        shown = {key: value for key, value in self._card.items() if key not in self._copies}
        return dump_json(shown, indent=2) + "\n"

    def to_store(self, edited: Source) -> str:
        """Returns what `stored` becomes, with the copies back in step."""
        card = parse_json(edited).value
        fields = card["data"] if isinstance(card.get("data"), dict) else {}
        card = {key: fields[key] for key in self._copies if key in fields} | card
        if card == self._card:
            return self.stored.text
        in_order = {key: card[key] for key in (*self._card, *card) if key in card}
        return dump_json(in_order, separators=(",", ":"))
