"""GitHub Copilot, as VS Code runs it with its default settings."""

from promptsize.model.hosts.kinds import NOTHING, FileKind
from promptsize.model.hosts.record import (
    SHARED_AGENTS_MD,
    Host,
    Listing,
    Place,
    borrowed,
    skills_in,
)

_VARIABLES = r"\$\{(?:input:|file|select|workspace)[^{}\n]*+\}|#(?:file|tool):\S+"
_EVERY_FILE = r"""(.*[\s,\['"])?(\*|\*\*|\*\*/\*)([\s,\]'"].*)?"""
_RULE = FileKind("copilot-rule", loads_if=("applyTo", _EVERY_FILE))
_CLAUDE_RULE = FileKind("other", loads_if=("paths", f"{NOTHING}|{_EVERY_FILE}"))
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_AGENT = FileKind("copilot-agent", placeholders=_VARIABLES)
_SCOPED = Listing("{path} {description}", "{path}", keys=("description", "applyTo", "paths"))

HOST = Host(
    "Copilot",
    "microsoft/vscode-docs: custom-instructions.md; microsoft/vscode",
    "2026-03",
    "read",
    [
        Place(".github/copilot-instructions.md", FileKind("copilot-instructions")),
        Place(".github/instructions/**.instructions.md", _RULE, _SCOPED),
        SHARED_AGENTS_MD,
        *(borrowed(name, FileKind("other")) for name in _CLAUDE_FILES),
        borrowed(".claude/rules/**.md", _CLAUDE_RULE, _SCOPED),
        *skills_in(".github/skills", ".claude/skills", ".agents/skills"),
        Place(".github/agents/**.agent.md", _AGENT, at_start=False),
        Place(
            ".github/prompts/**.prompt.md", _AGENT._replace(name="copilot-prompt"), at_start=False
        ),
    ],
    signs=tuple(
        f".github/{name}"
        for name in ("copilot-instructions.md", "instructions", "agents", "prompts")
    ),
    searches="workspace",
)
