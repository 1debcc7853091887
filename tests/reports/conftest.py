import pytest
import tomlkit

from tests.formats.sillytavern.samples import book, v2
from tests.reports.scenes import saved_chat


@pytest.fixture
def play(workspace):
    """Simulates Ann's card with no main prompt. Other keywords go in the `sillytavern` table."""

    def play(card=None, chat=("Hi",), lore=(), preset=None, window=(1000, 0), flags=(), **table):
        budget = dict(zip(("max_context", "max_response_tokens"), window, strict=True))
        metadata = table.pop("metadata", {})
        files = {
            "chat": chat and saved_chat(chat, metadata),
            "lorebook": lore and book(*lore),
            "preset": preset,
            "settings": table.pop("user", None),
            "group": table.pop("group", None),
        }
        files = {name: content for name, content in files.items() if content}
        toml = tomlkit.dumps({"budget": budget | {"sillytavern": {"main_prompt": ""} | table}})
        workspace.write({"card.json": v2(**card or {}), "promptsize.toml": toml, **files})
        given = [word for name in files for word in (f"--{name}", name)]
        return workspace.json("simulate", "card.json", *given, *flags)

    return play
