"""Which sections move, and what stands in their place."""

import pytest

from tests.fixes.moving.cases import LONG, moved
from tests.workspace import words

CODE = f"```\n{LONG}\n```"
TABLE = f"| a | b |\n|---|---|\n| {LONG} | c |"


def document(*sections):
    return {"AGENTS.md": "\n\n".join(["# Depot", *sections]) + "\n"}


def names(new_files):
    if new_files is None:
        return None
    return sorted(name.removeprefix("docs/agents/")[:-3] for name in new_files)


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (f"## Bays\n{CODE}", f"## Vans\n{LONG}"),
        (f"## Bays\n{TABLE}", f"## Vans\n{LONG}"),
        (f"## API reference\n{LONG}", f"## Vans\n{LONG}"),
        (f"## Bays\n{LONG}", f"## Conventions\n{LONG}"),
        (f"## Bays\n{LONG}", f"## Vans\n{'Never word word word. ' * 30}"),
        (f"## Conventions\n{LONG}", f"## Overview\n{LONG}"),
        (f"## Conventions\n{LONG}", f"## Vans\nYou MUST lock them. {LONG}"),
        (f"## Conventions\n{LONG}", f"## Critical rules\n{CODE}"),
        (f"## Conventions\n<!-- trim-first -->\n{LONG}", f"## Vans\n{LONG}"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_what_an_agent_needs_least_moves_first(workspace, first, later, step):
    [text] = moved(workspace, document(*[first, later][::step]), 250).values()
    assert text.split() == first.split()


@pytest.mark.parametrize(
    ("sections", "most", "expected"),
    [
        ([f"## A\n{LONG}"], 999, []),
        # 100 must go, which the smaller section saves.
        ([f"## A\n{words(400)}", f"## B\n{LONG}"], 465, ["b"]),
        ([f"## A\n### B\n{LONG}\n### C\n{words(400)}", "## D\nd"], 470, ["b"]),
        ([f"## A\n### B\n{LONG}\n### C\n{LONG}", "## D\nd"], 60, ["a"]),
        # Its four subsections would do too, but one file is better than four.
        (["## A", *(f"### {name}\n{words(50)}" for name in "BCDE")], 105, ["a"]),
        ([f"## A\n{CODE}", f"## B\n{CODE}", f"## Rules\n{words(400)}"], 490, ["a", "b"]),
        ([f"## A\n{LONG}", f"## B\n{LONG}", f"## C\n{words(99)}"], 190, ["a", "b"]),
        ([f"## A\n{LONG}\n### Safety\nLock up."], 60, ["a-opening"]),
        ([f"## A\nLock up.\n\n{TABLE}\n\n@docs/more.md"], 70, ["a-table"]),
        ([f"**Bays:**\n{CODE}\nLock up."], 60, ["bays"]),
        ([f"## A\n```md\n- a\n    ```sh\n    {LONG}\n    ```\n```"], 60, ["a"]),
        ([f"## A\n```md\n```sh\n{LONG}\n```\n```"], 60, None),
        ([f"<manual>\n{LONG}\n</manual>"], 60, ["manual"]),
        (
            [f"## A\n### Use\n{LONG}\n### Role\na", f"## B\n### Use\n{LONG}\n### Role\nb"],
            99,
            ["b-use", "use"],
        ),
        ([f"## Safety\n{LONG}"], 99, None),
        ([f"## A\n<!-- never-trim:start -->a<!-- never-trim:end -->\n{LONG}"], 99, None),
        ([f"## A\n<!-- BEGIN generated -->\n{LONG}"], 99, None),
        ([f"## A\n<details> {LONG}", "## B\nb </details>"], 99, None),
        ([LONG], 99, None),
    ],
)
def test_no_more_moves_than_must_and_may(workspace, sections, most, expected):
    assert names(moved(workspace, document(*sections), most)) == expected


@pytest.mark.parametrize(
    ("section", "pointer"),
    [
        (
            f"## 2. Vans 🚚 (old)\n{LONG}",
            "[Vans 🚚](docs/agents/vans.md) when your task involves this topic.",
        ),
        (f"## Testing\n{LONG}", "[Testing](docs/agents/testing.md) before you write or run tests."),
        (f"## When Stuck\n{LONG}", "[When Stuck](docs/agents/when-stuck.md) when stuck."),
        (f"## Rules\n{LONG}", "[Rules](docs/agents/rules.md) before you start."),
        (
            f"## Releases\n### Tags\n{words(50)}\n### Notes\n{words(50)}\n### Why?\n{words(50)}",
            "[Releases](docs/agents/releases.md) before you make a release. "
            "It covers: Tags, Notes and Why.",
        ),
        (
            f"## Rules\n- **Doors**: {words(75)}\n- `bay.py` {words(75)}",
            "[Rules](docs/agents/rules.md) before you start. It covers: Doors and `bay.py`.",
        ),
        (
            f"## Rules\n{LONG}\n- **A**: a\n- **B**: b",
            "[Rules](docs/agents/rules.md) before you start.",
        ),
    ],
)
def test_the_heading_stays_with_a_line_that_says_what_and_when(workspace, section, pointer):
    moved(workspace, document(section, "---", "## End\nBye."), 60)
    heading = section.partition("\n")[0]
    assert (
        workspace.read("AGENTS.md")
        == f"# Depot\n\n{heading}\nRead {pointer}\n\n---\n\n## End\nBye.\n"
    )


def test_a_pointer_is_a_paragraph_of_its_own_at_the_same_margin(workspace):
    moved(workspace, document(f"  ## A\n  ```\n  {LONG}\n  ```\nB\n---\nb"), 60)
    pointer = "Read [A](docs/agents/a.md) when your task involves this topic."
    assert workspace.read("AGENTS.md") == f"# Depot\n\n  ## A\n  {pointer}\n\nB\n---\nb\n"


def test_a_limit_in_lines_or_on_one_section_is_met(workspace):
    limits = "max_lines = 20\nsections = { A = 50 }\n"
    files = document(f"## A\n{LONG}", f"## B\n{words(400)}", "## C\n" + "word word\n" * 40)
    assert names(moved(workspace, {**files, "promptsize.toml": limits}, 999)) == ["a", "c"]


def test_moving_comes_before_any_loss(workspace):
    files = document(f"## A\n{LONG}", f"## Examples\n### One\n{LONG}")
    assert names(moved(workspace, files, 80, "--lossy", "--drop", "A")) == ["a", "examples"]


def test_only_what_moving_cannot_make_up_for_is_lost(workspace):
    workspace.write(document(f"## A\n{LONG}", f"## B\n{words(20)}", f"## C\n{words(20)}"))
    flags = "--move", "--drop", "A", "--drop", "B", "--max-input-tokens", 60
    [change] = workspace.json("fix", *flags)["changes"]
    assert change["trims"] == ['Move "A" to docs/agents/a.md', 'Remove "B"']
    assert [(each["text"], each["line"]) for each in change["losses"]] == [("B", 6)]
    assert change["moves"] == [
        {"text": "A", "path": "AGENTS.md", "to": "docs/agents/a.md", "tokens": 150}
    ]


def test_the_author_is_told_when_critical_text_had_to_move(workspace):
    workspace.write(document(f"## Critical rules\n{LONG}"))
    out = workspace.run("fix", "--move", "--max-input-tokens", 60).out
    assert 'looks critical had to move too: "Critical rules"' in out


def test_only_an_agent_can_follow_a_link(workspace):
    assert moved(workspace, {"system.md": f"# A\na\n# B\n{LONG}\n"}, 60) is None


def test_a_large_block_moves_alone_where_its_section_would_be_far_too_much(workspace):
    text = f"## Specs\n{words(200)}\n\n```\n{words(800)}\n```"
    assert names(moved(workspace, document(text), 500)) == ["specs-code-block"]


def test_a_long_list_is_cut_short_where_all_of_it_would_be_far_too_much(workspace):
    steps = [f"{number}. {words(100)}" for number in range(1, 8)]
    [text] = moved(workspace, document("## Steps", "\n".join(steps)), 600).values()
    assert text.splitlines() == ["## Steps", "", *steps[5:]]
    pointer = "Read [Steps (continued)](docs/agents/steps-rest.md) for the rest of this list."
    assert workspace.read("AGENTS.md").endswith(f"{steps[4]}\n\n{pointer}\n")


def test_a_list_stays_whole_where_that_wastes_little(workspace):
    steps = "\n".join(f"- {words(50)}" for _ in range(4))
    files = document(f"## Steps of A\n{steps}", f"## Safety\n{words(900)}")
    assert names(moved(workspace, files, 1090)) == ["steps-of-a"]
