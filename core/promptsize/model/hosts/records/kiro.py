"""Kiro's editor."""

from promptsize.model.hosts.kinds import FileKind
from promptsize.model.hosts.record import SHARED_AGENTS_MD, Host, Listing, Place, skills_in

_STEERING = FileKind(
    "other",
    imports="kiro",
    loads_if=("inclusion", "|always"),
    listed=("name", "description"),
    listed_if=("inclusion", "auto"),
)

HOST = Host(
    "Kiro",
    "Copies of kiro.dev/docs/steering",
    "2027-01",
    "second-hand",
    [
        Place(".kiro/steering/*.md", _STEERING, Listing(only_if=(_STEERING.listed_if,))),
        SHARED_AGENTS_MD,
        *skills_in(".kiro/skills"),
    ],
    signs=(".kiro",),
    searches="workspace",
)
