import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.hosts.cases import skills
from tests.workspace import words

A = "prompts/a.md"
HINT = "Add --all to see the rest."


def sections(sizes):
    """Each section is four tokens more than its words: three of heading, and a line end."""
    return "".join(
        f"{'#' * depth} {chr(65 + n % 26)}\n{words(size)}\n"
        for n, (depth, size) in enumerate(sizes)
    )


def rows(workspace, *arguments):
    """The rows of the tree, each as its name and tokens."""
    tree = workspace.run("explain", *arguments).out.split("\n\n")[1].splitlines()
    cells = ([cell.strip() for cell in line.split("  ") if cell] for line in tree)
    return [(each[0], int(each[1].replace(",", ""))) if each[1:] else each[0] for each in cells]


def lore(count, **keys):
    return [
        {"keys": ["k"], "content": words(n + 1), "comment": f"E{n}", **keys} for n in range(count)
    ]


def test_a_long_prompt_shows_its_largest_parts_in_their_order(workspace):
    workspace.write({A: sections([(1, 1)] * 5 + [(1, 10 + n) for n in range(25)])})
    *largest, others, hint = rows(workspace, A)
    assert [tokens for _, tokens in largest] == [14 + n for n in range(25)]
    assert others == ("(5 more)", 25) and HINT in hint
    assert [tokens for _, tokens in rows(workspace, A, "--all")] == [5] * 5 + [*range(14, 39)]
    assert len(workspace.json("explain", A)["prompts"][0]["parts"]) == 30


@pytest.mark.parametrize(("count", "is_cut"), [(25, False), (26, False), (27, True)])
def test_a_sum_never_stands_for_one_part(workspace, count, is_cut):
    out = workspace.write({A: sections([(1, 3)] * count)}).run("explain", A).out
    assert ("more)" in out, HINT in out) == (is_cut, is_cut)


def test_hidden_subsections_are_owned_up_to(workspace):
    workspace.write({A: sections([(1, 9), (2, 1)] * 25)})
    *shown, hint = rows(workspace, A)
    assert [tokens for _, tokens in shown] == [18] * 25 and HINT in hint


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(1, 3), st.integers(1, 30)), min_size=40, max_size=60))
def test_the_top_level_adds_up_to_the_total(workspace, sizes):
    out = workspace.write({A: sections(sizes)}).run("explain", A).out
    top = (
        line for line in out.split("\n\n")[1].splitlines() if line[0] not in "├└│ " and "%" in line
    )
    tokens = (line.partition("%")[0].split()[-2].replace(",", "") for line in top)
    assert sum(map(int, tokens)) == sum(size + 4 for _, size in sizes)


FILLED_IN = {
    "a function's result and a constant": (
        {
            "a.ts": f"const TONE = `{words(120)}`;\nconst NAME = `word`;\n"
            f"function rules() {{ return `{words(200)}\\n${{NAME}}`; }}\n"
            "const SYSTEM_PROMPT = `${rules()}\\n${NAME}\\n${TONE}`;"
        },
        [("(text)", 325), ("├ {rules()}", 202), ("└ {TONE}", 120)],
    ),
    "an include, below its own heading": (
        {"a.j2": "# A\n{% include 'b.j2' %}\n# B\nword", "b.j2": words(150)},
        [("A", 154), ("└ {% include 'b.j2' %}", 150), ("B", 4)],
    ),
    "each round of a loop": (
        {"a.j2": "{% for n in [1, 2] %}{% include 'b.j2' %}\n\n{% endfor %}", "b.j2": words(60)},
        [("(text)", 122), ("└ {% include 'b.j2' %}", 120)],
    ),
}


@pytest.mark.parametrize(("files", "expected"), FILLED_IN.values(), ids=FILLED_IN)
def test_a_long_text_that_is_filled_in_has_a_row(workspace, files, expected):
    assert rows(workspace.write(files), next(iter(files))) == expected


