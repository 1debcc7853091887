"""Where the text that a prompt counts stands, and how much of it is protected."""

import pytest

from tests.workspace import words

SELECT = {"promptsize.toml": '[[prompt]]\nfiles = ["p.py"]\nselect = ["P"]'}
BASE = "# Task\n# Safety\n{% block rules %}{% endblock %}\n# Output\nText"
CHILD = f'{{% extends "base.j2" %}}\n{{% block rules %}}{words(9)}{{% endblock %}}'


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.md": "a\nb\n"}, "a.md:1-2"),
        (
            {"CLAUDE.md": "a\n@b.md\n", "b.md": "b\n\n@c.md", "c.md": "c"},
            "CLAUDE.md:1-2 b.md:1-3 c.md:1-1",
        ),
        ({"a.j2": '{% include "b.j2" %}', "b.j2": "a\nb\nc"}, "a.j2:1-1 b.j2:1-3"),
        ({"a.j2": CHILD, "base.j2": BASE}, "a.j2:1-2 base.j2:1-5"),
        (
            {
                "a.j2": '{% import "m.j2" as m %}{{ m.b() }}',
                "m.j2": "{% macro a() %}a{% endmacro %}\n\n{% macro b() %}b{% endmacro %}",
            },
            "a.j2:1-1 m.j2:3-3",
        ),
        ({"a.hbs": "{{> b}}", "b.hbs": "a\nb"}, "a.hbs:1-1 b.hbs:1-2"),
        ({"p.py": 'A = """a\nb"""\nUNUSED = "c"\nP = f"{A}d"', **SELECT}, "p.py:1-2 p.py:4-4"),
        ({"a.json": {"name": "A", "tags": [], "first_mes": "b"}}, "a.json:2-2 a.json:4-4"),
    ],
)
def test_sources(workspace, files, expected):
    [prompt] = workspace.write(files).json("count", next(iter(files)))["prompts"]
    found = ["{path}:{line}-{end_line}".format(**each) for each in prompt["sources"]]
    assert " ".join(found) == expected


# "# Safety" with its line break is three tokens, and the line break after the words is one.
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.j2": CHILD, "base.j2": BASE}, 13),
        ({"a.j2": '# Task\n{% include "b.j2" %}', "b.j2": f"# Safety\n{words(9)}"}, 12),
        ({"p.py": f'A = "{words(9)}"\nP = f"# Safety\\n{{A}}\\n# Task\\nb"', **SELECT}, 13),
    ],
)
def test_included_text_counts_as_never_trim(workspace, files, expected):
    [prompt] = workspace.write(files).json("count", next(iter(files)))["prompts"]
    assert prompt["never_trim_tokens"] == expected
