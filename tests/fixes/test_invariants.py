"""What holds for any prompt or card, generated or real, at any budget."""

import json
import re
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import promptsize
from promptsize.base.text.edits import apply_edits
from promptsize.fixes.quick_fixes import QuickFixes
from promptsize.project.project import Project
from tests.workspace import words

PROTECTED = "Keep  **this** <!-- as is --> é😀 \n\n\n\nexactly."
BLOCKS = [
    *("# Steps", "## Examples", "### Example 1", "# Example", "## Story\n<!-- trim-first -->"),
    "A paragraph of **bold** prose that is long enough to count as a repeat. ",
    "A line that was wrapped by an editor at some narrow width,\nand that goes on below.",
    *("- one\n- two\n- one", "<!-- a note -->", "<!-- prettier-ignore -->", "Use {{input}}.", "\n"),
    *('```json\n{\n  "a": [1, 2]\n}\n```', "~~~\n# code \n\n\n\n~~~", "-" * 30),
    *("| a    | b |\n|------|---|\n| é    | 😀 |", "<example>\nHello there.\n</example>"),
    f"<!-- never-trim:start -->{PROTECTED}<!-- never-trim:end -->",
    f"<safety>\n{PROTECTED}\n</safety>",
]
PROSE = st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=12).map("\n\n".join)
PROMPTS = st.builds(
    lambda text, ending: ("system.md", text.replace("\n", ending)),
    PROSE,
    st.sampled_from(["\n", "\r\n"]),
)


@st.composite
def cards(draw):
    examples = draw(st.lists(st.just("<START>\n{{char}}: Hello, {{user}}. \n"), max_size=3))
    fields = {"name": "A", "description": PROTECTED, "first_mes": draw(PROSE)}
    fields["mes_example"] = "".join(examples)
    card = {"spec": "chara_card_v2", "data": fields, **fields}
    return "card.json", json.dumps(card, ensure_ascii=draw(st.booleans()))


def texts_of(name, content):
    if name.endswith(".md"):
        return content.replace("\r\n", "\n")
    card = json.loads(content)
    assert all(card[key] == value for key, value in card["data"].items())
    return "\n".join(card["data"].values())


def assert_intact(before, after):
    for kept in (PROTECTED, "{{input}}", "prettier-ignore", "never-trim:"):
        assert after.count(kept) == before.count(kept)
    assert after.count("<example>") == after.count("</example>")
    assert after.count("```") == 2 * after.count("```json")
    assert after.count("~~~") == 2 * after.count("~~~\n# code \n\n\n\n~~~")


def tokens(name):
    [prompt] = promptsize.check(name).prompts
    return prompt.tokens


FILES, SHARES = PROMPTS | cards(), st.floats(0.4, 1)
reusing_workspace = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
OFFERED = f"# Aside\n<!-- trim-first -->\n{words(40)}\n\n# Task\n\n"


def check_fix(workspace, file, budget):
    """Returns whether it fitted."""
    name, before = file
    command = ("fix", "--lossy", name, "--max-input-tokens", budget)
    size, result = tokens(name), workspace.json(*command)
    after = workspace.read(name)
    if result["refusals"]:
        assert after == before
        return False
    assert tokens(name) <= budget
    assert all((c["before"], c["after"]) == (size, tokens(name)) for c in result["changes"])
    assert_intact(texts_of(name, before), texts_of(name, after))
    assert workspace.run(*command).status == 0
    assert workspace.read(name) == after
    return True


def check_quick_fixes(workspace, file, budget, cursor):
    """Returns the titles of those that save tokens."""
    (name, before), titles = file, []
    size, path = tokens(name), workspace.folder / name
    project = Project.open(flags={"max_input_tokens": budget})
    offset = int(cursor * len(project.analyse(path).prompts[0].source.text))
    for fix in QuickFixes(project, path).at(offset, offset):
        if saving := re.search(r"\(−(\d+) tokens?(, fits)?\)", fix.title):
            [(source, edits)] = fix.changes.items()
            workspace.write({name: apply_edits(source.text, edits)})
            assert size - tokens(name) == int(saving[1])
            assert (tokens(name) <= budget) == bool(saving[2])
            assert_intact(texts_of(name, before), texts_of(name, workspace.read(name)))
            titles.append(fix.title)
    return titles


@reusing_workspace
@given(file=FILES, share=SHARES)
def test_fix_fits_or_refuses(workspace, file, share):
    workspace.write(dict([file]))
    check_fix(workspace, file, max(1, int(tokens(file[0]) * share)))


@reusing_workspace
@given(file=FILES, share=SHARES, cursor=st.floats(0, 1))
def test_a_quick_fix_does_what_its_title_says(workspace, file, share, cursor):
    workspace.write(dict([file]))
    check_quick_fixes(workspace, file, max(1, int(tokens(file[0]) * share)), cursor)


@settings(reusing_workspace, max_examples=40)
@given(text=PROSE, excess=st.integers(1, 40), cursor=st.floats(0, 1))
def test_a_prompt_that_offers_enough_text_is_always_fitted(workspace, text, excess, cursor):
    file = "system.md", OFFERED + text
    workspace.write(dict([file]))
    budget = tokens("system.md") - excess
    assert check_quick_fixes(workspace, file, budget, cursor)[0].startswith("Trim to fit")
    assert check_fix(workspace.write(dict([file])), file, budget)


@pytest.mark.parametrize("share", [0.95, 0.7])
def test_real_prompts_fit_or_are_refused(workspace, corpus, share):
    fitted = 0
    for original in sorted(corpus.rglob("*")):
        if not original.is_file() or not 0 < original.stat().st_size < 40_000:
            continue
        path = shutil.copyfile(original, workspace.folder / original.name)
        before = promptsize.check(path)
        if len(before.prompts) == 1 and before.prompts[0].tokens > 1:
            budget = int(before.prompts[0].tokens * share)
            status = workspace.run("fix", "--lossy", path, "--max-input-tokens", budget).status
            [after] = promptsize.check(path).prompts
            if status:
                assert (status, path.read_bytes()) == (1, original.read_bytes()), original
            else:
                assert after.tokens <= budget, original
                fitted += 1
            left = "".join(text.passage.text for text in after.texts())
            for text in before.prompts[0].texts():
                assert all(text.passage.text[a:b] in left for a, b in text.protected), original
        path.unlink()
    assert fitted
