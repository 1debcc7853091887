"""Claude Code, by its manual. Its fallback on AGENTS.md is newer, and known from quotations."""

from promptsize.model.hosts.kinds import (
    AGENTS_MD,
    COMMAND,
    MODEL_MAY_USE,
    NOTHING,
    SKILL,
    SUBAGENT,
    FileKind,
)
from promptsize.model.hosts.record import (
    Cap,
    Host,
    Listing,
    Place,
    SettingsFiles,
    borrowed,
    first_of,
)

_CLAUDE_MD = FileKind("claude-md", strips_comments=True, imports="claude")
AGENT = SUBAGENT._replace(placeholders=r"\$\{CLAUDE_\w+\}")
OUTPUT_STYLE = FileKind("other")
_RULE = _CLAUDE_MD._replace(name="claude-rule", loads_if=("paths", NOTHING))
_MEMORY = FileKind("memory", strips_comments=True, linked_folders=("topics",), self_contained=True)

CAP = Cap(
    8_000,
    "character",
    "drops-descriptions",
    'Shorten descriptions, or in .claude/settings.json make some skills "name-only" with '
    "skillOverrides or raise skillListingBudgetFraction.",
    assuming="a 200K window",
    settings=(
        ("env.SLASH_COMMAND_TOOL_CHAR_BUDGET", 1),
        ("skillListingBudgetFraction", 800_000),
    ),
)
SKILLS = Listing(
    keys=("description", "when_to_use"),
    only_if=(MODEL_MAY_USE,),
    named_by_path=True,
    first_paragraph=True,
    one_per_name=True,
    # The manual says that malformed YAML is dropped, but not which mistakes count.
    said_to_reject=("invalid-yaml", "colon", "final-colon", "tab"),
    longest=1_536,
    longest_setting="skillListingMaxDescChars",
    visibility_setting="skillOverrides",
    cap=CAP,
)
_AGENTS = Listing(
    one_per_name=True,
    skips=("no-description", "null-description", "empty-description"),
    passes_over=("no-front-matter", "no-name"),
    said_to_reject=("invalid-yaml", "tab"),
)

HOST = Host(
    "Claude Code",
    "code.claude.com/docs: memory, skills, sub-agents, output-styles, mcp and settings-reference",
    "2026-08",
    "read",
    [
        *first_of(
            [
                Place("CLAUDE.md", _CLAUDE_MD),
                Place(".claude/CLAUDE.md", _CLAUDE_MD),
                # It is one person's own, and a linked file would be everyone's.
                Place("CLAUDE.local.md", _CLAUDE_MD._replace(linked_folders=())),
            ],
            [borrowed("AGENTS.md", AGENTS_MD), borrowed(".claude/AGENTS.md", AGENTS_MD)],
        ),
        Place(".claude/rules/**.md", _RULE),
        Place(".claude/output-styles/*.md", OUTPUT_STYLE, chosen_by="outputStyle"),
        Place(".claude/skills/*/SKILL.md", SKILL, SKILLS),
        Place(".claude/commands/**.md", COMMAND, SKILLS),
        Place(".claude/agents/**.md", AGENT, _AGENTS),
        Place(".claude/agent-memory**/MEMORY.md", _MEMORY, at_start=False),
        Place(".claude/projects/**/MEMORY.md", _MEMORY, at_start=False, discovered=False),
    ],
    signs=(".claude",),
    model="claude",
    falls_back_once=True,
    settings=SettingsFiles((".claude/settings.local.json", ".claude/settings.json")),
    excluding_setting="claudeMdExcludes",
    loads_once="imports-too",
    longest_mcp_text=2_048,
)
