"""A card inside a PNG or CHARX file, as a JSON document to edit."""

from typing import Any

from promptsize.api.editor import open_card, save_card
from promptsize_server import uris
from promptsize_server.features.sync import reload
from promptsize_server.open_project import OpenProject
from promptsize_server.server import Server


async def read_card(server: Server, params: Any) -> dict[str, str]:
    path = uris.card_path(params.uri)

    def read(_: OpenProject) -> dict[str, str]:
        card = open_card(path)
        return {"text": card.text, "token": card.token}

    return await server.quick_lane.run(read)


async def write_card(server: Server, params: Any) -> dict[str, str] | None:
    path, expected = uris.card_path(params.uri), getattr(params, "expected", None)
    token = await server.quick_lane.run(
        lambda opened: save_card(opened.project, path, params.text, expected)
    )
    reload(server)
    return None if expected is None else {"token": token}
