"""Codex. It reads a project's settings only once the user has marked the project as trusted."""

from promptsize.model.hosts.kinds import AGENTS_MD, SUBAGENT, WHOLE, FileKind
from promptsize.model.hosts.record import (
    SHARED_AGENTS_MD,
    UNDESCRIBED,
    Cap,
    Host,
    Labels,
    Listing,
    Place,
    SettingsFiles,
    first_of,
    named_by,
    skills_in,
)

CODEX_FILES = ("AGENTS.override.md", "AGENTS.md")
"""Codex loads the first of these that a folder has."""
_CONFIG = ".codex/config.toml"
_INLINE = FileKind("other", text_key="developer_instructions")
_HIDDEN_OR_TOO_DEEP = r"(^|/)\.|([^/]*/){7}"

_SKILLS = Listing(
    "- {name}: {description} (file: r1/{inside})\n",
    "- {name}: (file: r1/{inside})\n",
    hidden_by_file=("agents/openai.yaml", "policy.allow_implicit_invocation"),
    skips=("bom", "link", "invalid-yaml", "final-colon", "tab", "long-name", *UNDESCRIBED),
    longest=1_024,
    omitting_setting="features.omit_skill_descriptions",
    cap=Cap(
        5_440,
        "estimated token",
        "shortens",
        f"Remove or shorten skills, or raise skills.max_context_tokens in {_CONFIG}, which works "
        "only in a trusted project.",
        assuming="a 272K window",
        settings=(("skills.max_context_tokens", 1),),
        own_skills=("imagegen", "openai-docs", "skill-creator", "skill-installer"),
    ),
)
_CHAIN = first_of(
    Place("AGENTS.override.md", AGENTS_MD),
    SHARED_AGENTS_MD,
    named_by("project_doc_fallback_filenames", "{}", AGENTS_MD),
)
_CHAIN_LABELS = Labels(
    once="# AGENTS.md instructions for {start}\n\n<INSTRUCTIONS>\n</INSTRUCTIONS>\n"
)

HOST = Host(
    "Codex",
    "@openai/codex 0.177.4",
    "2027-01",
    "run",
    [
        named_by("model_instructions_file", ".codex/{}", WHOLE)._replace(beside_setting=True),
        named_by("developer_instructions", _CONFIG, _INLINE)._replace(beside_setting=True),
        *(
            place._replace(turned_off_by="project_doc_max_bytes", labels=_CHAIN_LABELS)
            for place in _CHAIN
        ),
        *(
            place._replace(
                without=_HIDDEN_OR_TOO_DEEP,
                turned_off_by="skills.include_instructions",
                labels=Labels(once="- `r1` = `{folder}`\n"),
            )
            for place in skills_in(".agents/skills", ".codex/skills", listing=_SKILLS, nested=True)
        ),
        Place(
            ".codex/agents/**.toml",
            SUBAGENT._replace(text_key="developer_instructions"),
            Listing("{name}: {{\n{description}\n}}\n"),
        ),
    ],
    signs=(".codex",),
    searches="above-in-git",
    settings=SettingsFiles((_CONFIG,), inherited=True, merges_lists=False),
    uncounted_settings=("instructions",),
    always_reported=True,
)
