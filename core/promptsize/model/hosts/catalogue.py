"""The hosts, and where each keeps its files, as of January 2027.

Discovery, parsing, the start-up report and `init` all read this. So does every run, so it stays
light.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

HostName = Literal[
    "claude-code", "codex", "copilot", "cursor", "gemini-cli", "openclaw", "windsurf"
]
KindName = Literal[
    "agents-md", "claude-md", "claude-rule", "command", "copilot-agent", "copilot-instructions",
    "copilot-prompt", "copilot-rule", "cursor-rule", "cursorrules", "gemini-md", "memory",
    "openclaw-user", "other", "skill", "subagent", "windsurf-global", "windsurf-rule",
    "windsurfrules", "workspace",
]  # fmt: skip


class FileKind(NamedTuple):
    """What hosts do to a kind of file on its way to the model."""

    name: KindName
    sends_front_matter: bool = False
    strips_comments: bool = False
    imports: bool = False
    listed: tuple[str, ...] = ()
    """The front matter that the model sees from the start, to decide when to load the rest."""
    chained: bool = False
    """It shares a limit with its like in the folders above, so where it stands matters."""
    host: HostName | None = None
    """The host whose own file this is. Several read an AGENTS.md or a SKILL.md."""


class Place(NamedTuple):
    pattern: str
    """A path from a folder that the host searches. `*/` is one level of folders, `**` any depth."""
    kind: FileKind
    shared: bool = False
    """Other hosts read it too, so it doesn't show that this one is in use."""
    at_start: bool = True
    """The host looks here as it starts."""
    discovered: bool = True
    """A file here is taken for a prompt with no configuration."""


class Host(NamedTuple):
    title: str
    places: Sequence[Place]
    """Where it looks for files, in the order in which they load."""
    folders: tuple[str, ...] = ()
    """Any of these in a project shows that the host is in use."""
    model: str | None = None
    """The model whose tokenizer counts its files, unless the user chooses."""
    searches_above: bool = True
    """It looks in every folder from the root down, and not only where it starts."""
    loads_once: bool = False
    """It leaves out a file that it has loaded already."""
    always_reported: bool = False
    """Its main file is one that many hosts read, so that file alone speaks for this host."""


CODEX_FILES = ("AGENTS.override.md", "AGENTS.md")
"""Codex loads the first of these that a folder has."""
OPENCLAW_FILES = (
    *("AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md"),
    *("USER.md", "HEARTBEAT.md", "BOOTSTRAP.md", "MEMORY.md"),
)
"""OpenClaw's files, in the order in which they draw on their shared limit."""

_SKILL_LISTING = ("name", "description", "when_to_use")
_CLAUDE_MD = FileKind("claude-md", strips_comments=True, imports=True)
_AGENTS_MD = FileKind("agents-md", sends_front_matter=True, chained=True)
_SKILL = FileKind("skill", listed=_SKILL_LISTING)
_MEMORY = FileKind("memory", strips_comments=True)
_WINDSURF_RULE = FileKind("windsurf-rule", listed=("description",))
SHARED_AGENTS_MD = Place("AGENTS.md", _AGENTS_MD, shared=True)


def _sent_whole(name: KindName) -> FileKind:
    return FileKind(name, sends_front_matter=True)


def _shared_skills(*folders: str) -> list[Place]:
    return [Place(f"{folder}/skills/*/SKILL.md", _SKILL, shared=True) for folder in folders]


def _openclaw_file(name: str) -> Place:
    kind = _sent_whole("openclaw-user" if name == "USER.md" else "workspace")
    # The other names are too common to go by.
    return Place(name, kind, shared=True, discovered=name in ("AGENTS.md", "SOUL.md"))


HOSTS: dict[HostName, Host] = {
    "claude-code": Host(
        "Claude Code",
        [
            Place("CLAUDE.md", _CLAUDE_MD),
            Place(".claude/CLAUDE.md", _CLAUDE_MD),
            Place("CLAUDE.local.md", _CLAUDE_MD),
            Place(".claude/rules/**.md", _CLAUDE_MD._replace(name="claude-rule")),
            Place(".claude/commands/**.md", FileKind("command", listed=_SKILL_LISTING)),
            Place(".claude/agents/**.md", FileKind("subagent", listed=("name", "description"))),
            Place(".claude/skills/*/SKILL.md", _SKILL),
            Place(".claude/agent-memory**/MEMORY.md", _MEMORY, at_start=False),
            Place(".claude/projects/**/MEMORY.md", _MEMORY, at_start=False, discovered=False),
        ],
        folders=(".claude",),
        model="claude",
        loads_once=True,
    ),
    "codex": Host(
        "Codex",
        [
            Place("AGENTS.override.md", _AGENTS_MD),
            SHARED_AGENTS_MD,
            *_shared_skills(".agents", ".codex"),
        ],
        folders=(".codex",),
        always_reported=True,
    ),
    "copilot": Host(
        "Copilot",
        [
            Place(".github/copilot-instructions.md", _sent_whole("copilot-instructions")),
            Place(".github/instructions/**.instructions.md", FileKind("copilot-rule")),
            SHARED_AGENTS_MD,
            *_shared_skills(".github", ".claude", ".agents"),
            Place(".github/agents/**.agent.md", FileKind("copilot-agent"), at_start=False),
            Place(".github/prompts/**.prompt.md", FileKind("copilot-prompt"), at_start=False),
        ],
        folders=(".github/instructions", ".github/agents", ".github/prompts"),
    ),
    "cursor": Host(
        "Cursor",
        [
            Place(".cursorrules", _sent_whole("cursorrules")),
            Place(".cursor/rules/**.mdc", FileKind("cursor-rule", listed=("description",))),
            SHARED_AGENTS_MD,
            *_shared_skills(".cursor", ".agents", ".claude", ".codex"),
            Place(".cursor/commands/**.md", _sent_whole("other"), shared=True, at_start=False),
        ],
        folders=(".cursor",),
    ),
    "gemini-cli": Host(
        "Gemini CLI",
        [
            Place("GEMINI.md", FileKind("gemini-md", sends_front_matter=True, imports=True)),
            Place(".gemini/skills/*/SKILL.md", _SKILL),
            *_shared_skills(".agents"),
        ],
        folders=(".gemini",),
        model="gemini",
    ),
    "openclaw": Host(
        "OpenClaw",
        [*map(_openclaw_file, OPENCLAW_FILES), Place("skills/*/SKILL.md", _SKILL, shared=True)],
        searches_above=False,
    ),
    "windsurf": Host(
        "Windsurf",
        [
            Place(".windsurfrules", _sent_whole("windsurfrules")),
            Place(".devin/rules/**.md", _WINDSURF_RULE),
            Place(".windsurf/rules/**.md", _WINDSURF_RULE),
            SHARED_AGENTS_MD,
            *_shared_skills(".devin", ".windsurf", ".agents"),
            Place(
                "global_rules.md", _sent_whole("windsurf-global"), at_start=False, discovered=False
            ),
        ],
        folders=(".windsurf", ".devin/rules"),
    ),
}
OTHER_PLACES = [
    Place(pattern, _sent_whole("other"), shared=True)
    for pattern in (".clinerules", ".clinerules/**.md", ".roo/rules/**.md")
]
"""The places of Cline and Roo, about which we know no more."""
