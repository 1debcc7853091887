"""Cursor."""

from promptsize.model.hosts.kinds import ARGUMENTS, NOTHING, WHOLE, FileKind
from promptsize.model.hosts.record import SHARED_AGENTS_MD, Host, Listing, Place, skills_in

_RULE = FileKind(
    "cursor-rule",
    loads_if=("alwaysApply", "true"),
    listed=("description",),
    listed_if=("globs", NOTHING),
)
_COMMAND = WHOLE._replace(placeholders=ARGUMENTS)

HOST = Host(
    "Cursor",
    "Quotations of cursor.com/docs",
    "2027-01",
    "second-hand",
    [
        Place(".cursorrules", WHOLE._replace(name="cursorrules")),
        Place(
            ".cursor/rules/**.mdc", _RULE, Listing("{description}", "", only_if=(_RULE.listed_if,))
        ),
        SHARED_AGENTS_MD,
        *skills_in(".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"),
        Place(".cursor/commands/**.md", _COMMAND, claim="shared", at_start=False),
    ],
    signs=(".cursor",),
)