def test_a_cards_own_fields_come_before_lore_that_waits_for_a_key(workspace):
    data = {"name": "A", "description": "word", "character_book": {"entries": lore(60)}}
    workspace.write({"card.json": {"spec": "chara_card_v2", "data": data}})
    out = workspace.run("explain", "card.json").out
    assert "\ndescription " in out and " E59 " in out and " E0 " not in out


def test_models_side_by_side_show_the_largest_too(workspace):
    workspace.write({A: sections([(1, 1)] * 2 + [(1, 9)] * 25)})
    short, whole = (
        workspace.run("explain", A, "--model=gpt-4,gpt-4o", *flags).out for flags in ([], ["--all"])
    )
    assert (short.count(" 13\n"), short.count(" 5\n"), HINT in short) == (25, 0, True)
    assert (whole.count(" 13\n"), whole.count(" 5\n"), HINT in whole) == (25, 2, False)


def test_a_folder_lists_its_largest_prompts_first_with_the_total_of_all(workspace):
    workspace.write({f"prompts/{n:02}.md": words(n) for n in range(1, 31)})
    _, *table, total, hint = workspace.run("explain").out.splitlines()
    assert [int(line.split()[0]) for line in table] == [*range(30, 5, -1)]
    assert total.split()[:4] == ["465", "total", "of", "30"] and HINT in hint
    assert "prompts/01.md" in workspace.run("explain", "--all").out


def test_a_hosts_smaller_skills_are_added_up(workspace):
    skill = "---\nname: s{0}\ndescription: {1}\n---\nBody"
    workspace.write(
        {f".claude/skills/s{n}/SKILL.md": skill.format(n, words(9 * n)) for n in range(1, 14)}
    )
    [host] = (
        each for each in workspace.json("explain")["startup"] if each["host"] == "claude-code"
    )
    smallest = sum(sorted(each["tokens"] for each in host["files"])[:3])
    assert f" {smallest}  (3 more listed files, which --all shows)" in workspace.run("explain").out
    assert workspace.run("explain", "--all").out.count("description only") == 13


def test_the_sum_of_smaller_skills_says_what_is_cut_from_them(workspace):
    workspace.write(skills(".claude/skills", 150))
    [host] = (
        each for each in workspace.json("explain")["startup"] if each["host"] == "claude-code"
    )
    rest = sorted(host["files"], key=lambda each: -each["tokens"])[10:]
    cut = sum(each["cut_tokens"] for each in rest)
    assert cut and f"which --all shows)  {cut:,} more are cut" in workspace.run("explain").out


LONG = "A_NAME_THAT_GOES_ON_" * 3
NAMESAKES = {
    "promptsize.toml": '[[prompt]]\nfiles = ["*.py"]\nselect = ["*"]\n'
    '[[bundle]]\nname = "b"\nfiles = ["*.py", "*.md"]\nmax_input_tokens = 5',
    "x/a.md": words(2),
    "y/a.md": words(4),
    "p.py": f"{LONG}ONE = '{words(3)}'\n{LONG}TWO = '{words(5)}'",
}


def test_a_bundles_members_are_told_apart_with_the_largest_first(workspace):
    out = workspace.write(NAMESAKES).run("explain", "p.py").out
    assert f"  5  p.py › {LONG}TWO\n  4  y/a.md\n  3  p.py › {LONG}ONE\n  2  x/a.md\n" in out
    assert f"Largest: {LONG}TWO 5, y/a.md 4, {LONG}ONE 3." in workspace.run("check").out


def test_a_bundles_smaller_members_are_added_up(workspace):
    budget = '[[bundle]]\nname = "b"\nfiles = ["*.md"]'
    workspace.write({"promptsize.toml": budget, **{f"{n}.md": words(n) for n in range(1, 29)}})
    assert "   4  4.md\n   6  (3 more)\nOnly the largest" in workspace.run("explain", "9.md").out


def test_a_files_settings_are_given_once(workspace):
    workspace.write(NAMESAKES)
    assert workspace.run("explain", "p.py", "--max-context=99").out.count("max_context = 99") == 1
