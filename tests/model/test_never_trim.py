import pytest

import promptsize
from promptsize.model.measuring.never_trim import ProtectedNames

MARK, START, END = (f"<!-- never-trim{suffix} -->" for suffix in ("", ":start", ":end"))


@pytest.mark.parametrize(
    ("title", "configured", "expected"),
    [
        ("IDENTITY and PURPOSE", [], True),
        ("🚨 **Critical Constraints:**", [], True),
        ("2.1 Your role (read first)", [], True),
        ("Safety Rules", [], True),
        ("Core Boundaries", [], True),
        ("Role: senior reviewer", [], True),
        ("Persona & voice", [], True),
        ("working_state", [], True),
        ("一、角色：", [], True),
        ("ワークステート", [], True),
        ("Type safety", [], False),
        ("Role-based access", [], False),
        ("Description", [], False),
        ("Audience", ["!audience"], False),
        ("Your audience", ["!Audience"], False),
        ("Role", ["Refund policy"], True),
        ("3) _Refund-Policy_", ["Refund policy"], True),
        ("Refund policy and returns", ["Refund policy"], False),
        ("3D models", ["D models"], False),
    ],
)
def test_titles(title, configured, expected):
    assert ProtectedNames(configured).has_section(title) is expected


@pytest.mark.parametrize(
    "marked",
    [
        "# A\na\n«# Role\nb\n## B\nc\n»# C\nd\n",
        "«# Identity\na\n»## B\nb\n«## Safety\nc\n»",
        f"«# A {MARK}\na\n## B\nb\n»",
        f"# A\n«## B\n{MARK}\nb\n»## C\n",
        f"# A\n«## B\n\n{MARK}\n\nb\n»## C\n",
        f"# A\na «{START} b\n# B\nc {END}» d\n",
        "a\n«<constraints>\nb\n</constraints>\n\n»c\n",
        f"«<steps>\n{MARK}\nb\n</steps>\n»c\n",
        f"# A\n`{MARK}`\n```\n{START}\n```\n\nSo:\n\n    {START}\n",
    ],
)
def test_protected_text(workspace, marked):
    workspace.write({"p.md": marked.replace("«", "").replace("»", "")})
    report = promptsize.check(["p.md"])
    [text] = report.prompts[0].texts()
    expected = [piece.partition("»")[0] for piece in marked.split("«")[1:]]
    assert [text.passage.text[start:end] for start, end in text.protected] == expected
    assert not report.findings


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        (f"a\n{START}\nb", "2:1", "never closed"),
        (f"{START}\n{START}\n{END}", "1:1", "never closed"),
        (f"a {END}", "1:3", "closes nothing"),
        ("# A\n<!-- nevertrim -->", "2:1", MARK),
        ("# A\n<!-- never-trm -->", "2:1", MARK),
        ("# A\n<!-- NEVER_TRIM -->", "2:1", MARK),
        ("# A\n<!-- never-trim (legal asked for this) -->", "2:1", MARK),
        ("# A\n<!--- never-trim --->", "2:1", MARK),
        ("# A\n<!-- never-trim ->", "2:1", MARK),
        ("# A\n<!-- never-trim", "2:1", MARK),
        ("<!-- never-trim: start -->", "1:1", START),
        ("# A\n<!-- trim-frist -->", "2:1", "<!-- trim-first -->"),
        (f"# A\ntext\n{MARK}", "3:1", "marks no section"),
    ],
)
def test_faulty_markers(workspace, text, place, advice):
    workspace.write({"p.md": text})
    assert workspace.findings("p.md") == [f"p.md:{place} never-trim-marker"]
    assert advice in workspace.run("check", "p.md").out


@pytest.mark.parametrize("comment", ["TODO", "never mind", "trim", "We never trim the logs."])
def test_other_comments_are_not_markers(workspace, comment):
    assert workspace.write({"p.md": f"# A\n<!-- {comment} -->"}).findings("p.md") == []
