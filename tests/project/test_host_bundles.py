"""A bundle with `host` holds what that host loads, and is treated like any other."""

from pathlib import Path

import pytest

from tests.hosts.cases import CODEX_LABELS
from tests.workspace import Workspace, words

HOST = 'host = "claude-code"'


def budget(*lines, most=100, host=HOST):
    table = "\n".join(["[[bundle]]", host, f"max_input_tokens = {most}", *lines])
    return {"promptsize.toml": f'[budget]\ntokenizer = "o200k_base"\n\n{table}\n'}


def skill(name, listed, folder=".claude/skills"):
    """A skill whose name is one token, and whose description is `listed`."""
    text = f"---\nname: {name}\ndescription: {words(listed)}\n---\n{words(500)}"
    return {f"{folder}/{name}/SKILL.md": text}


def scoped(text):
    return f'---\npaths: ["src/**"]\n---\n{text}'


def the_bundle(workspace, *arguments):
    [bundle] = workspace.json("check", *arguments)["bundles"]
    return bundle


def messages(workspace, *arguments):
    return [(f["rule"], f["message"]) for f in workspace.json("check", *arguments)["findings"]]


@pytest.mark.parametrize(
    ("files", "tokens", "held"),
    [
        ({"CLAUDE.md": words(7), "system.md": "A", **budget()}, 7, ["CLAUDE.md"]),
        (
            {"CLAUDE.md": words(7), ".claude/rules/a.md": words(5),
             ".claude/rules/b.md": scoped(words(90)), "sub/CLAUDE.md": words(90), **budget()},
            12, ["CLAUDE.md", ".claude/rules/a.md"],
        ),
        (
            {"CLAUDE.md": words(7), "sub/CLAUDE.md": words(5), **budget('folder = "sub/"')},
            12, ["CLAUDE.md", "sub/CLAUDE.md"],
        ),
        ({"AGENTS.md": words(7), "CLAUDE.md": Path("AGENTS.md"), **budget()}, 7, ["CLAUDE.md"]),
        # Nothing else shows that this host is in use.
        ({"AGENTS.md": words(7), **budget(host='host = "cursor"')}, 7, ["AGENTS.md"]),
        (
            {"CLAUDE.md": words(7), "more.md": words(3), **budget('files = ["*.md"]')},
            10, ["CLAUDE.md", "more.md"],
        ),
        (
            {**skill("a", 9, "skills"), **skill("b", 4, "skills"),
             **budget("descriptions_only = true", host='files = ["skills/*/SKILL.md"]')},
            15, ["skills/a/SKILL.md", "skills/b/SKILL.md"],
        ),
    ],
)  # fmt: skip
def test_it_holds_what_the_host_loads(workspace, files, tokens, held):
    bundle = the_bundle(workspace.write(files))
    assert (bundle["tokens"], bundle["files"], workspace.findings()) == (tokens, held, [])


def test_its_total_is_the_one_that_explain_gives(workspace):
    files = {"CLAUDE.md": "@a.md", "a.md": words(7), ".claude/rules/b.md": "@../../a.md"}
    workspace.write({**files, **skill("a", 9), "promptsize.toml": f"[[bundle]]\n{HOST}"})
    explained = workspace.json("explain")
    [bundle], startup = explained["bundles"], explained["startup"][0]
    assert bundle["name"] == "Claude Code at start-up"
    same = ("host", "tokens", "tokenizer", "exact")
    assert [bundle[key] for key in same] == [startup[key] for key in same]


def test_descriptions_can_have_a_limit_of_their_own_in_any_unit(workspace):
    limits = budget("descriptions_only = true", "max_chars = 60", most=0, host='files = ["*.md"]')
    workspace.write({"CLAUDE.md": words(90), **skill("a", 10), **limits})
    assert workspace.findings() == []
    # The names have a character each, and the descriptions 49.
    [finding] = workspace.write(skill("b", 10)).json("check")["findings"]
    assert (finding["path"], finding["line"]) == (".claude/skills/b/SKILL.md", 3)
    assert "100 characters, 40 over" in finding["message"]


def test_a_hosts_descriptions_leave_out_its_other_files(workspace):
    workspace.write(
        {"CLAUDE.md": words(900), **skill("a", 10), **budget("descriptions_only = true")}
    )
    assert 10 < the_bundle(workspace)["tokens"] < 20


def test_the_finding_names_descriptions_as_one_item(workspace):
    workspace.write({"CLAUDE.md": words(20), **skill("a", 60), **skill("b", 60), **budget()})
    [(rule, message)] = messages(workspace)
    assert rule == "over-budget"
    assert "Largest: 2 descriptions 1" in message
    assert "CLAUDE.md 20." in message


