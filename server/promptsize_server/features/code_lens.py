"""A line of figures above each prompt."""

from lsprotocol import types

from promptsize_server.summary import headline
from promptsize_server.view import View


def code_lens(view: View, _params: object) -> list[types.CodeLens] | None:
    lenses = [
        types.CodeLens(
            view.range(prompt.body.location.first_line()),
            types.Command(
                headline(prompt), view.client.lens_command, arguments=[view.document.uri]
            ),
        )
        for prompt in view.prompts
    ]
    return lenses or None
