"""What a Claude Code plugin adds to every session of those who enable it."""

from promptsize.model.hosts.kinds import COMMAND, SKILL, FileKind
from promptsize.model.hosts.record import Host, Listing, Place, SettingsFiles, borrowed, named_by
from promptsize.model.hosts.records.claude_code import AGENT, CAP, OUTPUT_STYLE, SKILLS

_MANIFEST = ".claude-plugin/plugin.json"
# The settings are those of whoever enables it, and their own skills share the room.
_SKILLS = SKILLS._replace(
    named_by_path=False,
    longest_setting="",
    visibility_setting="",
    cap=CAP._replace(remedy="Shorten descriptions, or split the plugin.", settings=()),
)
_AGENTS = Listing(said_to_reject=("invalid-yaml", "tab"))
_FORCED_STYLE = OUTPUT_STYLE._replace(loads_if=("force-for-plugin", "true"))


def _component(folder: str, key: str, kind: FileKind, listing: Listing | None) -> list[Place]:
    """The manifest may name files or folders in place of the usual one."""
    usual = borrowed(f"{folder}/**.md", kind, listing)._replace(replaced_by=key)
    return [usual, *(named_by(key, each, kind, listing) for each in ("{}", "{}/**.md"))]


HOST = Host(
    "Claude Code plugin",
    "code.claude.com/docs: plugins-reference",
    "2026-08",
    "read",
    [
        borrowed("skills/*/SKILL.md", SKILL, _SKILLS),
        borrowed("SKILL.md", SKILL, _SKILLS)._replace(
            unless=("skills/*/SKILL.md",), replaced_by="skills"
        ),
        *(named_by("skills", each, SKILL, _SKILLS) for each in ("{}/SKILL.md", "{}/*/SKILL.md")),
        *_component("commands", "commands", COMMAND, _SKILLS),
        *_component("agents", "agents", AGENT, _AGENTS),
        *_component("output-styles", "outputStyles", _FORCED_STYLE, None),
    ],
    signs=(_MANIFEST,),
    model="claude",
    searches="signed",
    settings=SettingsFiles((_MANIFEST,)),
    program="Claude Code",
)
