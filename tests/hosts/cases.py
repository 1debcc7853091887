"""Small projects on which the real hosts are recorded.

Each § becomes a word that stands nowhere else, so that a request shows which text it holds.
"""

from pathlib import Path
from typing import NamedTuple

from tests.tokenizers.reference import reference

USE = "Use this when the user asks to plan, review or publish a release, with its notes and tags. "
CODEX_CONFIG = ".codex/config.toml"
DESCRIBED = {CODEX_CONFIG: "[features]\nomit_skill_descriptions = false\n"}
CODEX_LABELS = len(
    reference().encode("# AGENTS.md instructions for \n\n<INSTRUCTIONS>\n</INSTRUCTIONS>\n")
)
"""The tokens that Codex puts around AGENTS.md at the root, less the root's own path."""


class Case(NamedTuple):
    host: str
    files: dict
    folder: str = "."
    not_loaded: tuple = ()
    """The files in which `check` must report `not-loaded`."""
    in_git: bool = True
    is_trusted: bool = True
    bare: dict | None = None
    """Settings that change the host's own prompt, and so belong to the project with no text too."""


def rules(count):
    return "# Rules\n\n" + "- Rule §: keep the café build green and the tests quick.\n" * count


def skill(name, description=f"§ {USE}", more=""):
    return f"---\nname: {name}\ndescription: {description}\n{more}---\n\nFollow §.\n"


def skills(folder, count):
    text = f"§ {USE * 3}§"
    return {f"{folder}/s{n:03}/SKILL.md": skill(f"s{n:03}", text) for n in range(count)}


def odd_skills(folder):
    """Skills as people write them, with one oddity each."""
    texts = {
        "plain": skill("plain"),
        "plain/inner": skill("inner"),
        "group/deep": skill("deep"),
        "a/b/c/d/e/sixth": skill("sixth"),
        "a/b/c/d/e/f/seventh": skill("seventh"),
        ".hidden": skill("hidden"),
        "ignored": skill("ignored"),
        "renamed": skill("another"),
        "when": skill("when", more=f"when_to_use: § {USE}\n"),
        "manual": skill("manual", more="disable-model-invocation: true\n"),
        "policy": skill("policy"),
        "long": skill("long", f"§ {USE * 14}§"),
        "long-name": skill("n" * 70),
        "compatibility": skill("compatibility", more=f"compatibility: {'x ' * 300}\n"),
        "block": skill("block", "|\n  § First line\n  § second line"),
        "crlf": skill("crlf").replace("\n", "\r\n"),
        "bom": "\ufeff" + skill("bom"),
        "colon": skill("colon", "§ Use when: you release"),
        "colon-below": skill("colon-below", "§ Use\n  when: you release"),
        "bracket": skill("bracket", "[§] Use it"),
        "hint": skill("hint", more="argument-hint: [file] [format]\n"),
        "unclosed": skill("unclosed", '"§ Use it'),
        "tab": skill("tab", more="metadata:\n\tby: us\n"),
        "twice": skill("twice", more="description: § Again\n"),
        "list": skill("list", "\n  - §"),
        "null": skill("nothing", ""),
        "empty": skill("empty", '""'),
        "no-description": "---\nname: no-description\n---\n§\n",
        "no-name": "---\ndescription: § Use it.\n---\n§\n",
        "no-front-matter": "# Release\n\n§\n",
        "late-front-matter": "\n" + skill("late"),
    }
    return {
        **{f"{folder}/{name}/SKILL.md": text for name, text in texts.items()},
        f"{folder}/policy/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
        ".gitignore": f"{folder}/ignored/\n",
        "shared/linked/SKILL.md": skill("linked"),
        f"{folder}/linked": Path("../../shared/linked"),
        "shared/file.md": skill("file-link"),
        f"{folder}/file-link/SKILL.md": Path("../../../shared/file.md"),
    }


