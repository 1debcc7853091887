import pytest

import promptsize
from promptsize.base.text.edits import apply_edits
from promptsize.fixes.quick_fixes import QuickFixes
from promptsize.project.project import Project
from tests.workspace import pointed_at, words

ENTRY = '[[prompt]]\nfiles = ["*.md"]\n'


def check_mistakes(workspace, marked, *advice, name="promptsize.toml"):
    """Each «culprit» is the exact range of one invalid-config finding, and there are no others."""
    workspace.write({name: marked.replace("«", "").replace("»", ""), "SOUL.md": "word"})
    findings = promptsize.check(".").findings
    culprits = [piece.partition("»")[0] for piece in marked.split("«")[1:]]
    assert [(f.rule, pointed_at(f)) for f in findings] == [
        ("invalid-config", culprit) for culprit in culprits
    ]
    for words_of_advice, finding in zip(advice, findings, strict=False):
        assert words_of_advice in finding.message


@pytest.mark.parametrize(
    "case",
    [
        ('[budget]\nmax_input_tokens = «"8k"»', "whole number"),
        ("[budget]\nmax_input_tokens = «-1»", "0 or more"),
        ("[budget]\nmax_lines = «true»\nmax_bytes = «1.5»\nwarn_at = «90»",),
        ("[budget]\nwarn_at = «nan»",),
        ("[budget]\n«max_imput_tokens» = 5", 'Did you mean "max_input_tokens"?'),
        ("[«budgets»]\nmax_input_tokens = 5", 'Did you mean "budget"?'),
        ("«max_input_tokens» = 5", "under [budget]"),
        ("[budget]\nmax_context = 100\nmax_response_tokens = «101»", "no room"),
        (f"[budget]\nmax_context = 100\n{ENTRY}max_response_tokens = «100»", "no room"),
        (f"[budget]\nmax_response_tokens = 300\n{ENTRY}max_context = «200»", "no room"),
        ('[budget]\nmodel = «"gtp-4o"»', "gpt-4o"),
        ('[budget.sillytavern]\nmodel = «"gtp-4o"»', "gpt-4o"),
        ("[budget]\nmax_context = 9\nsillytavern = { «max_context» = 8 }", "set differently"),
        ('[budget]\ntokenizer = «"o200k"»', "o200k_base"),
        ('[budget]\ntokenizer = «"../tokenizer.json"»', "outside"),
        ('[budget]\nmodel = "gpt-4o"\n«tokenizer» = "estimate"', "one setting"),
        ('# é😀\nbudget = { "max_lines" = «"é"», «nope» = 1 }',),
        ('budget.sections."A b" = «"x"»',),
        (f'{ENTRY}{ENTRY}never_trim = [\n  # why\n  "!Role",\n  «3»,\n]',),
        ('[[prompt]]\nfiles = «"*.md"»', "list of patterns"),
        ("[[«prompt»]]\nmax_lines = 1", "needs files"),
        ('[[prompt]]\n«file» = ["*.md"]', 'Did you mean "files"?'),
        ('[«prompt»]\nfiles = ["*.md"]', "double brackets"),
        ('[[bundle]]\nfiles = ["*.md"]\n«never_trim» = []',),
        ('[rules]\n«near_budget» = "off"\nover-budget = «"warn"»', "near-budget", '"warning"'),
        ('[rules]\nunreadable = «"off"»\ninvalid-config = «"warning"»', "always an error"),
        ("[budget]\nmax_lines = 1\n«max_lines» = 2\nmax_bytes = 3\n", "already exists"),
        ("[budget]\n[rules]\n[«budget»]\n", "already exists"),
        ("# \u2028\n[budget]\nmax_lines = «8k»\n", "Invalid TOML"),
        ('[[prompt]]\nfiles = ["a",«»\n', "ends before"),
        ("\ufeff[budget]\r\nmax_lines = 5\r\n",),
    ],
)
def test_mistakes(workspace, case):
    check_mistakes(workspace, *case)


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("pyproject.toml", "[project]\nx = 1\n[tool.promptsize.budget]\n«max_line» = 1"),
        ("pyproject.toml", "[tool.«promtsize».budget]\nmax_lines = 5"),
        ("pyproject.toml", "[tools.«promptsize».budget]\nmax_lines = 5"),
        ("pyproject.toml", "[«promptsize».budget]\nmax_lines = 5"),
        ("pyproject.toml", '["tool"."promptsize".budget]\nmax_lines = «-5»'),
        ("pyproject.toml", '[project]\ndependencies = ["promptsize"]'),
        ("pyproject.toml", "[tool.promptsize]\nexclude = «8k»\n"),
        ("pyproject.toml", "[tool.ruff]\nbroken = = 1"),
        ("agent.toml", "[prompt]\nmode = 1\n[budget]\nhard_stop = true\nmax_output_tokens = 1"),
        ("agent.toml", "[budget]\nmonthly_limit_cents = 5\n«max_input_token» = 1"),
        ("agent.toml", "[«bugdet»]\nmax_input_tokens = 1"),
        ("agent.toml", "[budget]\nmax_lines = «8k»\n"),
    ],
)
def test_files_shared_with_other_programs(workspace, name, marked):
    check_mistakes(workspace, marked, name=name)