def test_a_file_is_judged_with_the_bundle_only_if_it_loads(workspace):
    files = {"CLAUDE.md": "@a.md", "a.md": words(120), ".claude/rules/b.md": scoped("B")}
    workspace.write({**files, "system.md": "A", **budget()})
    for name in ("CLAUDE.md", "a.md"):
        assert workspace.findings(name) == ["CLAUDE.md:1:1 over-budget"]
    for name in ("system.md", ".claude/rules/b.md"):
        assert workspace.json("check", name)["bundles"] == []


@pytest.mark.parametrize(
    ("table", "place", "words"),
    [
        ('host = "claude"', "2:8 invalid-config", 'not "claude"'),
        ('host = ["codex"]\nfolder = "sub"', "2:8 invalid-config", "not a list"),
        ('hots = "codex"', "2:1 invalid-config", 'Did you mean "host"?'),
        ("max_input_tokens = 5", "1:3 invalid-config", "needs files or host"),
        ('files = ["*.md"]\nfolder = "sub"', "3:1 invalid-config", "folder needs host"),
        (f'{HOST}\nselect = ["A"]', "3:1 invalid-config", "select needs files"),
        (f'{HOST}\nfolder = "gone"', "3:10 invalid-config", '"gone" doesn\'t exist'),
        (f'{HOST}\nfolder = "a\\u0000"', "3:10 invalid-config", "doesn't exist"),
        (f'{HOST}\nfolder = "CLAUDE.md"', "3:10 invalid-config", "is a file"),
        (f'{HOST}\nfolder = ".."', "3:10 invalid-config", "outside the project's root"),
        (f'{HOST}\nfolder = "out"', "3:10 invalid-config", "outside the project's root"),
        (f"{HOST}\nfolder = 1", "3:10 invalid-config", "must be a string"),
        ('host = "gemini-cli"', "2:8 unused-pattern", "Gemini CLI loads nothing"),
        (f"{HOST}\ndescriptions_only = true", "3:1 unused-pattern", "listed by a description"),
    ],
)
def test_a_mistake_never_passes(workspace, table, place, words):
    files = {"CLAUDE.md": "A", "sub/a": "", "out": Path("..")}
    workspace.write({**files, "promptsize.toml": f"[[bundle]]\n{table}\n"})
    assert workspace.findings() == [f"promptsize.toml:{place}"]
    status, out, _ = workspace.run("check", "CLAUDE.md")
    assert status == 1
    assert words in out


def test_with_no_folder_to_start_in_its_count_is_not_exact(workspace):
    bundle = the_bundle(workspace.write({"CLAUDE.md": "A", **budget('folder = "gone"')}))
    assert (bundle["floor"], bundle["exact"]) == (True, False)
    assert "· \n" not in workspace.run("explain").out


def test_a_setting_that_cannot_be_read_is_reported(workspace):
    workspace.write({"CLAUDE.md": "A", ".claude/settings.json": "{", **budget()})
    assert "settings.json" in dict(messages(workspace))["incomplete-count"]
    assert the_bundle(workspace)["floor"]


def test_other_units_count_what_the_host_keeps(workspace):
    limits = budget("max_bytes = 40_000", host='host = "codex"', most=0)
    limit = the_bundle(workspace.write({"AGENTS.md": words(9000), **limits}))["limit"]
    assert (limit["size"], limit["unit"]) == (32_768, "byte")


def test_a_file_that_cannot_be_read_fails_the_bundle(workspace):
    workspace.write({"CLAUDE.md": "A", ".claude/rules/a.md": b"\xff\xfea\0", **budget()})
    assert workspace.findings("CLAUDE.md") == [".claude/rules/a.md:1:1 unreadable"]
    assert the_bundle(workspace)["floor"]


@pytest.mark.parametrize(
    ("host", "own"),
    [
        ("claude-code", {"CLAUDE.local.md": words(200)}),
        ("claude-code", skill("mine", 200)),
        ("claude-code", {".claude/settings.local.json": {"claudeMdExcludes": ["**/*.md"]}}),
        ("codex", {"AGENTS.override.md": "A"}),
    ],
)
def test_one_persons_own_files_change_nothing(workspace, host, own):
    workspace.write({"AGENTS.md": words(7), **budget(host=f'host = "{host}"')})
    workspace.write({".gitignore": "\n".join(own), **own}).commit()
    tokens = 7 + CODEX_LABELS if host == "codex" else 7
    assert the_bundle(workspace)["tokens"] == tokens
    assert [each["before"] for each in workspace.json("compare")["bundles"]] == [tokens]


