"""What hosts do to each kind of file, and the kinds that several hosts share."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

HostName = Literal[
    "amp", "claude-code", "claude-plugin", "cline", "codex", "copilot", "cursor", "gemini-cli",
    "junie", "kilo", "kiro", "openclaw", "opencode", "qwen-code", "roo", "windsurf",
]  # fmt: skip
"""The registry of hosts. Each has a module of its name in `records/`."""
KindName = Literal[
    "agents-md", "claude-md", "claude-rule", "command", "copilot-agent", "copilot-instructions",
    "copilot-prompt", "copilot-rule", "cursor-rule", "cursorrules", "gemini-md", "memory",
    "openclaw-user", "other", "skill", "subagent", "windsurf-global", "windsurf-rule",
    "windsurfrules", "workspace",
]  # fmt: skip
ImportStyle = Literal["amp", "claude", "gemini", "kiro", "qwen"]
Condition = tuple[str, str] | bool
"""A key of front matter with a pattern for its whole value, which is empty if it is missing."""


class FileKind(NamedTuple):
    """What hosts do to a kind of file on its way to the model."""

    name: KindName
    sends_front_matter: bool = False
    strips_comments: bool = False
    imports: ImportStyle | None = None
    loads_if: Condition = True
    """When all of it loads from the start."""
    listed: tuple[str, ...] = ()
    """The front matter that the model sees from the start, to decide when to load the rest."""
    listed_if: Condition = True
    text_key: str = ""
    """The file is TOML, and this key holds its text."""
    chained: bool = False
    """It shares a limit with its like in the folders above, so where it stands matters."""
    retired: str = ""
    """Its host no longer reads it, and this is what to do instead."""
    host: HostName | None = None
    """The host whose own file this is. Several read an AGENTS.md or a SKILL.md."""
    placeholders: str = ""
    """A pattern for what a host replaces in it. Any other brace or dollar is only text."""
    linked_folders: tuple[str, ...] = ("docs/agents", "agent-docs")
    """Where the files that it links to belong, best first."""
    self_contained: bool = False
    """Those folders lie beside it, even inside a host's folder, since it is copied with them."""
    hides_its_path: bool = False
    """The model isn't told where it stands, so it can't follow a relative link."""


def holds(condition: Condition, value_of: Callable[[str], str]) -> bool:
    if isinstance(condition, bool):
        return condition
    key, pattern = condition
    return bool(re.fullmatch(pattern, value_of(key), re.IGNORECASE | re.DOTALL))


NOTHING = r"|\[\]"
NOT_TRUE = r"(?!true\Z).*"
MODEL_MAY_USE = ("disable-model-invocation", NOT_TRUE)
ARGUMENTS = r"\$ARGUMENTS\b|\$\d(?![.,]?\d)|\$\{CLAUDE_\w+\}|(?<![^\s:])!`[^`\n]++`|```!"

WHOLE = FileKind("other", sends_front_matter=True)
AGENTS_MD = FileKind("agents-md", sends_front_matter=True, chained=True)
COMMAND = FileKind(
    "command",
    loads_if=False,
    listed=("name", "description", "when_to_use"),
    listed_if=MODEL_MAY_USE,
    placeholders=ARGUMENTS,
    hides_its_path=True,
)
SKILL = COMMAND._replace(
    name="skill", linked_folders=("references",), self_contained=True, hides_its_path=False
)
SUBAGENT = FileKind("subagent", loads_if=False, listed=("name", "description"), hides_its_path=True)
