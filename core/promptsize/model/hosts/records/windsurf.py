"""Windsurf, which is also called Devin."""

from promptsize.model.hosts.kinds import WHOLE, FileKind
from promptsize.model.hosts.record import SHARED_AGENTS_MD, Host, Listing, Place, skills_in

_RULE = FileKind(
    "windsurf-rule",
    loads_if=("trigger", "always_on"),
    listed=("description",),
    listed_if=("trigger", "model_decision"),
)
_RULES = Listing("{description}", "", only_if=(_RULE.listed_if,))
_GLOBAL = WHOLE._replace(name="windsurf-global")

HOST = Host(
    "Windsurf",
    "Quotations of docs.devin.ai",
    "2027-01",
    "second-hand",
    [
        Place(".windsurfrules", WHOLE._replace(name="windsurfrules")),
        Place(".devin/rules/**.md", _RULE, _RULES),
        Place(".windsurf/rules/**.md", _RULE, _RULES),
        SHARED_AGENTS_MD,
        *skills_in(".devin/skills", ".windsurf/skills", ".agents/skills"),
        Place("global_rules.md", _GLOBAL, at_start=False, discovered=False),
    ],
    signs=(".windsurf", ".devin/rules"),
)
