"""Gemini CLI. It lists a project's agents only after the user has accepted each."""

from promptsize.model.hosts.kinds import SKILL, SUBAGENT, FileKind
from promptsize.model.hosts.record import (
    Host,
    Labels,
    Listing,
    Place,
    SettingsFiles,
    borrowed,
    named_by,
    skills_in,
)

_GEMINI_MD = FileKind("gemini-md", sends_front_matter=True, imports="gemini")
_TOML_COMMAND = FileKind(
    "other",
    loads_if=False,
    text_key="prompt",
    hides_its_path=True,
    placeholders=r"\{\{args\}\}|[!@]\{[^\n]*\}",
)
TAGGED_SKILL = (
    "  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n"
    "    <location>/{path}</location>\n  </skill>\n"
)
"""The entry that the Agent Skills specification suggests, which several hosts use."""

_SETTINGS = ".gemini/settings.json"
_LABELS = Labels(
    "--- Context from: {path} ---\n--- End of Context from: {path} ---\n",
    "<loaded_context>\n<project_context>\n</project_context>\n</loaded_context>\n",
)
_SKILLS = Listing(
    TAGGED_SKILL,
    TAGGED_SKILL,
    one_per_name=True,
    skips=("no-front-matter", "no-name", "no-description"),
    visibility_setting="skills.disabled",
)
_SKILL_PLACES = [
    *skills_in(".agents/skills", listing=_SKILLS),
    Place(".gemini/skills/*/SKILL.md", SKILL, _SKILLS),
    *(borrowed(f"{each}/skills/SKILL.md", SKILL, _SKILLS) for each in (".agents", ".gemini")),
]

HOST = Host(
    "Gemini CLI",
    "@google/gemini-cli 0.72.0",
    "2027-01",
    "run",
    [
        named_by("context.fileName", "{}", _GEMINI_MD)._replace(labels=_LABELS),
        Place("GEMINI.md", _GEMINI_MD, labels=_LABELS),
        *(
            place._replace(start_folder_only=True, without=r"^\.", turned_off_by="skills.enabled")
            for place in _SKILL_PLACES
        ),
        Place(".gemini/commands/**.toml", _TOML_COMMAND, at_start=False),
        Place(".gemini/agents/*.md", SUBAGENT, at_start=False),
    ],
    # Not the folder itself, where Gemini's reviews on GitHub keep their settings too.
    signs=("GEMINI.md", _SETTINGS, ".gemini/skills", ".gemini/commands", ".gemini/agents"),
    model="gemini",
    settings=SettingsFiles((_SETTINGS,)),
    loads_once="what-it-finds",
    uncounted_settings=("context.loadMemoryFromIncludeDirectories",),
)
