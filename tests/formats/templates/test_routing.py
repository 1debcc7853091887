import pytest

from tests.formats.prompts import measure, sent
from tests.workspace import words

NAME = 'variables = { name = "Sam" }'


@pytest.mark.parametrize(
    ("name", "settings", "text", "expected"),
    [
        ("a.md", "", "Write {{ name }} or {% if", "Write {{ name }} or {% if"),
        ("a.md", NAME, "Hi {{ name }}.", "Hi Sam."),
        ("a.txt", NAME, "{{#if name}}Hi{{/if}}", "Hi"),
        (
            "a.md",
            NAME,
            'Hi {name!s:>3}, {{"a": 1}} {"b": 2} {}{x.y}',
            'Hi Sam, {"a": 1} {"b": 2} {}',
        ),
        ("a.md", NAME, "No tags.\n", "No tags.\n"),
        ("AGENTS.md", NAME, "Hi {{ name }}.", "Hi {{ name }}."),
        ("AGENTS.md", 'template = "Jinja"', "Hi{# x #}.", "Hi."),
        ("a.md", 'template = "f-string"', "Hi {name}.", "Hi ."),
        ("a.tmpl", 'parse_as = "hbs"', "Hi{{! x }}.", "Hi."),
        ("A.J2", "", "\ufeffa\r\n{# x #}b\r\n", "a\nb"),
        ("a.j2", 'parse_as = "txt"', "{% if", "{% if"),
    ],
)
def test_what_is_a_template(workspace, name, settings, text, expected):
    [prompt] = measure(workspace, name, text, settings)
    assert sent(prompt) == [expected]
    assert workspace.findings() == []


@pytest.mark.parametrize(
    ("settings", "text", "warns"),
    [
        ("", f"Hi\n{{{{ topic }}}}\n{words(1030)}", True),
        ("", f"Hi\n{{{{ topic }}}}\n{words(1000)}", False),
        ("", f"{words(1030)}\n{{{{ topic }}}}", False),
        ("", f"Hi\n{{{{ PRODUCT }}}}\n{words(1030)}", False),
        ('variables = { topic = "tea" }', f"Hi\n{{{{ topic }}}}\n{words(1030)}", False),
        ('variables = { today = "1 May" }', f"Hi\n{{{{ today }}}}\n{words(1030)}", True),
        ('model = "gemini-2.5-pro"', f"Hi\n{{{{ topic }}}}\n{words(1030)}", False),
    ],
    ids=["early", "short", "late", "constant", "sample", "date", "higher minimum"],
)
def test_volatile_prefix(workspace, settings, text, warns):
    measure(workspace, "a.j2", text, settings)
    assert workspace.findings() == ["a.j2:2:1 volatile-prefix"] * warns
