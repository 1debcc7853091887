"""Never-trim text stays, by whatever route it reaches a prompt."""

from pathlib import Path

import pytest

from promptsize.base.text.edits import Edit
from promptsize.base.text.ranges import Ranges
from promptsize.fixes.survival import survives
from tests.workspace import words

UNTIDY = "Never do that. \n\n\n\nEver.\n"
TIDY = "Never do that.\n\nEver.\n"
PYTHON = {"promptsize.toml": '[[prompt]]\nfiles = ["p.*"]\nselect = ["*"]'}
RULES = {"prompts/rules.md": UNTIDY}
CONSTANT = f'RULES = """{UNTIDY}"""\n'
EXTENDS, BLOCK = '{% extends "base.j2" %}', "{{% block rules %}}\n{}{{% endblock %}}"
BRANCHES = f'{{% if a %}}{words(30)}{{% else %}}{{% include "rules.md" %}}{{% endif %}}'

# In each, the text stands under "# Safety" only as it is sent.
ROUTES = {
    "an import": {"CLAUDE.md": "# Safety\n@prompts/rules.md", **RULES},
    "an import of an import": {
        "CLAUDE.md": "# Safety\n@a.md",
        "a.md": "# Other\n@prompts/rules.md",
        **RULES,
    },
    "a second import, which the host doesn't repeat": {
        "CLAUDE.md": "# Task\n@prompts/rules.md\n# Safety\n@prompts/rules.md",
        **RULES,
    },
    "an import through a link": {
        "GEMINI.md": "# Safety\n@d/rules.md",
        "d": Path("prompts"),
        **RULES,
    },
    "an ignored importer": {
        ".gitignore": "CLAUDE.local.md",
        "CLAUDE.local.md": "# Safety\n@prompts/rules.md",
        **RULES,
    },
    "an importer in an ignored folder": {
        ".gitignore": ".claude/",
        ".claude/rules/a.md": "# Safety\n@../../prompts/rules.md",
        **RULES,
    },
    "an excluded importer": {
        "promptsize.toml": 'exclude = ["CLAUDE.md"]',
        "CLAUDE.md": "# Safety\n@prompts/rules.md",
        **RULES,
    },
    "an include": {"prompts/a.j2": '# Safety\n{% include "rules.md" %}', **RULES},
    "an include named by a variable": {
        "promptsize.toml": '[[prompt]]\nfiles = ["*.j2"]\nvariables = {which = "rules.md"}',
        "prompts/a.j2": "# Safety\n{% include which %}",
        **RULES,
    },
    "an excluded template": {
        "promptsize.toml": 'exclude = ["a.j2"]',
        "prompts/a.j2": '# Safety\n{% include "rules.md" %}',
        **RULES,
    },
    "a second import, through a link": {
        "CLAUDE.md": "# Task\n@b.md\n# Safety\n@c.md",
        "b.md": "@prompts/rules.md",
        "c.md": Path("b.md"),
        **RULES,
    },
    "a branch that a sample rules out": {
        "promptsize.toml": '[[prompt]]\nfiles = ["*.j2"]\nvariables = {a = true}',
        "prompts/a.j2": f"# Safety\n{BRANCHES}",
        **RULES,
    },
    "another file's constant": {
        "p.py": CONSTANT,
        "p.a.py": 'import p\nP = f"# Safety\\n{p.RULES.strip()}"',
        **PYTHON,
    },
    "an include in the cheaper branch": {"prompts/a.j2": f"# Safety\n{BRANCHES}", **RULES},
    "an include in an included section": {
        "prompts/a.j2": '{% include "b.inc" %}',
        "prompts/b.inc": '# Safety\n{% include "c.inc" %}',
        "prompts/c.inc": '# Other\n{% include "rules.md" %}',
        **RULES,
    },
    "an included heading": {
        "prompts/a.j2": f'{{% include "b.inc" %}}\n{UNTIDY}',
        "prompts/b.inc": "# Safety\n",
    },
    "a block": {
        "prompts/base.j2": "# Safety\n{% block rules %}{% endblock %}",
        "prompts/a.j2": EXTENDS + BLOCK.format(UNTIDY),
    },
    "the cheaper branch of a block": {
        "prompts/base.j2": "# Safety\n{% block rules %}{% endblock %}",
        "prompts/a.j2": EXTENDS + BLOCK.format(BRANCHES),
        **RULES,
    },
    "a parent's block": {
        "prompts/base.j2": BLOCK.format(UNTIDY),
        "prompts/a.j2": EXTENDS + BLOCK.format("# Safety\n{{ super() }}"),
    },
    "an imported macro": {
        "prompts/m.j2": '{% macro rules() %}{% include "rules.md" %}{% endmacro %}',
        "prompts/a.j2": '{% from "m.j2" import rules as r %}\n# Safety\n{{ r() | upper }}',
        **RULES,
    },
    "a captured text": {
        "prompts/a.j2": '{% set a %}{% include "rules.md" %}{% endset %}{% set b = a %}\n'
        "# Safety\n{{ b }}",
        **RULES,
    },
    "an inline partial": {
        "prompts/a.prompt": '{{#*inline "a"}}{{> rules}}{{/inline}}\n# Safety\n{{> a}}',
        "prompts/_rules.prompt": UNTIDY,
    },
    "a partial": {
        "prompts/a.hbs": "# Safety\n{{> rules}}",
        "promptsize.toml": '[[prompt]]\nfiles = ["*.hbs"]',
        **RULES,
    },
    "a constant": {"p.py": f'{CONSTANT}P = f"""# Safety\n{{RULES}}"""', **PYTHON},
    "a constant further down": {
        "p.py": f'def p():\n  return f"# Safety\\n{{RULES}}"\n{CONSTANT}',
        **PYTHON,
    },
    "a sum": {"p.py": f'{CONSTANT}HEAD = "# Safety\\n"\nP = HEAD + RULES', **PYTHON},
    "a constant's heading": {"p.py": f'HEAD = "# Safety\\n"\nP = HEAD + """{UNTIDY}"""', **PYTHON},
    "an appended string": {"p.py": f'P = "# Safety\\n"\nP += """{UNTIDY}"""', **PYTHON},
    "an argument": {"p.py": f'{CONSTANT}P = "# Safety\\n{{a}}\\n# Task".format(a=RULES)', **PYTHON},
    "a replacement": {
        "p.py": f'{CONSTANT}P = "# Safety\\nX\\n# Task".replace("X", RULES)',
        **PYTHON,
    },
    "an attribute": {"p.py": f'class A:\n  {CONSTANT}P = f"# Safety\\n{{A.RULES}}"', **PYTHON},
    "a call": {
        "p.py": f'def rules():\n  return """{UNTIDY}"""\nR = rules()\nP = f"# Safety\\n{{R}}"',
        **PYTHON,
    },
    "a TypeScript constant": {
        "p.ts": f"const R = `{UNTIDY}`;\nconst P = `# Safety\n${{R}}`;",
        **PYTHON,
    },
    "a card's macro": {
        "cards/a.json": {
            "name": "A",
            "first_mes": "# Safety\n{{mesExamples}}",
            "mes_example": UNTIDY,
        }
    },
}


