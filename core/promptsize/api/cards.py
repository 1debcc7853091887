"""A card or a lorebook as a document to edit."""

from promptsize.fixes.cards import open_card, save_card, stored_json
from promptsize.formats.sillytavern.document import CardDocument
from promptsize.formats.sillytavern.prose_view.additions import additions, removal_of
from promptsize.formats.sillytavern.prose_view.reading import Section
from promptsize.formats.sillytavern.prose_view.stored import StoredCard
from promptsize.formats.sillytavern.prose_view.view import ProseView

__all__ = [
    "CardDocument",
    "ProseView",
    "Section",
    "StoredCard",
    "additions",
    "open_card",
    "removal_of",
    "save_card",
    "stored_json",
]
