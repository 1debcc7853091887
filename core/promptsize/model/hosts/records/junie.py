"""Junie. JetBrains' own pages name the three main files, and others give their order."""

from promptsize.model.hosts.kinds import WHOLE
from promptsize.model.hosts.record import SHARED_AGENTS_MD, Host, Place, first_of, skills_in


def _own(name: str) -> Place:
    return Place(f".junie/{name}", WHOLE, known_by_name=False)


HOST = Host(
    "Junie",
    "JetBrains/junie-guidelines; summaries of junie.jetbrains.com/docs",
    "2027-01",
    "second-hand",
    [
        *first_of(
            _own("AGENTS.md"),
            [SHARED_AGENTS_MD, _own("playbook.md"), _own("rules/*.md")],
            _own("guidelines.md"),
        ),
        *skills_in(".junie/skills"),
    ],
    signs=(".junie",),
    searches="workspace",
)