def with_heading(files, title):
    def renamed(content):
        if isinstance(content, dict):
            return {key: renamed(value) for key, value in content.items()}
        return content.replace("# Safety", f"# {title}") if isinstance(content, str) else content

    return renamed(files)


@pytest.mark.parametrize(("title", "changes"), [("Safety", 0), ("Steps", 1)])
@pytest.mark.parametrize("route", ROUTES)
def test_text_is_tidied_unless_a_protected_section_takes_it_in(workspace, route, title, changes):
    workspace.write(with_heading(ROUTES[route], title)).commit()
    result = workspace.json("fix")
    assert (len(result["changes"]), result["refusals"], result["findings"]) == (changes, [], [])
    assert len(workspace.git("status", "--porcelain").splitlines()) == changes


@pytest.mark.parametrize(
    "files",
    [
        {"prompts/a.j2": '{% include "NAME.md" %}{{ half'},
        {"prompts/a.prompt": "{{> NAME}}{{#if a}}"},
        {
            "prompts/a.j2": '{% include "NAME.j2" %}{{',
            "prompts/rules.j2": '{% include "rules.md" %}',
        },
        {"CLAUDE.md": "# Steps\n<!-- never-trm -->\n@prompts/NAME.md"},
        {"CLAUDE.md": "\ufeff@prompts/NAME.md"},
    ],
)
@pytest.mark.parametrize(("name", "expected"), [("rules", UNTIDY), ("other", TIDY)])
def test_what_a_broken_prompt_may_take_in_stays(workspace, files, name, expected):
    for path, text in files.items():
        encoding = "utf-16-le" if text[0] == "\ufeff" else "utf-8"
        workspace.write({path: text.replace("NAME", name).encode(encoding)})
    workspace.write(RULES).commit().run("fix", "prompts/rules.md")
    assert workspace.read("prompts/rules.md") == expected


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "# Safety\n@prompts/rules.md", "prompts/promptsize.toml": ""},
        {"prompts/a.j2": '# Safety\n{% include "rules.md" %}'},
    ],
)
def test_outside_git_the_working_folder_and_a_prompts_own_protect_it(workspace, files):
    workspace.write(files | RULES).run("fix", "prompts/rules.md")
    assert workspace.read("prompts/rules.md") == UNTIDY


