"""The `sillytavern` table. Defaults are those of a fresh install."""

from typing import Annotated, NamedTuple

from promptsize.config.shapes import TEXT


class SillyTavernSettings(NamedTuple):
    user_name: Annotated[str, TEXT, "The persona's name, which {{user}} stands for."] = "User"
