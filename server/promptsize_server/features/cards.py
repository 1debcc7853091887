"""Reads and saves a card as a document to edit: its prose view, or the JSON in a PNG or CHARX."""

from typing import TYPE_CHECKING, Any

from promptsize.api import PromptsizeError
from promptsize_server import uris
from promptsize_server.features.breakdown import card_summary
from promptsize_server.features.sync import note_save
from promptsize_server.open_project import OpenProject
from promptsize_server.server import Server

if TYPE_CHECKING:
    from promptsize.api.cards import CardDocument

_MOST_REMEMBERED = 32


async def read_card(server: Server, params: Any) -> dict[str, str]:
    card = await server.quick_lane.run(lambda _: _open(params.uri))
    return {"text": card.text, "token": _remember(server, card)}


async def write_card(server: Server, params: Any) -> dict[str, str] | None:
    from promptsize.api.cards import save_card

    expected, began_as = getattr(params, "expected", None), getattr(params, "beganAs", None)

    def write(opened: OpenProject) -> "CardDocument":
        card = _open(params.uri)
        name = card.stored.path.name
        if expected not in (None, card.token):
            raise PromptsizeError(f"The card in {name} has changed since it was read.")
        # JSON says all there is to a card, but prose leaves the rest to the card that it began as.
        if began_as in (None, card.token) or not uris.is_prose_view(params.uri):
            return save_card(opened.project, card, params.text)
        if not (original := server.cards.get(began_as)):
            raise PromptsizeError(
                f"This text is of a card that {name} no longer holds, so its other settings are "
                "unknown. Save the text under another name, and open the card again."
            )
        return save_card(opened.project, card, params.text, original)

    token = _remember(server, await server.quick_lane.run(write))
    note_save(server, uris.card_path(params.uri))
    return None if expected is None else {"token": token}


async def describe_card(server: Server, params: Any) -> dict[str, Any]:
    if not uris.is_prose_view(params.uri):
        raise PromptsizeError(f"{params.uri} is not the address of a card's prose view.")
    return await server.quick_lane.run(
        lambda opened: card_summary(opened.unopened_view(params.uri))
    )


def _open(uri: str) -> "CardDocument":
    from promptsize.api.cards import open_card

    return open_card(uris.card_path(uri), as_prose=uris.is_prose_view(uri))


def _remember(server: Server, card: "CardDocument") -> str:
    token, cards = card.token, server.cards
    cards.pop(token, None)
    cards[token] = card
    if len(cards) > _MOST_REMEMBERED:
        del cards[next(iter(cards))]
    return token