def odd_yaml(folder):
    """Skills whose front matter takes YAML's rarer forms, meant or not."""
    texts = {
        "quoted": '---\n"name": quoted\n"description": § Use it\n---\n§\n',
        "spaced": "---\nname : spaced\ndescription : § Use it\n---\n§\n",
        "indented": "---\n  name: indented\n  description: § Use it\n---\n§\n",
        "flow": "---\n{name: flow, description: § Use it}\n---\n§\n",
        "below": skill("below", f"\n  § {USE}\n  {USE}"),
        "comment": skill("comment", f"# Why\n  § {USE}"),
        "table": skill("table", "\n  Use when: § asked"),
        "2048": skill("2048"),
        "true": skill("truth", "true"),
        "repeated": skill("repeated", more="license: MIT\nlicense: MIT\n"),
        "final-colon": skill("final-colon", "§ Use it for:"),
        "two-colons": skill("two-colons", "§ Note: use it for:"),
    }
    return {f"{folder}/{name}/SKILL.md": text for name, text in texts.items()}


def among(folder, names):
    return tuple(f"{folder}/{name}/SKILL.md" for name in names.split())


_UNLISTED = "no-description no-front-matter late-front-matter"
_GROUPED = "group/deep a/b/c/d/e/sixth a/b/c/d/e/f/seventh"
_INVALID = "colon-below unclosed twice list null"
_CODEX_SKIPS = among(".agents/skills", f"{_UNLISTED} {_INVALID} bom empty file-link long-name tab")
_GEMINI_IMPORTS = """\
---
key: §
---
@README
@docs/plain
@_under.md
@01-intro.md
@twice.md and @twice.md
@comma.md, then §
<!-- @commented.md -->
`@code.md` and a stray ` before @swallowed.md

and its ` end.

~~~
@tilde.md
~~~

    @indented.md

@./missing.md
@d1.md
"""
_IMPORTED = "README docs/plain _under.md 01-intro.md twice.md comma.md commented.md code.md"
_IMPORTED += " swallowed.md tilde.md indented.md d7.md"