SETTINGS = ".claude/settings.json"
BEFORE = {
    "CLAUDE.md": f"{words(60)}\n@later.md",
    ".claude/rules/a.md": scoped(words(60)),
    ".claude/rules/off.md": words(60),
    SETTINGS: {"claudeMdExcludes": ["**/off.md"]},
}
GROWTH = {
    "a rule": {".claude/rules/new.md": words(60)},
    "a rule that loses its scope": {".claude/rules/a.md": words(60)},
    "a skill": skill("new", 60),
    "a linked skill": {**skill("a", 60, "lib"), ".claude/skills/a": Path("../../lib/a")},
    "an import that arrives": {"later.md": words(60)},
    "a changed setting": {SETTINGS: {}},
    "a deleted setting": {SETTINGS: None},
    "a second file": {".claude/CLAUDE.md": words(60)},
}


@pytest.mark.parametrize("change", GROWTH.values(), ids=GROWTH)
def test_what_joins_it_is_judged_in_that_commit(workspace, change):
    assert workspace.write({**BEFORE, **budget()}).commit().run("check").status == 0
    names = workspace.stage(change)
    status, out, _ = workspace.run("check", "--changed", *names)
    assert status == 1
    assert 'over-budget Bundle "Claude Code at start-up"' in out


@pytest.mark.parametrize("change", GROWTH.values(), ids=GROWTH)
def test_what_joins_it_is_growth(workspace, change):
    workspace.write({**BEFORE, **budget(most=50)}).commit().run("baseline")
    assert workspace.run("check").status == 0
    workspace.write(change)
    assert "grew" in dict(messages(workspace))
    compared = workspace.json("compare", "--max-growth", "50%")
    [bundle] = compared["bundles"]
    assert bundle["after"] - bundle["before"] >= 60
    assert any('bundle "Claude Code at start-up" grew' in e for e in compared["too_much_growth"])


def test_a_deletion_that_empties_it_is_stopped(workspace):
    workspace.write({"CLAUDE.md": "A", **budget()}).commit().stage({"CLAUDE.md": None})
    assert workspace.findings("--changed") == ["promptsize.toml:5:8 unused-pattern"]


def test_the_hook_leaves_it_to_the_commits_that_affect_it(workspace):
    workspace.write({"CLAUDE.md": words(200), **skill("a", 5), **budget()}).commit()
    names = workspace.stage({"system.md": "A", "src/new.c": "int a;"})
    assert workspace.json("check", "--changed", *names)["bundles"] == []


def test_a_new_budget_file_counts_both_sides_of_a_comparison(workspace):
    workspace.write({"CLAUDE.md": words(7), ".claude/rules/a.md": words(5)}).commit()
    workspace.write({".claude/rules/a.md": None, **budget()})
    [bundle] = workspace.json("compare")["bundles"]
    assert (bundle["before"], bundle["after"]) == (12, 7)


@pytest.mark.parametrize("flags", [(), ("--max-input-tokens", 450)])
def test_init_writes_one_for_each_host_in_use(workspace, flags):
    files = {"CLAUDE.md": words(400), ".claude/rules/a.md": words(400), "GEMINI.md": words(80)}
    report = workspace.write(files).json("init", "--tokenizer", "o200k_base", *flags)
    budgets = {each["host"]: each["budget"] for each in workspace.json("check")["bundles"]}
    # Gemini CLI's labels take about 40 tokens.
    assert budgets == {"claude-code": 1000, "gemini-cli": 150}
    assert report["findings"] == workspace.findings() == []


def test_init_gives_a_linked_skill_the_budget_of_its_target(workspace):
    for name, size in ("a", 1), ("b", 1), ("c", 3000):
        workspace.write(skill(name, size, ".agents/skills"))
    workspace.write({".claude/skills/c": Path("../../.agents/skills/c")}).run("init")
    assert "over-budget" not in dict(messages(workspace))


SECTIONS = f"# Depot\n\n## Vans\n{words(150)}\n\n## Bays\n{words(150)}\n"
LONG_SKILL = {".claude/skills/a/SKILL.md": f"---\ndescription: a\n---\n{SECTIONS}{SECTIONS}"}


