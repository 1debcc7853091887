"""Roo Code. The rules of one mode are found, and left out of what it loads at start-up."""

from promptsize.model.hosts.kinds import WHOLE
from promptsize.model.hosts.record import (
    SHARED_AGENTS_MD,
    UNDESCRIBED,
    Host,
    Listing,
    Place,
    borrowed,
    first_of,
    skills_in,
)

_LEFTOVERS = (
    r"\.(DS_Store|bak|cache|crdownload|db|du?mp|eslintcache|lock|log|old|part|partial|py[co]"
    r"|stackdump|sw[op]|te?mp)$"
)
_SKILLS = Listing(
    one_per_name=True,
    skips=(
        *("invalid-yaml", "colon", "final-colon", "bracket", "no-name", "long-name", "other-name"),
        *(*UNDESCRIBED, "long-description"),
    ),
)

HOST = Host(
    "Roo Code",
    "RooCodeInc/Roo-Code: custom-instructions.ts and SkillsManager.ts",
    "2026-04",
    "read",
    [
        *first_of(SHARED_AGENTS_MD, Place("AGENT.md", WHOLE, claim="shared")),
        borrowed("AGENTS.local.md", WHOLE),
        *first_of(
            borrowed(".roo/rules/**", WHOLE)._replace(without=_LEFTOVERS),
            Place(".roorules", WHOLE),
            borrowed(".clinerules", WHOLE),
        ),
        *(Place(f".roo/rules**.{each}", WHOLE, at_start=False) for each in ("md", "txt")),
        *skills_in(".roo/skills", ".agents/skills", listing=_SKILLS),
    ],
    signs=(".roo", ".roorules"),
    searches="workspace",
)
