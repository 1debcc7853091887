"""Cline."""

from promptsize.model.hosts.kinds import WHOLE, FileKind
from promptsize.model.hosts.record import SHARED_AGENTS_MD, Host, Place, borrowed, skills_in

_RULE = FileKind("other", loads_if=("paths", ""))
_NOT_RULES = r"^(workflows|hooks|skills)/"

HOST = Host(
    "Cline",
    "cline/cline: cline-rules.mdx and skills.mdx",
    "2026-08",
    "read",
    [
        Place(".clinerules", WHOLE),
        *(Place(f".clinerules/**.{each}", _RULE, without=_NOT_RULES) for each in ("md", "txt")),
        borrowed(".cursorrules", WHOLE),
        borrowed(".windsurfrules", WHOLE),
        SHARED_AGENTS_MD,
        *skills_in(".cline/skills", ".clinerules/skills", ".claude/skills"),
    ],
    signs=(".cline", ".clinerules"),
    searches="workspace",
)
