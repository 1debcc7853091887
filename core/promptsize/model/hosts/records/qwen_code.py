"""Qwen Code, which began as a fork of Gemini CLI."""

from promptsize.model.hosts.kinds import NOTHING, WHOLE, FileKind
from promptsize.model.hosts.record import Host, Place, SettingsFiles, borrowed, named_by, skills_in

_QWEN_MD = WHOLE._replace(imports="qwen")
_RULE = FileKind("other", strips_comments=True, loads_if=("paths", NOTHING))
_NAMES = "context.fileName"

HOST = Host(
    "Qwen Code",
    "@qwen-code/qwen-code 0.15.10; QwenLM/qwen-code: memory.md",
    "2027-01",
    "read",
    [
        named_by(_NAMES, "{}", _QWEN_MD),
        Place("QWEN.md", _QWEN_MD, replaced_by=_NAMES),
        borrowed("AGENTS.md", _QWEN_MD)._replace(replaced_by=_NAMES),
        Place(".qwen/QWEN.local.md", _QWEN_MD),
        Place(".qwen/rules/**.md", _RULE),
        *skills_in(".qwen/skills", ".agents/skills"),
    ],
    signs=(".qwen", "QWEN.md"),
    model="qwen",
    settings=SettingsFiles((".qwen/settings.json",)),
)