@pytest.mark.parametrize(
    ("files", "edited"),
    [
        ({"CLAUDE.md": SECTIONS, ".claude/rules/a.md": words(40), **LONG_SKILL}, "CLAUDE.md"),
        ({"CLAUDE.md": words(40), ".claude/rules/a.md": SECTIONS}, ".claude/rules/a.md"),
        ({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": SECTIONS}, "AGENTS.md"),
        ({"CLAUDE.md": Path("AGENTS.md"), "AGENTS.md": SECTIONS}, "AGENTS.md"),
    ],
)
def test_moving_fits_it_by_what_loads_and_no_more(workspace, files, edited):
    workspace.write({**files, **budget(most=280)})
    assert workspace.run("fix", "--move").status == 0
    assert 150 < the_bundle(workspace)["tokens"] <= 280
    texts = {name: text for name, text in files.items() if isinstance(text, str)}
    assert [name for name, text in texts.items() if workspace.read(name) != text] == [edited]


def test_moving_takes_from_several_files_when_it_must(workspace):
    workspace.write({"CLAUDE.md": SECTIONS, ".claude/rules/a.md": SECTIONS, **budget(most=280)})
    assert workspace.run("fix", "--move").status == 0
    assert 150 < the_bundle(workspace)["tokens"] <= 280


def test_a_refusal_is_about_the_file_that_adds_most(workspace):
    workspace.write({"CLAUDE.md": words(200), **LONG_SKILL, **budget()})
    refused = workspace.json("fix", "--move")
    assert [each["path"] for each in refused["refusals"]] == ["CLAUDE.md"]
    assert refused["changes"] == []


LINKED = {
    "a skill": {**skill("a", 30, "lib"), ".claude/skills/a": Path("../../lib/a")},
    "all skills": {**skill("a", 30, "lib"), ".claude/skills": Path("../lib")},
    "rules": {"lib/a.md": words(30), ".claude/rules/shared": Path("../../lib")},
}


@pytest.mark.parametrize("files", LINKED.values(), ids=LINKED)
def test_what_lies_behind_a_link_has_a_past(workspace, files):
    workspace.write({"CLAUDE.md": words(7), **files, **budget()}).commit()
    [bundle] = workspace.json("compare")["bundles"]
    assert bundle["before"] == bundle["after"] >= 37
    workspace.git("rm", "-r", "lib", ".claude")
    compared = workspace.json("compare")
    assert len([each for each in compared["prompts"] if not each["after"]]) == 1


@pytest.mark.parametrize(
    ("place", "link"),
    [(".claude/skills", {}), ("lib", {".claude/skills/a": Path("../../lib/a")})],
)
def test_what_lies_in_a_submodule_has_a_past(workspace, tmp_path_factory, place, link):
    skills = Workspace(tmp_path_factory.mktemp("skills")).write(skill("a", 30, ".")).commit()
    workspace.write({"CLAUDE.md": words(7), **link, **budget()}).commit()
    workspace.git("-c", "protocol.file.allow=always", "submodule", "add", skills.folder, place)
    [bundle] = workspace.commit().json("compare")["bundles"]
    assert bundle["before"] == bundle["after"] >= 37


@pytest.mark.parametrize("now", [None, scoped(words(5))])
def test_a_file_that_left_it_is_compared_with_it(workspace, now):
    rule = ".claude/rules/a.md"
    workspace.write({"CLAUDE.md": words(7), rule: words(5), "system.md": "A", **budget()}).commit()
    [bundle] = workspace.write({rule: now}).json("compare", "HEAD", rule)["bundles"]
    assert (bundle["before"], bundle["after"]) == (12, 7)
    assert workspace.json("compare", "HEAD", "system.md")["bundles"] == []


def test_a_file_is_compared_with_a_bundle_further_down(workspace):
    workspace.write({"CLAUDE.md": words(7), "sub/promptsize.toml": f"[[bundle]]\n{HOST}"}).commit()
    workspace.write({"CLAUDE.md": words(70)})
    assert workspace.json("compare", "HEAD", "CLAUDE.md")["bundles"]


@pytest.mark.parametrize("holds", [HOST, 'files = ["*.md"]'])
@pytest.mark.parametrize(
    "flags",
    [
        ("--max-input-tokens", 50),
        ("--max-input-tokens", 5000),
        ("--max-context", 250, "--max-response-tokens", 200),
    ],
)
def test_a_flag_leaves_it_its_own_limit(workspace, holds, flags):
    workspace.write({"CLAUDE.md": words(30), **budget(host=holds)})
    assert the_bundle(workspace, "CLAUDE.md", *flags)["budget"] == 100
    workspace.write({"promptsize.toml": f"[[bundle]]\n{holds}"})
    assert the_bundle(workspace, "CLAUDE.md", *flags)["budget"] in (50, 5000)


def test_two_of_one_name_have_a_ceiling_each(workspace):
    second = ["[[bundle]]", 'name = "A"', HOST, 'folder = "sub"', "max_input_tokens = 100"]
    files = {"CLAUDE.md": words(200), "sub/CLAUDE.md": words(300), **budget('name = "A"', *second)}
    workspace.write(files).run("baseline")
    assert workspace.findings() == []
    workspace.write({"CLAUDE.md": words(400), "sub/CLAUDE.md": words(50)})
    assert dict(messages(workspace))["grew"].startswith('"A": 400 tokens, 200 over')


@pytest.mark.parametrize(("folder", "place"), [("./", ""), ("./sub/", " in sub")])
def test_its_name_does_not_depend_on_how_its_folder_is_spelt(workspace, folder, place):
    workspace.write({"CLAUDE.md": "A", "sub/a": "", **budget(f'folder = "{folder}"')})
    assert the_bundle(workspace)["name"] == f"Claude Code at start-up{place}"


@pytest.mark.parametrize(("ignored", "tokens"), [("", 7), ("promptsize.toml", 12)])
def test_the_hook_agrees_before_the_budget_file_is_added(workspace, ignored, tokens):
    own = {"CLAUDE.local.md": words(5), ".gitignore": f"CLAUDE.local.md\n{ignored}"}
    workspace.write({"CLAUDE.md": words(7), **own}).commit().write(budget())
    assert the_bundle(workspace)["tokens"] == tokens
    assert the_bundle(workspace, "--changed", "CLAUDE.md")["tokens"] == tokens


def test_a_description_counts_in_a_file_of_any_name(workspace):
    limits = budget("descriptions_only = true", host='files = ["agents/*.md"]')
    described = f"---\nname: b\ndescription: {words(9)}\n---\n{words(500)}"
    workspace.write({"agents/b.md": described, "agents/notes.md": words(500), **limits}).commit()
    assert (the_bundle(workspace)["tokens"], workspace.findings()) == (10, [])
    assert [each["before"] for each in workspace.json("compare")["bundles"]] == [10]


@pytest.mark.parametrize(
    ("files", "named", "owner"),
    [
        ({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": SECTIONS}, "AGENTS.md", "CLAUDE.md"),
        ({"CLAUDE.md": SECTIONS}, "promptsize.toml", "CLAUDE.md"),
        ({"CLAUDE.md": SECTIONS, **skill("a", 5)}, ".claude/skills/a/SKILL.md", "CLAUDE.md"),
    ],
)
def test_a_refusal_names_the_file_that_could_give(workspace, files, named, owner):
    status, out, _ = workspace.write({**files, **budget(most=280)}).run("fix", "--move", named)
    assert status == 1
    assert f"Name {owner} too" in out
    assert workspace.run("fix", "--move", named, owner).status == 0
    assert the_bundle(workspace)["tokens"] <= 280


OTHER_NAMES = {
    "a file": ("AGENTS.md", "CLAUDE.md", {"CLAUDE.md": Path("AGENTS.md")}),
    "a skill": (
        ".agents/skills/a/SKILL.md",
        ".claude/skills/a/SKILL.md",
        {".claude/skills/a": Path("../../.agents/skills/a")},
    ),
}
# Claude's tokenizer makes far more of this than OpenAI's does.
DENSE = " ".join(["Internationalization configuration responsibilities."] * 40)


@pytest.mark.parametrize(("real", "link", "links"), OTHER_NAMES.values(), ids=OTHER_NAMES)
def test_after_init_a_link_has_the_verdict_of_its_target(workspace, real, link, links):
    text = f"---\nname: a\ndescription: A\n---\n{DENSE}"
    workspace.write({real: text, **links}).commit().run("init")
    [by_link], [by_target] = (workspace.json("check", each)["prompts"] for each in (link, real))
    assert (by_link["tokenizer"], by_link["budget"]) == ("o200k_base", by_target["budget"])
    assert workspace.findings(link) == []


def test_moving_for_it_leaves_a_linked_skill_that_is_within_its_budget(workspace):
    real, _, links = OTHER_NAMES["a skill"]
    text = f"---\nname: a\ndescription: A\n---\n# A\n\n## Vans\n{DENSE}\n\n## Bays\n{DENSE}\n"
    limits = '[[prompt]]\nfiles = ["SKILL.md"]\nmax_input_tokens = 500\n'
    limits += f"[[bundle]]\n{HOST}\nmax_input_tokens = 290\n"
    workspace.write({"CLAUDE.md": SECTIONS, real: text, **links, "promptsize.toml": limits})
    assert workspace.run("fix", "--move").status == 0
    assert workspace.read(real) == text
