"""All the hosts' records.

Discovery, parsing, the start-up report and `init` all read this. So does every run, so it stays
light.
"""

from collections.abc import Sequence
from importlib import import_module
from typing import get_args

from promptsize.model.hosts.kinds import FileKind, HostName, KindName
from promptsize.model.hosts.record import Host, ScopedPlace
from promptsize.model.hosts.records.codex import CODEX_FILES

__all__ = ["CODEX_FILES", "HOSTS", "SCOPED_PLACES", "FileKind", "HostName", "program_of"]

HOSTS: dict[HostName, Host] = {
    name: import_module(f"{__package__}.records.{name.replace('-', '_')}").HOST
    for name in get_args(HostName)
}


def program_of(host: HostName) -> str:
    """Returns what a message calls the program that loads a host's files."""
    return HOSTS[host].program or HOSTS[host].title


_CLAUDE_RULE = ScopedPlace(".claude/rules/{name}.md", '---\npaths:\n  - "{folder}/**"\n---\n\n')
SCOPED_PLACES: dict[KindName, Sequence[ScopedPlace]] = {
    "agents-md": [ScopedPlace("{folder}/AGENTS.md")],
    "claude-md": [_CLAUDE_RULE, ScopedPlace("{folder}/CLAUDE.md")],
    "claude-rule": [_CLAUDE_RULE],
    "copilot-instructions": [
        ScopedPlace(
            ".github/instructions/{name}.instructions.md", '---\napplyTo: "{folder}/**"\n---\n\n'
        )
    ],
    "cursor-rule": [
        ScopedPlace(
            ".cursor/rules/{name}.mdc", "---\nglobs: {folder}/**\nalwaysApply: false\n---\n\n"
        )
    ],
}
"""Where the hosts of each kind of file look for one folder's rules, best first."""
