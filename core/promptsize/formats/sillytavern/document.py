"""A stored card as a document to edit, and the way back from the edited text."""

from hashlib import sha256

from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.lazy import cached_property
from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.source import Source
from promptsize.formats.sillytavern.prose_view.reading import Mistake
from promptsize.formats.sillytavern.prose_view.stored import StoredCard
from promptsize.formats.sillytavern.prose_view.view import ProseView
from promptsize.formats.sillytavern.stored.v1_copies import v1_copies
from promptsize.syntax.json_difference import edits_to
from promptsize.syntax.json_nodes import Node, dump_json, parse_json


class CardDocument:
    """The card as indented JSON. It leaves out the V1 copies, so that each field is edited once."""

    def __init__(self, root: Node) -> None:
        if not isinstance(root.value, dict):
            raise PromptsizeError(f"The JSON in {root.source.path.name} is not a card.")
        self.stored = root.source
        self._root = root
        self._copies = v1_copies(root)

    @cached_property
    def text(self) -> str:
        shown = {key: value for key, value in self._root.value.items() if key not in self._copies}
        return dump_json(shown, indent=2) + "\n"

    @property
    def token(self) -> str:
        """Tells this card from any that would be shown otherwise, however each is stored."""
        return sha256(self.text.encode(errors="backslashreplace")).hexdigest()

    def edits_for(self, edited: Source) -> list[Edit]:
        """Returns the edits to `stored`, with the copies back in step."""
        try:
            card = parse_json(edited).value
        except Unreadable as error:
            raise PromptsizeError(
                str(Mistake(error.location or edited.whole, str(error)))
            ) from None
        if not isinstance(card, dict):
            raise PromptsizeError("This JSON is not a card.")
        fields = card["data"] if isinstance(card.get("data"), dict) else {}
        card = {key: fields[key] for key in self._copies if key in fields} | card
        in_order = {key: card[key] for key in (*self._root.value, *card) if key in card}
        return list(edits_to(self._root, in_order))

    def edits_over(self, other: "CardDocument", edited: Source) -> list[Edit]:
        """Returns the edits that put this card, as edited, in the place of another."""
        text = apply_edits(self.stored.text, self.edits_for(edited))
        return list(edits_to(other._root, parse_json(Source(edited.path, text)).value))


class CardAsProse(CardDocument):
    """The card or lorebook as plain text under headings."""

    def __init__(self, root: Node) -> None:
        super().__init__(root)
        self._card = StoredCard(root)

    @cached_property
    def text(self) -> str:
        return self._card.text

    def edits_for(self, edited: Source) -> list[Edit]:
        view = ProseView(self._card, edited)
        if mistake := view.first_mistake():
            raise PromptsizeError(str(mistake))
        return view.edits