CASES = {
    "codex cuts a chain": Case(
        "codex",
        {"AGENTS.md": rules(300), "a/AGENTS.md": rules(300), "a/b/AGENTS.md": rules(5)},
        "a/b",
    ),
    "codex counts CRLF and a BOM": Case(
        "codex", {"AGENTS.md": "\ufeff" + rules(520).replace("\n", "\r\n")}
    ),
    "codex takes overrides and fallbacks": Case(
        "codex",
        {
            CODEX_CONFIG: 'project_doc_fallback_filenames = ["TEAM.md", "CLAUDE.md"]\n',
            "AGENTS.md": rules(3),
            "AGENTS.override.md": "\n",
            "a/AGENTS.md": "---\nkey: §\n---\n<!-- § -->\nSee @doc.md\n",
            "a/doc.md": "§\n",
            "a/TEAM.md": rules(3),
            "a/b/TEAM.md": rules(3),
            "a/b/CLAUDE.md": rules(3),
            "a/b/c/CLAUDE.md": f"<!-- § -->\n@../../doc.md\n{rules(600)}",
        },
        "a/b/c",
    ),
    "codex takes an ignored override": Case(
        "codex",
        {".gitignore": "*.override.md\n", "AGENTS.override.md": rules(90), "AGENTS.md": rules(9)},
    ),
    "codex heeds a raised limit": Case(
        "codex", {CODEX_CONFIG: "project_doc_max_bytes = 40000\n", "AGENTS.md": rules(700)}
    ),
    "codex reads one folder outside git": Case(
        "codex", {"AGENTS.md": rules(300), "a/AGENTS.md": rules(300)}, "a", in_git=False
    ),
    "codex sends what its settings hold": Case(
        "codex",
        {
            CODEX_CONFIG: f'developer_instructions = """\n{rules(40)}"""\n'
            'model_instructions_file = "../prompts/base.md"\n',
            "prompts/base.md": rules(50),
            "AGENTS.md": rules(5),
            ".codex/agents/reviewer.toml": f'name = "reviewer"\ndescription = "§ {USE}"\n'
            'developer_instructions = "§"\n',
        },
        bare={
            ".codex/agents/x.toml": 'name = "x"\ndescription = "x"\ndeveloper_instructions = "x"\n'
        },
    ),
    "codex lists odd skills": Case(
        "codex",
        {
            **odd_skills(".agents/skills"),
            **skills("a/.agents/skills", 60),
            ".codex/skills/plain/SKILL.md": skill("plain"),
            ".claude/skills/claude/SKILL.md": skill("claude"),
        },
        "a",
        _CODEX_SKIPS,
    ),
    "codex describes odd skills": Case(
        "codex", odd_skills(".agents/skills") | DESCRIBED, ".", _CODEX_SKIPS, bare=DESCRIBED
    ),
    "codex lists many skills": Case("codex", skills(".agents/skills", 120)),
    "codex shortens descriptions": Case(
        "codex", skills(".agents/skills", 120) | DESCRIBED, bare=DESCRIBED
    ),
    "codex drops skills": Case(
        "codex",
        {CODEX_CONFIG: "[skills]\nmax_context_tokens = 600\n", **skills(".agents/skills", 90)},
    ),
    "codex labels a small project": Case(
        "codex",
        {"AGENTS.md": rules(2), "a/AGENTS.md": rules(1), ".agents/skills/a/SKILL.md": skill("a")},
        "a",
    ),
    "codex reads odd YAML": Case(
        "codex",
        odd_yaml(".agents/skills") | DESCRIBED,
        not_loaded=among(".agents/skills", "table final-colon"),
        bare=DESCRIBED,
    ),
    "codex turns things off": Case(
        "codex",
        {
            CODEX_CONFIG: f'developer_instructions = """\n{rules(9)}"""\n'
            "project_doc_max_bytes = 0\nskills.include_instructions = false\n",
            "AGENTS.md": rules(3),
            ".agents/skills/a/SKILL.md": skill("a"),
        },
    ),
    "gemini follows imports": Case(
        "gemini-cli",
        {
            "GEMINI.md": _GEMINI_IMPORTS + rules(120),
            **dict.fromkeys(_IMPORTED.split(), rules(3)),
            **{f"d{n}.md": f"§ @d{n + 1}.md\n" for n in range(1, 7)},
        },
        not_loaded=("GEMINI.md",),
    ),
    "gemini replaces words": Case(
        "gemini-cli",
        {
            "GEMINI.md": "§ Use @tanstack/query, import from @/lib/api, look in @docs and ask "
            "@alice first.\n" * 30,
            "docs/a.md": "§",
        },
        not_loaded=("GEMINI.md",),
    ),
    "gemini goes round a cycle": Case(
        "gemini-cli", {"GEMINI.md": f"@a.md\n{rules(60)}", "a.md": "§ @GEMINI.md\n"}
    ),
    "gemini looks above but for skills": Case(
        "gemini-cli",
        {
            **dict.fromkeys(["GEMINI.md", "a/GEMINI.md", "a/b/GEMINI.md"], rules(70)),
            **dict.fromkeys([".gemini/GEMINI.md", "AGENTS.md"], rules(3)),
            ".gemini/settings.json": {"context": {"fileName": "AGENTS.md"}},
            ".gemini/skills/top/SKILL.md": skill("top"),
            "a/.gemini/skills/near/SKILL.md": skill("near"),
        },
        "a",
    ),
    "gemini heeds its settings": Case(
        "gemini-cli",
        {
            ".gemini/settings.json": '{\n  // Ours\n  "context": {"fileName": ["AGENTS.md"]},\n'
            '  "skills": {"disabled": ["OFF"]}\n}\n',
            "AGENTS.md": "§ Ask @alice.\n@big.md\n",
            "big.md": rules(250),
            "GEMINI.md": rules(3),
            ".gemini/skills/off/SKILL.md": skill("off"),
            ".gemini/agents/reviewer.md": skill("reviewer"),
            ".gemini/commands/ship.toml": 'description = "§"\nprompt = "§"\n',
        },
        not_loaded=("AGENTS.md",),
    ),
    "gemini lists odd skills": Case(
        "gemini-cli",
        {**odd_skills(".gemini/skills"), ".agents/skills/plain/SKILL.md": skill("plain")},
        not_loaded=among(".gemini/skills", f"{_UNLISTED} no-name {_GROUPED}"),
    ),
    "gemini lists many skills": Case("gemini-cli", skills(".gemini/skills", 120)),
    "gemini labels a small project": Case(
        "gemini-cli", {"GEMINI.md": rules(2), "a/GEMINI.md": rules(1), "a/b/GEMINI.md": "\n"}, "a/b"
    ),
    "gemini reads odd YAML": Case("gemini-cli", odd_yaml(".gemini/skills")),
    "gemini turns things off": Case(
        "gemini-cli",
        {
            ".gemini/settings.json": {"skills": {"enabled": False}},
            "GEMINI.md": rules(3),
            ".gemini/skills/a/SKILL.md": skill("a"),
        },
    ),
    "gemini takes a linked file once": Case(
        "gemini-cli",
        {"GEMINI.md": rules(3), "a/GEMINI.md": Path("../GEMINI.md")},
        "a",
    ),
    "opencode loads all of a chain": Case(
        "opencode",
        {
            "AGENTS.md": f"{rules(600)}@doc.md\n",
            **dict.fromkeys(["doc.md", "CLAUDE.md", "a/AGENTS.md", "a/b/AGENTS.md"], rules(3)),
        },
        "a",
    ),
    "opencode falls back": Case(
        "opencode",
        {
            "CLAUDE.md": f"<!-- § -->\n@doc.md\n{rules(60)}",
            **dict.fromkeys(["doc.md", "CONTEXT.md", "a/CLAUDE.md"], rules(3)),
        },
        "a",
    ),
    "opencode falls back in all folders or none": Case(
        "opencode", {"AGENTS.md": rules(3), "a/CLAUDE.md": rules(3)}, "a"
    ),
    "opencode heeds its settings": Case(
        "opencode",
        {
            "opencode.jsonc": '{\n  // Ours\n  "instructions": ["docs/**/*.{md,txt}", "ONE.md",],\n'
            '  "permission": {"skill": {"den*": "deny"}},\n}\n',
            "docs/a/b.md": f"---\nkey: §\n---\n{rules(60)}",
            **dict.fromkeys(["docs/c.txt", "docs/d.rst", "ONE.md", "a/ONE.md"], rules(9)),
            ".opencode/skill/denied/SKILL.md": skill("denied"),
            ".opencode/skill/own/SKILL.md": skill("own"),
            ".claude/skills/claude/SKILL.md": skill("claude"),
            ".opencode/agents/reviewer.md": "---\ndescription: § Reviews.\n---\n§\n",
            ".opencode/agents/main.md": "---\ndescription: §\nmode: primary\n---\n§\n",
            ".opencode/agent/off.md": "---\ndescription: §\ndisable: true\n---\n§\n",
            ".opencode/commands/ship.md": "---\ndescription: §\n---\n§\n",
        },
        "a",
    ),
    "opencode lists odd skills": Case(
        "opencode",
        {
            **odd_skills(".agents/skills"),
            "opencode.json": {},
            **{
                f"{each}/skills/twin/SKILL.md": skill("twin", USE)
                for each in (".agents", ".claude")
            },
        },
        not_loaded=among(".agents/skills", f"{_UNLISTED} {_INVALID} no-name bracket hint"),
    ),
    "opencode lists many skills": Case("opencode", skills(".opencode/skills", 120)),
    "opencode labels a small project": Case(
        "opencode", {"AGENTS.md": rules(2), "a/AGENTS.md": rules(1)}, "a"
    ),
    "opencode reads odd YAML": Case(
        "opencode",
        odd_yaml(".opencode/skills"),
        not_loaded=among(".opencode/skills", "table 2048 true repeated"),
    ),
    "opencode turns things off": Case(
        "opencode",
        {
            "opencode.json": {"tools": {"skill": False}},
            "AGENTS.md": rules(3),
            ".opencode/skills/a/SKILL.md": skill("a"),
        },
    ),
    "opencode looks further": Case(
        "opencode",
        {
            "opencode.json": {
                "instructions": ["[a-b].md", "d[!1].md"],
                "skills": {"paths": ["our"]},
            },
            **dict.fromkeys(["b.md", "c.md", "d1.md", "d2.md"], rules(3)),
            "our/group/a/SKILL.md": skill("a"),
            ".opencode/agents/build.md": f"---\ndescription: §\n---\n{rules(3)}",
            ".opencode/agents/quiet.md": "§\n",
        },
    ),
}
