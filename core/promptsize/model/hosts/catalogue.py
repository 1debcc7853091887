"""The hosts, and the kinds of file that they load. Every run imports this, so it stays light."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Host(NamedTuple):
    title: str
    folders: tuple[str, ...] = ()
    """Any of these in a project shows that the host is in use."""
    model: str | None = None
    """Whose tokenizer counts its files, unless the user chooses."""


HOSTS = {
    "claude-code": Host("Claude Code", (".claude",), "claude"),
    "codex": Host("Codex", (".codex",)),
    "copilot": Host("Copilot", (".github/instructions", ".github/agents", ".github/prompts")),
    "cursor": Host("Cursor", (".cursor",)),
    "gemini-cli": Host("Gemini CLI", (".gemini",), "gemini"),
    "openclaw": Host("OpenClaw"),
    "windsurf": Host("Windsurf", (".windsurf", ".devin/rules")),
}

CODEX_FILES = ("AGENTS.override.md", "AGENTS.md")
"""Of these, the first that a folder has."""
OPENCLAW_FILES = (
    *("AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md"),
    *("USER.md", "HEARTBEAT.md", "BOOTSTRAP.md", "MEMORY.md"),
)
"""In the order in which they draw on their shared limit."""

_SKILL_LISTING = ("name", "description", "when_to_use")


class FileKind(NamedTuple):
    name: str
    host: str | None
    """The one whose own file this is. Several read an AGENTS.md or a SKILL.md."""
    endings: tuple[str, ...]
    """Of the path, so a leading slash makes one a whole name."""
    folder: str = ""
    """Somewhere above the file."""
    sends_front_matter: bool = False
    strips_comments: bool = False
    imports: bool = False
    listed: tuple[str, ...] = ()
    """The front matter that the model sees from the start, to decide when to load the rest."""


_CLAUDE_MD = FileKind(
    "claude-md",
    "claude-code",
    ("/CLAUDE.md", "/CLAUDE.local.md"),
    strips_comments=True,
    imports=True,
)
_MEMORY = FileKind("memory", None, ("/MEMORY.md",), strips_comments=True)
_SKILL = FileKind("skill", None, ("/SKILL.md",), listed=_SKILL_LISTING)
_WORKSPACE = FileKind(
    "workspace", None, tuple(f"/{name}" for name in OPENCLAW_FILES), sends_front_matter=True
)

_KINDS = (
    _CLAUDE_MD,
    FileKind("gemini-md", "gemini-cli", ("/GEMINI.md",), sends_front_matter=True, imports=True),
    FileKind("agents-md", None, ("/AGENTS.md",), sends_front_matter=True),
    FileKind("agents-md", "codex", ("/AGENTS.override.md",), sends_front_matter=True),
    _SKILL._replace(host="claude-code", folder="/.claude/skills/"),
    _SKILL._replace(host="gemini-cli", folder="/.gemini/skills/"),
    _SKILL,
    _MEMORY._replace(host="claude-code", folder="/.claude/agent-memory"),
    _MEMORY._replace(host="claude-code", folder="/.claude/projects/"),
    _MEMORY,
    _CLAUDE_MD._replace(name="claude-rule", endings=(".md",), folder="/.claude/rules/"),
    FileKind(
        "subagent", "claude-code", (".md",), "/.claude/agents/", listed=("name", "description")
    ),
    FileKind("command", "claude-code", (".md",), "/.claude/commands/", listed=_SKILL_LISTING),
    FileKind(
        "copilot-instructions", "copilot", ("/copilot-instructions.md",), sends_front_matter=True
    ),
    FileKind("copilot-rule", "copilot", (".instructions.md",)),
    FileKind("copilot-agent", "copilot", (".agent.md",)),
    FileKind("copilot-prompt", "copilot", (".prompt.md",)),
    FileKind("cursor-rule", "cursor", (".mdc",), listed=("description",)),
    FileKind("cursorrules", "cursor", ("/.cursorrules",), sends_front_matter=True),
    *(
        FileKind("windsurf-rule", "windsurf", (".md",), folder, listed=("description",))
        for folder in ("/.devin/rules/", "/.windsurf/rules/")
    ),
    FileKind("windsurfrules", "windsurf", ("/.windsurfrules",), sends_front_matter=True),
    FileKind("windsurf-global", "windsurf", ("/global_rules.md",), sends_front_matter=True),
    _WORKSPACE._replace(name="openclaw-user", endings=("/USER.md",)),
    _WORKSPACE,
    FileKind("other", None, ("/.clinerules",), sends_front_matter=True),
    *(
        FileKind("other", None, (".md",), folder, sends_front_matter=True)
        for folder in ("/.cursor/commands/", "/.clinerules/", "/.roo/rules/")
    ),
)


_ANYWHERE = tuple(ending for kind in _KINDS if not kind.folder for ending in kind.endings)


def kind_of(path: Path, named_hosts: Sequence[str] = ()) -> FileKind | None:
    stem, dot, extension = path.as_posix().rpartition(".")
    spelt = f"/{stem}{dot}{extension.lower()}"
    # Every host's folder is hidden, so most prompts are ruled out at once.
    if "/." not in spelt and not spelt.endswith(_ANYWHERE):
        return None
    kind = next((k for k in _KINDS if spelt.endswith(k.endings) and k.folder in spelt), None)
    # Both hosts keep a MEMORY.md, and only Claude Code strips it.
    is_openclaws = "openclaw" in named_hosts and "claude-code" not in named_hosts
    return _WORKSPACE if kind is _MEMORY and is_openclaws else kind


def file_name(path: Path) -> str:
    """As hosts spell it."""
    return path.stem + path.suffix.lower()
