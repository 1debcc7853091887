"""OpenClaw. Its workspace has no sign, so only `hosts` shows that it is in use."""

from promptsize.model.hosts.kinds import MODEL_MAY_USE, WHOLE
from promptsize.model.hosts.record import UNDESCRIBED, Cap, Host, Listing, Place, skills_in
from promptsize.model.hosts.records.gemini_cli import TAGGED_SKILL

OPENCLAW_FILES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", "MEMORY.md")
"""Its files, in the order in which they draw on their shared limit."""
_RETIRED = {
    "TOOLS.md": "Move its text to AGENTS.md, as openclaw doctor --fix does.",
    "HEARTBEAT.md": "Move its text to the heartbeat monitor's scratch.",
}
_SKILLS = Listing(
    TAGGED_SKILL,
    "  <skill>\n    <name>{name}</name>\n    <location>/{path}</location>\n  </skill>\n",
    only_if=(MODEL_MAY_USE,),
    one_per_name=True,
    skips=UNDESCRIBED,
    cap=Cap(
        18_000,
        "character",
        "shortens",
        "Remove or shorten skills, or raise skills.limits in OpenClaw's configuration.",
        most_entries=150,
        longest_shortened=220,
    ),
)


def _workspace_file(name: str) -> Place:
    kind = WHOLE._replace(name="openclaw-user" if name == "USER.md" else "workspace")
    # The other names are too common to go by.
    return Place(name, kind, claim="shared", discovered=name in ("AGENTS.md", "SOUL.md"))


def _retired_file(name: str, advice: str) -> Place:
    kind = WHOLE._replace(retired=advice)
    return Place(name, kind, claim="shared", at_start=False, discovered=False)


HOST = Host(
    "OpenClaw",
    "openclaw 2026.9.6",
    "2026-09",
    "read",
    [
        *map(_workspace_file, OPENCLAW_FILES),
        *(_retired_file(*each) for each in _RETIRED.items()),
        *skills_in("skills", ".agents/skills", listing=_SKILLS, nested=True),
    ],
    searches="start",
)
