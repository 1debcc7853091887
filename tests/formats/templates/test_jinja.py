import re

import jinja2
import pytest

from promptsize import count
from tests.formats.prompts import measure, refusal, sent
from tests.workspace import words

SAMPLES = """variables = { name = "Sam", vip = true, tags = ["a", "b"], user = { age = 30 } }"""
VALUES = {"name": "Sam", "vip": True, "tags": ["a", "b"], "user": {"age": 30}}
FILES = {
    "base.j2": "A{% block one %}1{% endblock %}B{% block two %}2{% endblock %}\n",
    "parts/rule.j2": "Hi {{ name }}{% for t in tags %}!{% endfor %}\n",
    "macros.j2": "{% macro em(x) %}*{{ x }}*{% endmacro %}",
}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Hi {{ name }} {# note #}😀\n\n",
        "a  {%- if vip -%}\n b \n{%- else %}c{% endif %}\n{{- name -}}\n d",
        "{% for t in tags %}{{ loop.index }}. {% if loop.last %}z{% else %}"
        "{{ t }}{% endif %}{% endfor %}",
        "{% raw %}{{ name }}{% endraw %} {{ '%s is %d' % (name, user.age + 1) }} "
        "{{ tags|join(', ') }}",
        "{% macro m(x, y='!') %}<{{ x|upper }}{{ y }}>{% endmacro %}{{ m(name) }} "
        "{{ m('b', '?') }}",
        "{% if 'a' in 'abc' in ['x'] %}yes{% endif %}{{ 'a' not in 'b' != 'b' }}",
        "{% macro m() %}[{{ caller() }}]{% endmacro %}{% call m() %}in{% endcall %}",
        "{% set s %} x {% endset %}{{ s|trim }}{% filter upper %}up{% endfilter %}{{ s|length }}",
        "{% set n = namespace(v=0) %}{% for t in tags %}{% set n.v = n.v + 1 %}"
        "{% endfor %}{{ n.v }}",
        "{% for t in [[1], [2, [3]]] recursive %}{{ loop(t) if t is iterable else t }}{% endfor %}",
        "{{ tags|map('upper')|select('ne', 'A')|list }} {{ user|tojson(indent=2) }} "
        "{{ 'a' in tags }}",
        "{{ '{:>5}'.format(name) }} {{ 2 ** 10 }} {{ '-' * 20 }} {{ name[1:] }} "
        "{{ -1.55|round(1) }}",
        "{% for k, v in user.items() if v > 1 %}{{ k }}={{ v }}{% else %}none{% endfor %}",
        "{% set _ = tags.append('c') %}{{ ', '.join(tags) }}{% with x = 1 %}{{ x }}{% endwith %}",
        "{% extends 'base.j2' %}{% block two %}II{{ super() }}{% endblock %}"
        "{% block one %}I{% endblock %}",
        "{% include 'parts/rule.j2' %} {% include 'no.j2' ignore missing %}.",
        "{% from 'macros.j2' import em %}{% import 'macros.j2' as m %}{{ em(name) }}{{ m.em(1) }}",
    ],
)
def test_with_samples_the_text_is_what_jinja_renders(workspace, text):
    environment = jinja2.Environment(loader=jinja2.DictLoader(FILES))
    expected = environment.from_string(text).render(VALUES | {"tags": ["a", "b"]})
    [prompt] = measure(workspace, "a.j2", text, SAMPLES, FILES)
    assert (sent(prompt), prompt.tokens, prompt.exact) == ([expected], count(expected), True)


@pytest.mark.parametrize(
    ("text", "expected", "unknowns"),
    [
        ("Hi {{ a.b|upper }}{{ c() }}!", "Hi !", "a c"),
        ("{% if a %}x{% else %}x y z{% endif %}", "x y z", "a"),
        ("{% if a %}x y{% elif b %}x{% elif c %}x y z{% endif %}", "x y z", "a b c"),
        ("{% if a %}x y{% endif %}{% if not a %}z{% endif %}", "x y", "a"),
        ("{% if a == 'p' %}x{% endif %}{% if a in ['q', 'r'] %}y z{% endif %}", "y z", "a"),
        (
            "{% if a %}p{% endif %}{% if b %}q{% endif %}{{ 'x y z w' if not a and not b }}",
            "x y z w",
            "a b",
        ),
        ("{% if a|length > 2 and a is string %}x{% endif %}", "x", "the length of a a"),
        ("{% for k, v in a.items() %}- {{ k }}: {{ v }};{% endfor %}", "- : ;", "a"),
        ("{% for i in range(n) %}x{% else %}y z{% endfor %}", "y z", "n"),
        ("{{ a|default('x y') }} {{ b or 'z' }}", "x y z", "a b"),
        ("{{ 'Dear ' + a ~ '.' }} {{ 'x {}'.format(a) }}{{ a + 1 }}", "Dear . x ", "a"),
        ("{{ {'p': 'x', 'q': 'x y'}[a] }}{{ '!' if a in 'text' }}", "x y!", "a"),
        ("{% for n in a recursive %}x{{ loop(n.children) }}{% endfor %}", "xx", "a"),
        ("{% include 'x/' ~ a %}.", ".", "a"),
    ],
)
def test_without_samples_the_costliest_branch_is_a_floor(workspace, text, expected, unknowns):
    [prompt] = measure(workspace, "a.j2", text)
    assert (sent(prompt), " ".join(prompt.unknowns)) == ([expected], unknowns)
    assert not prompt.exact


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("{{ docs }}", 500),
        ("{{ docs|trim }}{{ docs }}", 1000),
        ("{% for d in docs %}{{ d.title }}{{ d.text }}{% endfor %}{{ docs|length }}", 500),
        ("{% if flag %}word word{% else %}{{ user.bio }}{% endif %}", 40),
    ],
)
def test_allowances(workspace, text, tokens):
    [prompt] = measure(workspace, "a.j2", text, 'variables = { docs = 500, "user.bio" = 40 }')
    assert prompt.tokens == tokens == sum(part.tokens for part in prompt.parts)


