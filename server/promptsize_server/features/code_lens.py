"""A line of figures above each prompt."""

from lsprotocol import types

from promptsize_server.features import card_additions
from promptsize_server.summary import headline, share_headline
from promptsize_server.view import View


def code_lens(view: View, _params: object) -> list[types.CodeLens] | None:
    client, prose = view.client, view.document.prose
    titled = [(prompt.body.location, headline(prompt)) for prompt in view.prompts]
    titled += ((share.location, share_headline(share)) for share in view.shares[:1])
    lenses = [
        types.CodeLens(
            view.document.positions.range(0, 0) if prose else view.range(location.first_line()),
            types.Command(title, client.lens_command, arguments=[view.document.uri]),
        )
        for location, title in titled
    ]
    if client.prose_command and (uri := view.prose_uri):
        command = types.Command("Edit as prose", client.prose_command, arguments=[uri])
        lenses.insert(0, types.CodeLens(lenses[0].range, command))
    return [*lenses, *(card_additions.lenses(view, prose) if prose else ())] or None
