"""The hosts' limits. They change often, so each says where it comes from and when that was."""

from typing import Literal, NamedTuple

from promptsize.model.hosts.catalogue import program_of
from promptsize.model.hosts.kinds import HostName, KindName
from promptsize.model.hosts.records.claude_code import SKILLS
from promptsize.model.measuring.text import MeasuredText
from promptsize.model.measuring.units import BYTES, CHARACTERS, LINES, TOKENS, Unit


def utf16_size(text: str) -> int:
    """Returns JavaScript's length of the text, less the white space at its end."""
    return len(text.rstrip().encode("utf-16-le")) // 2


def _utf16_start(text: MeasuredText, index: int) -> int:
    return len(text.sent.encode("utf-16-le")[: 2 * index].decode("utf-16-le", "ignore"))


_UTF16 = CHARACTERS._replace(
    name="UTF-16 unit", size=lambda text: utf16_size(text.sent), start_of=_utf16_start
)


class HostLimit(NamedTuple):
    id: str
    """Baselines save it, so it never changes."""
    host: HostName | None
    """None for the Agent Skills specification, which many hosts follow."""
    kinds: tuple[KindName, ...]
    most: int
    unit: Unit
    past_it: Literal["advice", "invalid", "skipped", "tail-cut", "middle-cut"]
    source: str
    date: str
    """The date of the source, or else of when the figure was recorded."""
    remedy: str = "Move detail to files that it links to."
    keys: tuple[str, ...] = ()
    """The front matter that is measured, in place of the text."""
    each_import: bool = False
    as_saved: bool = False
    """It measures the file on the disk, with any BOM and CRLF, and not the text as sent."""
    second_hand: bool = False
    """The host's own documentation or source has not confirmed it."""

    @property
    def owner(self) -> str:
        return program_of(self.host) if self.host else "the Agent Skills specification"

    @property
    def is_certain(self) -> bool:
        """Whether a host is known to enforce it. Hosts load most of what the specification bars."""
        return bool(self.host) and self.past_it != "advice" and not self.second_hand


_CLAUDE_MEMORY = "code.claude.com/docs/en/memory"
_SKILLS = "agentskills.io/specification"
_OPENCLAW = "openclaw 2026.9.6"
_SPLIT = "Split it into smaller rules."
_SHORTEN = "Shorten it."
_SCOPE = "Move detail to skills, or to rules with paths. Imports save nothing."
_CLAUDE_FILES: tuple[KindName, ...] = ("claude-md", "claude-rule")
_WORKSPACE: tuple[KindName, ...] = ("agents-md", "workspace", "openclaw-user", "memory")

# fmt: off
CODEX_CHAIN = HostLimit(
    "codex-bytes", "codex", ("agents-md",), 32_768, BYTES, "tail-cut",
    "@openai/codex 0.177.4", "2027-01",
    "Move detail to linked files, or raise project_doc_max_bytes in .codex/config.toml, which "
    "works only in a trusted project.",
    as_saved=True,
)
CLAUDE_LISTING = HostLimit(
    "skill-listing", "claude-code", ("skill", "command"), SKILLS.longest or 0, CHARACTERS,
    "tail-cut", "code.claude.com/docs/en/skills", "2026-08",
    f"Shorten it, or raise {SKILLS.longest_setting} in .claude/settings.json.", SKILLS.keys,
)
OPENCLAW_FILE = HostLimit(
    "openclaw-file", "openclaw", _WORKSPACE, 20_000, _UTF16, "middle-cut", _OPENCLAW, "2026-09",
)
OPENCLAW_TOTAL = OPENCLAW_FILE._replace(id="openclaw-total", most=60_000)

LIMITS = (
    CODEX_CHAIN,
    HostLimit(
        "claude-bytes", "claude-code", _CLAUDE_FILES, 4 << 20, BYTES, "skipped",
        _CLAUDE_MEMORY, "2026-08", _SCOPE, each_import=True,
    ),
    HostLimit(
        "claude-lines", "claude-code", ("claude-md",), 200, LINES, "advice",
        _CLAUDE_MEMORY, "2026-08", _SCOPE,
    ),
    HostLimit(
        "claude-characters", "claude-code", _CLAUDE_FILES, 40_000, CHARACTERS, "advice",
        "Claude Code's warning at start-up, with a 200K window", "2026-08", _SCOPE,
        each_import=True,
    ),
    HostLimit(
        "memory-lines", "claude-code", ("memory",), 200, LINES, "tail-cut",
        _CLAUDE_MEMORY, "2026-08",
    ),
    HostLimit(
        "memory-bytes", "claude-code", ("memory",), 25_000, BYTES, "tail-cut",
        _CLAUDE_MEMORY, "2026-08",
    ),
    CLAUDE_LISTING,
    *(
        HostLimit(
            f"skill-{key}", None, ("skill",), most, CHARACTERS, "invalid",
            _SKILLS, "2027-01", _SHORTEN, (key,),
        )
        for key, most in (("name", 64), ("description", 1_024), ("compatibility", 500))
    ),
    HostLimit(
        "skill-tokens", None, ("skill",), 5_000, TOKENS, "advice", _SKILLS, "2027-01",
        "Claude Code keeps no more than that when it compacts a conversation. Move detail to "
        "files that it links to.",
    ),
    HostLimit("skill-lines", None, ("skill",), 500, LINES, "advice", _SKILLS, "2027-01"),
    HostLimit(
        "copilot-agent", "copilot", ("copilot-agent",), 30_000, CHARACTERS, "invalid",
        "docs.github.com, custom agents configuration", "2027-01",
    ),
    HostLimit(
        "copilot-lines", "copilot", ("copilot-instructions", "copilot-rule"), 1_000, LINES,
        "advice", "github/docs, customize-code-review.md", "2027-01",
        "Split it into *.instructions.md files with applyTo.",
    ),
    HostLimit(
        "cursor-lines", "cursor", ("cursor-rule",), 500, LINES, "advice",
        "cursor.com/docs/rules", "2027-01", _SPLIT, second_hand=True,
    ),
    HostLimit(
        "windsurf-rule", "windsurf", ("windsurf-rule", "windsurfrules"), 12_000, CHARACTERS,
        "tail-cut", "docs.devin.ai", "2027-01", _SPLIT, second_hand=True,
    ),
    HostLimit(
        "windsurf-global", "windsurf", ("windsurf-global",), 6_000, CHARACTERS,
        "tail-cut", "docs.devin.ai", "2027-01", "Move some to workspace rules.", second_hand=True,
    ),
    OPENCLAW_FILE,
    OPENCLAW_TOTAL,
    HostLimit(
        "openclaw-user", "openclaw", ("openclaw-user",), 4_000, _UTF16, "middle-cut",
        _OPENCLAW, "2026-09",
    ),
)
# fmt: on