def test_sections_are_found_as_written_and_counted_as_sent(workspace):
    text = (
        "# A\n{{ name }}\n{% if not vip %}\n# B\nhidden\n{% endif %}\n# C\n"
        "{% for t in tags %}x\n{% endfor %}"
    )
    [prompt] = measure(workspace, "a.j2", text, SAMPLES)
    assert [(part.name, part.location.line, part.tokens) for part in prompt.parts] == [
        ("A", 1, count("# A\nSam\n\n")),
        ("B", 4, 0),
        ("C", 7, count("# C\nx\nx\n")),
    ]


DOUBLING = (
    "{% set n = namespace(v=START) %}{% for i in range(99) %}{% set n.v = STEP %}"
    "{% endfor %}{{ n.v }}"
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "\n{% set l = [1] %}{% for i in l %}{% do l.append(i) %}{% endfor %}",
            ":2 .* still running",
        ),
        (
            "{% for i in range(99999) %}{% for j in range(99999) %}{% endfor %}{% endfor %}",
            "still running",
        ),
        ("{% for i in range(99999) %}" + words(99) + "{% endfor %}", "16 MiB|still running"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "repeats itself"),
        ("{% include 'a.j2' %}", "repeats itself"),
        (DOUBLING.replace("START", "'x'").replace("STEP", "n.v ~ n.v"), "keeps growing"),
        (DOUBLING.replace("START", "[]").replace("STEP", "[n.v, n.v]"), "keeps growing"),
        (DOUBLING.replace("START", "3").replace("STEP", "n.v * n.v"), "16 MiB"),
        ("{{ 'x' * 10 ** 12 }}", "16 MiB"),
        ("{{ 9 ** (9 ** 9) }}", "16 MiB"),
        ("{{ 'x'|center(10 ** 12) }}", "16 MiB"),
        ("{{ 'x'.ljust(10 ** 12) }}", "16 MiB"),
        ("{{ '%99999999999d' % 1 }}", "16 MiB"),
        ("{{ '{:99999999999}'.format(1) }}", "16 MiB"),
        ("{{ ('x' * 99999).replace('x', 'y' * 99999) }}", "16 MiB"),
        ("{{ range(99999)|join('y' * 99999) }}", "16 MiB"),
        ("{{ ''.__class__.mro() }}", "unsafe"),
        ("\n\n{{ 1 / 0 }}", ":3 The template fails: division by zero"),
        ("a\n{% if x %}\nb\n{% endfor %}", ":4 Invalid Jinja: .*endfor"),
        ("a\nb\n{{ 'x }}", ":3 Invalid Jinja: unexpected char"),
        ("{% extends 'none.j2' %}", 'needs "none.j2"'),
        ("{% include 'broken.j2' %}", "broken.j2:2 Invalid Jinja"),
    ],
)
def test_refusals(workspace, text, cause):
    message = refusal(workspace, "a.j2", text, "", {"broken.j2": "a\n{% if %}"})
    assert re.search(cause, message), message


def test_includes_stay_inside_the_root(workspace):
    outside = workspace.folder.parent / "outside.j2"
    outside.write_text(words(50))
    text = (
        f"{{% include '../../outside.j2' %}}\n{{% include 'link.j2' %}}\n"
        f"{{% include '{outside}' %}}"
    )
    others = {"link.j2": outside, "top.j2": "top"}
    [prompt] = measure(workspace, "p/a.j2", text + "{% include 'top.j2' %}", "", others)
    assert sent(prompt) == ["\n\ntop"]
    assert workspace.findings() == [f"p/a.j2:{line}:1 missing-import" for line in (1, 2, 3)]
