"""OpenCode."""

from promptsize.model.hosts.kinds import ARGUMENTS, NOT_TRUE, SKILL, SUBAGENT, WHOLE, FileKind
from promptsize.model.hosts.record import (
    SHARED_AGENTS_MD,
    Host,
    Labels,
    Listing,
    Place,
    SettingsFiles,
    borrowed,
    first_of,
    named_by,
    skills_in,
)
from promptsize.model.hosts.records.gemini_cli import TAGGED_SKILL

INSTRUCTIONS = [
    *first_of(SHARED_AGENTS_MD, borrowed("CLAUDE.md", WHOLE), borrowed("CONTEXT.md", WHOLE)),
    named_by("instructions", "{}", WHOLE),
]
SKILLS = Listing(
    TAGGED_SKILL,
    TAGGED_SKILL,
    one_per_name=True,
    skips=(
        *("no-front-matter", "invalid-yaml", "bracket", "repeated-key", "not-text"),
        *("no-name", "no-description", "null-description"),
    ),
    visibility_setting="permission.skill",
)
_AGENTS = Listing(
    "- {name}: {description}\n",
    "- {name}: This subagent should only be called manually by the user.\n",
    only_if=(("mode", r"(?!primary\Z).*"), ("disable", NOT_TRUE)),
)
_COMMAND = FileKind("other", loads_if=False, placeholders=ARGUMENTS)
_FOLDERS = (".opencode/skills", ".opencode/skill")
_SKILL_PLACES = [
    *(Place(f"{folder}/**/SKILL.md", SKILL, SKILLS) for folder in _FOLDERS),
    *skills_in(".agents/skills", ".claude/skills", listing=SKILLS, nested=True),
    named_by("skills.paths", "{}/**/SKILL.md", SKILL, SKILLS)._replace(start_folder_only=True),
]
_AGENT_FOLDERS = (".opencode/agents", ".opencode/agent")
_LABELS = Labels("Instructions from: {path}\n")
_SETTINGS = ("opencode.jsonc", "opencode.json")

HOST = Host(
    "OpenCode",
    "opencode-ai 1.19.5",
    "2027-01",
    "run",
    [
        *(place._replace(labels=_LABELS) for place in INSTRUCTIONS),
        # The text of the agent that it starts with takes the place of its own prompt.
        *(borrowed(f"{folder}/build.md", FileKind("other")) for folder in _AGENT_FOLDERS),
        *(place._replace(turned_off_by="tools.skill") for place in _SKILL_PLACES),
        *(Place(f"{folder}/**.md", SUBAGENT, _AGENTS) for folder in _AGENT_FOLDERS),
        Place(".opencode/commands/**.md", _COMMAND, at_start=False),
        Place(".opencode/command/**.md", _COMMAND, at_start=False),
    ],
    signs=(".opencode", *_SETTINGS),
    falls_back_once=True,
    uncounted_settings=("agent.build.prompt", "skills.urls"),
    settings=SettingsFiles(
        (*(f".opencode/{name}" for name in _SETTINGS), *_SETTINGS), inherited=True
    ),
)
