"""The card inside a PNG or CHARX file, as a JSON document to edit.

The document leaves out the V1 copies, so that each field is edited once.
"""

from hashlib import sha256

from promptsize.base.errors import PromptsizeError
from promptsize.base.text.source import Source
from promptsize.formats.sillytavern.stored.v1_copies import v1_copies
from promptsize.syntax.json_nodes import Node, dump_json, parse_json


class CardDocument:
    def __init__(self, root: Node) -> None:
        if not isinstance(root.value, dict):
            raise PromptsizeError(f"The JSON in {root.source.path.name} is not a card.")
        self.stored = root.source
        self._card = root.value
        self._copies = v1_copies(root)

    @property
    def text(self) -> str:
        shown = {key: value for key, value in self._card.items() if key not in self._copies}
        return dump_json(shown, indent=2) + "\n"

    @property
    def token(self) -> str:
        """Tells this card from any other, however each is stored."""
        return sha256(self.text.encode(errors="backslashreplace")).hexdigest()

    def to_store(self, edited: Source) -> str:
        """Returns what `stored` becomes, with the copies back in step."""
        card = parse_json(edited).value
        fields = card["data"] if isinstance(card.get("data"), dict) else {}
        card = {key: fields[key] for key in self._copies if key in fields} | card
        if card == self._card:
            return self.stored.text
        in_order = {key: card[key] for key in (*self._card, *card) if key in card}
        return dump_json(in_order, separators=(",", ":"))
