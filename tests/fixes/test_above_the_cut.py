import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from promptsize.base.text.edits import apply_edits
from promptsize.fixes.above_the_cut import moves_above_the_cut
from promptsize.fixes.verifier import Revision
from promptsize.project.project import Project

LONG = "x" * 200 + "\n\n"
MARKED = "<!-- never-trim:start -->\nKeep.\n<!-- never-trim:end -->"


def rescued(workspace, text):
    """Each fix's title and result, where Codex reads 150 bytes."""
    workspace.write({"AGENTS.md": text, ".codex/config.toml": "project_doc_max_bytes = 150"})
    project = Project.open()
    (prompt,) = project.analyse(workspace.folder / "AGENTS.md").prompts
    fixes = moves_above_the_cut(Revision(project, {}), prompt)
    return {fix.title: apply_edits(text, fix.changes[prompt.source]) for fix in fixes}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"# T\n\n## A\n{LONG}## Safety\nS", f"# T\n\n## Safety\nS\n\n## A\n{LONG}"),
        (
            f"## Role\nR\n\n## A\n{LONG}## Safety\nS\n\n## B\n",
            f"## Role\nR\n\n## Safety\nS\n\n## A\n{LONG}## B\n",
        ),
        (f"## A\n{LONG}### Safety\nS\n", f"### Safety\nS\n\n## A\n{LONG}"),
        (f"# T\n{LONG}## Safety\nS\n", f"## Safety\nS\n\n# T\n{LONG}"),
        (f"{LONG}<safety>\nS\n</safety>\n", f"<safety>\nS\n</safety>\n\n{LONG}"),
        (f"## A\n{LONG}{MARKED}\n", f"{MARKED}\n\n## A\n{LONG}\n"),
        (f"## Safety\nS\n\n## A\n{LONG}", None),
        (f"## A\nA\n\n## Safety\n{LONG}", None),
        (f"{LONG}## Safety\nS\n", None),
    ],
    ids=range(9),
)
def test_the_move(workspace, before, after):
    assert list(rescued(workspace, before).values()) == [after] * bool(after)


def test_several_sections_move_together_or_alone(workspace):
    assert list(rescued(workspace, f"## A\n{LONG}## Safety\nS\n## B\n## Role\nR\n")) == [
        "Move all never-trim text above the cut",
        'Move "Safety" above the cut',
        'Move "Role" above the cut',
    ]


SECTION = st.builds(
    "{} {}\n{}\n".format,
    st.sampled_from(["#", "##", "###"]),
    st.sampled_from(["Safety", "Role", "A", "B", "C"]),
    st.sampled_from(["Short.", "y" * 70, MARKED]),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.lists(SECTION, min_size=3, max_size=7))
def test_a_move_loses_no_line_and_leaves_fewer_cuts(workspace, sections):
    text = "".join(sections)
    results = rescued(workspace, text)
    cuts = sum("never-trim-cut" in each for each in workspace.findings())
    for result in results.values():
        assert sorted(result.split()) == sorted(text.split())
        found = workspace.write({"AGENTS.md": result}).findings()
        assert sum("never-trim-cut" in each for each in found) < cuts