def test_a_mistake_leaves_the_rest_enforced(workspace):
    budget = '[budget]\nmax_lines = "x"\nmodel = "nope"\nmax_input_tokens = 2'
    workspace.write({"promptsize.toml": budget, "AGENTS.md": words(3)})
    assert workspace.findings("AGENTS.md") == [
        "AGENTS.md:1:10 over-budget",
        "promptsize.toml:2:13 invalid-config",
        "promptsize.toml:3:9 invalid-config",
    ]


def limit(tokens, table="budget"):
    return f"[{table}]\nmax_input_tokens = {tokens}\n"


@pytest.mark.parametrize(
    ("files", "flags", "expected"),
    [
        ({}, [], None),
        ({"promptsize.toml": limit(10)}, [], 10),
        ({"promptsize.toml": limit(10)}, ["--max-input-tokens", 7], 7),
        ({"promptsize.toml": limit(10)}, ["--max-input-tokens", 0], None),
        ({"promptsize.toml": limit(10), "a/promptsize.toml": ""}, [], None),
        ({"promptsize.toml": f"{limit(10)}{ENTRY}max_input_tokens = 20\n{ENTRY}"}, [], 20),
        ({"promptsize.toml": f"{limit(50)}max_context = 60\nmax_response_tokens = 20"}, [], 40),
        ({"promptsize.toml": f"{limit(30)}max_context = 60\nmax_response_tokens = 20"}, [], 30),
        ({"pyproject.toml": limit(10, "tool.promptsize.budget"), "a/pyproject.toml": ""}, [], 10),
        ({"a/promptsize.toml": limit(1), "a/agent.toml": limit(2)}, [], 1),
        ({"a/agent.toml": limit(2), "a/pyproject.toml": limit(3, "tool.promptsize.budget")}, [], 2),
        ({"a/agent.toml": "[agent]", "promptsize.toml": limit(10)}, [], 10),
        ({"agent.toml": limit(2)}, [], None),
        ({"promptsize.toml": limit(10), "ci.toml": limit(5)}, ["--config", "ci.toml"], 5),
        ({"promptsize.toml": limit(10), "a/.git": ""}, [], None),
    ],
)
def test_precedence(workspace, files, flags, expected):
    workspace.write({"a/p.md": "word", **files})
    assert workspace.json("count", "a/p.md", *flags)["prompts"][0]["budget"] == expected


def test_model_and_tokenizer_are_one_setting(workspace):
    budget = f'[budget]\ntokenizer = "estimate"\n{ENTRY}model = "gpt-4"'
    workspace.write({"promptsize.toml": budget, "p.md": "word", "p.txt": "word"})
    prompts = workspace.json("count", "p.md", "p.txt")["prompts"]
    assert [(each["tokenizer"], each["exact"]) for each in prompts] == [
        ("cl100k_base", True),
        ("estimate", False),
    ]


@pytest.mark.parametrize(
    ("key", "typed", "meant"), [("model", "gtp-4o", "gpt-4o"), ("tokenizer", "lama3", "llama3")]
)
def test_a_misspelt_model_has_a_quick_fix(workspace, key, typed, meant):
    text = f'[budget]\n{key} = "{typed}"\n'
    path = workspace.write({"promptsize.toml": text}).folder / "promptsize.toml"
    [fix] = QuickFixes(Project.open(), path).at(0, len(text))
    [edits] = fix.changes.values()
    assert apply_edits(text, edits) == text.replace(typed, meant)