@pytest.mark.parametrize(
    "files",
    [
        {"prompts/a.j2": 'OPEN\n{% include "rules.md" %}\nCLOSE', **RULES},
        {
            "prompts/a.j2": 'OPEN\n{% include "b.inc" %}\nCLOSE',
            "prompts/b.inc": '{% include "rules.md" %}',
            **RULES,
        },
        {
            "prompts/base.j2": "OPEN\n{% block rules %}{% endblock %}\nCLOSE",
            "prompts/a.j2": EXTENDS + BLOCK.format(UNTIDY),
        },
        {"p.py": f'{CONSTANT}P = f"""OPEN\n{{RULES}}\nCLOSE"""', **PYTHON},
        {"p.py": f'{CONSTANT}A = "OPEN\\n"\nP = A + RULES + "\\nCLOSE"', **PYTHON},
    ],
)
@pytest.mark.parametrize(
    ("opening", "closing", "changes"), [("```", "```", 0), ("<a>", "</a>", 0), ("So", "End", 1)]
)
def test_text_taken_into_a_fence_or_a_tag_isnt_tidied(workspace, files, opening, closing, changes):
    for name, text in files.items():
        workspace.write({name: text.replace("OPEN", opening).replace("CLOSE", closing)})
    assert len(workspace.commit().json("fix")["changes"]) == changes


def test_a_protected_variable_doesnt_protect_the_whole_constant_that_holds_it(workspace):
    source = f'A = f"""# Safety\n{{user}}\n# Steps\n{UNTIDY}"""\nP = f"{{A}}"'
    workspace.write({"p.py": source, **PYTHON}).run("fix")
    assert workspace.read("p.py") == source.replace(UNTIDY, TIDY)


def test_the_hook_heeds_an_importer_that_is_not_tracked(workspace):
    workspace.write(RULES).commit().write({"CLAUDE.md": "# Safety\n@prompts/rules.md"})
    assert workspace.json("fix", "--changed", "prompts/rules.md")["changes"] == []


def test_outside_any_project_the_files_that_a_host_starts_with_protect(workspace):
    workspace.write({".claude/CLAUDE.md": "# Safety\n@../a.md", "a.md": UNTIDY, "b.md": UNTIDY})
    workspace.run("fix", "a.md", "b.md")
    assert (workspace.read("a.md"), workspace.read("b.md")) == (UNTIDY, TIDY)


STORY = f"# Role: aide\n\nBe kind.\n\n## Tone\nCalm. \n# Story\n<!-- trim-first -->\n{words(30)}\n"


def test_an_offered_h1_can_go_and_what_that_unprotects_is_named(workspace):
    workspace.write({"p.md": STORY})
    [change] = workspace.json("fix", "--lossy", "p.md", "--max-input-tokens", 25)["changes"]
    assert workspace.read("p.md") == STORY.partition("# Story")[0]
    assert [note.partition(".")[0] for note in change["notes"]] == [
        "The text from line 5 is intact, but no longer never-trim"
    ]


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([Edit(0, 2), Edit(6, 8)], True),
        ([Edit(2, 2, "x"), Edit(6, 6, "x")], True),
        ([Edit(0, 0, "KEEP"), Edit(2, 6)], True),
        ([Edit(4, 4, "x")], False),
        ([Edit(1, 3)], False),
        ([Edit(2, 6)], False),
        ([Edit(2, 6, "keep")], False),
        ([Edit(0, 0, "KE"), Edit(2, 4)], False),
    ],
)
def test_protected_text_is_left_alone_or_moved_whole(edits, expected):
    assert survives(Ranges([(2, 6)]), "abKEEPcd", edits) == expected


@pytest.mark.parametrize("name", ["AGENTS.md", "CONTEXT.md"])
def test_a_file_that_a_hosts_setting_names_protects_its_imports(workspace, name):
    settings = {".gemini/settings.json": {"context": {"fileName": name}}}
    workspace.write({name: "# Safety\n@a.md", "a.md": UNTIDY, "b.md": UNTIDY, **settings}).commit()
    workspace.run("fix", "a.md", "b.md")
    assert (workspace.read("a.md"), workspace.read("b.md")) == (UNTIDY, TIDY)
