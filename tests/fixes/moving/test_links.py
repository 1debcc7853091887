"""Links lead where they led. In each case «this→that» is respelt."""

import pytest

from tests.fixes.moving.cases import LONG, moved
from tests.fixes.test_trims import versions


@pytest.mark.parametrize(
    "marked",
    [
        "[a](«→../../»src/a.py#L3) ![b](«./→../../»b.png 'B') [c](«docs/→../»c.md)",
        "[d](«→../../»d/)",
        '[a](<«→../../»my file.md>) <img src="«→../../»a.png"> [b](«→../../»b(1).md)',
        "[![a](«→../../»a.png)](«→../../»b.md)",
        "[a](https://a.b/c) [b](/b.md) [c](mailto:a@b.c) `[d](d.md)`\n\n```\n[e](e.md)\n```",
        "[up](«→../../AGENTS.md»#depot) [here](«AGENTS.md→»#vans-keys) <a id='vans-keys'></a>",
        "[a][b]\n\n[b]: «→../../»b.md",
        '<img srcset="«→../../»b.png 2x"> <a href=«→../../»g.md>Set src=lib</a>',
        "[Note]: this is no definition",
    ],
)
def test_links_in_moved_text(workspace, marked):
    before, after = versions(f"## Vans\n\n{marked}\n\n{LONG}\n")
    assert moved(workspace, {"AGENTS.md": f"# Depot\n\n{before}"}, 60) == {
        "docs/agents/vans.md": after
    }


def test_links_to_moved_headings_follow_them(workspace):
    rest = "## End\n\n[a](#vans) [b](«→docs/agents/vans.md»#keys) [c](#keys«-2→»)\n\n### Keys\n"
    bays = f"## Bays\n\n[d](«→vans.md»#keys) [e](#keys«-1→»)\n{LONG}\n\n### Keys\n"
    (old_rest, new_rest), (old_bays, new_bays) = versions(rest), versions(bays)
    text = f"## Vans\n\n{LONG}\n\n### Keys\n\n{old_bays}\n{old_rest}"
    assert moved(workspace, {"AGENTS.md": text}, 110)["docs/agents/bays.md"] == new_bays
    assert workspace.read("AGENTS.md").endswith(new_rest)


@pytest.mark.parametrize(
    ("safety", "others"), [("[a](#keys)", {}), ("", {"docs/a.md": "[a](../AGENTS.md#keys)"})]
)
def test_an_anchor_stays_for_a_link_that_cannot_be_edited(workspace, safety, others):
    text = f"## Safety\n{safety}\n## Vans\n{LONG}\n### Keys\n### Fuel\n"
    moved(workspace, {"AGENTS.md": text, **others}, 70)
    assert workspace.read("AGENTS.md").startswith(f"## Safety\n{safety}\n")
    assert workspace.read("AGENTS.md").endswith('\n\n<a id="keys"></a>\n')


def test_definitions_and_footnotes_are_wherever_they_are_used(workspace):
    note = "[^1]: See [c].\n\n    And more.\n"
    end = f"## End\n\n[a]: a.md\n{note}\n[c]: c.md\n[d]: d.md\n"
    text = f"Use [b].\n\n## Vans\n\n[A][] and[^1] {LONG}\n\n[b]: b.md\n\n{end}"
    [new] = moved(workspace, {"AGENTS.md": text}, 99).values()
    assert new.endswith(f"\n\n[b]: ../../b.md\n\n[a]: ../../a.md\n\n{note}\n[c]: ../../c.md\n")
    assert ".\n\n[b]: b.md\n\n## End\n" in workspace.read("AGENTS.md")


def test_a_heading_that_is_renumbered_keeps_the_anchor_that_others_link_to(workspace):
    text = f"## Vans\n{LONG}\n### Setup\n\n## Setup\nRun make.\n"
    moved(workspace, {"AGENTS.md": text, "README.md": "[a](AGENTS.md#setup-1)"}, 70)
    assert workspace.read("AGENTS.md").endswith('\n<a id="setup-1"></a>\n\n## Setup\nRun make.\n')


@pytest.mark.parametrize(
    ("name", "wrapper", "is_told"),
    [
        (".claude/commands/a.md", "{}", True),
        (".claude/agents/a.md", "---\nname: a\ndescription: b\n---\n{}", True),
        (".gemini/commands/a.toml", 'prompt = """{}"""', True),
        (".claude/rules/a.md", "{}", False),
    ],
)
def test_text_that_is_sent_without_its_path_names_the_new_file_from_the_root(
    workspace, name, wrapper, is_told
):
    workspace.write({name: wrapper.format(f"# Depot\n\n## Vans\n\n{LONG}\n")}).commit()
    workspace.json("fix", "--move", "--max-input-tokens", 90)
    assert ("The file is `docs/agents/vans.md`." in workspace.read(name)) == is_told
    assert name.endswith(".toml") or workspace.json("verify", name)["ok"]
