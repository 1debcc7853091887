"""Kilo Code, which is built on OpenCode and still loads the rules of its earlier versions."""

from promptsize.model.hosts.kinds import WHOLE
from promptsize.model.hosts.record import Host, Place, SettingsFiles, skills_in
from promptsize.model.hosts.records.opencode import INSTRUCTIONS, SKILLS

_FOLDERS = (".kilo", ".kilocode")
_MODES = ("code", "architect", "ask", "debug", "orchestrator")
_SETTINGS = ("kilo.jsonc", "kilo.json")
# Its manual asks for both, and says no more of what it skips.
_SKILLS = SKILLS._replace(skips=("no-front-matter", "no-name", "no-description"))

HOST = Host(
    "Kilo Code",
    "Kilo-Org/kilocode: rules-migrator.ts and the manual's skills.md",
    "2027-01",
    "read",
    [
        *INSTRUCTIONS,
        *(Place(f"{folder}/rules/*.md", WHOLE) for folder in _FOLDERS),
        Place(".kilocoderules", WHOLE),
        # It loads every mode's rules, whichever mode it is in.
        *(Place(f"{folder}/rules-{mode}/*.md", WHOLE) for folder in _FOLDERS for mode in _MODES),
        *skills_in(".kilo/skills", ".agents/skills", ".claude/skills", listing=_SKILLS),
    ],
    signs=(*_FOLDERS, *_SETTINGS),
    falls_back_once=True,
    settings=SettingsFiles((*(f".kilo/{name}" for name in _SETTINGS), *_SETTINGS), inherited=True),
)
