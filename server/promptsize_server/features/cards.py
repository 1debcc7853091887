"""Reads and saves a card as a document to edit: its prose view, or the JSON in a PNG or CHARX."""

from typing import Any

from promptsize.api import PromptsizeError
from promptsize.api.editor import open_card, save_card
from promptsize_server import uris
from promptsize_server.features.breakdown import card_summary
from promptsize_server.features.sync import reload
from promptsize_server.open_project import OpenProject
from promptsize_server.server import Server


async def read_card(server: Server, params: Any) -> dict[str, str]:
    path = uris.card_path(params.uri)

    def read(_: OpenProject) -> dict[str, str]:
        card = open_card(path, as_prose=uris.is_prose_view(params.uri))
        return {"text": card.text, "token": card.token}

    return await server.quick_lane.run(read)


async def write_card(server: Server, params: Any) -> dict[str, str] | None:
    path, expected = uris.card_path(params.uri), getattr(params, "expected", None)
    as_prose = uris.is_prose_view(params.uri)
    token = await server.quick_lane.run(
        lambda opened: save_card(opened.project, path, params.text, expected, as_prose=as_prose)
    )
    reload(server)
    return None if expected is None else {"token": token}


async def describe_card(server: Server, params: Any) -> dict[str, Any]:
    if not uris.is_prose_view(params.uri):
        raise PromptsizeError(f"{params.uri} is not the address of a card's prose view.")
    return await server.quick_lane.run(
        lambda opened: card_summary(opened.unopened_view(params.uri))
    )
