"""Where each host looks for instructions, inside the project."""

from collections.abc import Iterator
from pathlib import Path

from promptsize.base.files import Files, folders_down_to, is_inside
from promptsize.formats.agents.chains import codex_file
from promptsize.model.hosts.catalogue import OPENCLAW_FILES
from promptsize.project.project import Project

_CLAUDE_MD = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
# In every folder from the root down. `*/` is one level of folders, and `**` is any depth.
_INSTRUCTIONS = {
    "claude-code": (
        *_CLAUDE_MD,
        ".claude/rules/**.md",
        ".claude/commands/**.md",
        ".claude/agents/**.md",
    ),
    "codex": (),
    "copilot": (
        ".github/copilot-instructions.md",
        ".github/instructions/**.instructions.md",
        "AGENTS.md",
    ),
    "cursor": (".cursorrules", ".cursor/rules/**.mdc", "AGENTS.md"),
    "gemini-cli": ("GEMINI.md",),
    "windsurf": (".windsurfrules", ".devin/rules/**.md", ".windsurf/rules/**.md", "AGENTS.md"),
}
_SKILL_HOMES = {
    "claude-code": (".claude",),
    "codex": (".agents", ".codex"),
    "copilot": (".github", ".claude", ".agents"),
    "cursor": (".cursor", ".agents", ".claude", ".codex"),
    "gemini-cli": (".gemini", ".agents"),
    "windsurf": (".devin", ".windsurf", ".agents"),
}


def found_by(host: str, folder: Path, project: Project) -> list[Path]:
    files, root = project.files, project.lookup.root(folder)
    folders = folders_down_to(folder, root)

    def matching(patterns: tuple[str, ...], places: list[Path] = folders) -> list[Path]:
        paths = (
            path
            for place in places
            for pattern in patterns
            for path in _matching(files, place, pattern, root)
        )
        return [path for path in paths if files.is_file(path) and is_inside(files, path, root)]

    if host == "openclaw":
        return matching((*OPENCLAW_FILES, "skills/*/SKILL.md"), [folder])
    skills = (f"{home}/skills/*/SKILL.md" for home in _SKILL_HOMES[host])
    found = matching((*_INSTRUCTIONS[host], *skills))
    if host == "codex":
        return [*filter(None, (codex_file(each, files.is_file) for each in folders)), *found]
    if host == "claude-code" and not matching(_CLAUDE_MD):
        return [*matching(("AGENTS.md",)), *found]
    return found


def _matching(files: Files, folder: Path, pattern: str, root: Path) -> Iterator[Path]:
    parent, star, rest = pattern.partition("*")
    start = folder / parent
    if not star:
        yield start
    elif files.is_folder(start) and is_inside(files, start, root):
        # Skills are often shared between hosts by links, which git doesn't look behind.
        names = files.below(root / files.resolve(start).relative_to(files.resolve(root)))
        if rest.startswith("*"):
            yield from (start / name for name in names if name.lower().endswith(rest[1:]))
        else:
            children = dict.fromkeys(name.partition("/")[0] for name in names)
            yield from (start / f"{child}{rest}" for child in children)
