"""A card inside a PNG or CHARX file, as a JSON document to edit."""

from typing import Any

from promptsize.api.editor import open_card, save_card
from promptsize_server import uris
from promptsize_server.features.sync import reload
from promptsize_server.server import Server


async def read_card(server: Server, params: Any) -> dict[str, str]:
    path = uris.card_path(params.uri)
    return {"text": await server.quick_lane.run(lambda _: open_card(path).text)}


async def write_card(server: Server, params: Any) -> None:
    path = uris.card_path(params.uri)
    await server.quick_lane.run(lambda opened: save_card(opened.project, path, params.text))
    reload(server)
