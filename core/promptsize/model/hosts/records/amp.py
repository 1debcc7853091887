"""Amp."""

from promptsize.model.hosts.kinds import WHOLE
from promptsize.model.hosts.record import Host, borrowed, first_of, skills_in

_GUIDANCE = WHOLE._replace(imports="amp")

HOST = Host(
    "Amp",
    "Copies of ampcode.com/manual",
    "2027-01",
    "second-hand",
    [
        *first_of(*(borrowed(name, _GUIDANCE) for name in ("AGENTS.md", "AGENT.md", "CLAUDE.md"))),
        *skills_in(".agents/skills", ".claude/skills"),
    ],
    signs=(".amp",),
    loads_once="imports-too",
)
