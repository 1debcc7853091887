import pytest

from promptsize.formats.templates.handlebars import render
from tests.formats.prompts import measure, refusal, sent

SAMPLES = """variables = { name = "S&m", no = false, tags = ["a", "b"], user = { age = 30 } }"""
PARTIALS = {"p.hbs": "{{name}}\n{{x}}\n", "frame.hbs": "[{{> @partial-block}}]"}
# As handlebars.js 4.7 renders them.
RENDERED = [
    ("{{name}} {{{name}}} {{&name}} \\{{name}}", "S&amp;m S&m S&m {{name}}"),
    ("a\n  {{! note }}\n{{!-- }} --}}b {{~user.age~}} c", "a\nb30c"),
    ("{{#if no}}\nx\n{{else if tags}}\ny\n{{else}}\nz\n{{/if}}\n.", "y\n."),
    ("{{#unless no}}x{{^}}y{{/unless}}{{^no}}z{{/no}}", "xz"),
    ("{{#each tags}}{{@index}}{{this}}{{../user.age}}{{#if @last}}.{{/if}}{{/each}}", "0a301b30."),
    ("{{#each user as |v k|}}{{k}}={{v}}{{/each}}{{#each no}}x{{else}}y{{/each}}", "age=30y"),
    ("{{#with user}}{{age}}{{name}}{{@root.no}}{{/with}}", "30false"),
    ("{{tags}} {{tags.length}} {{tags.[1]}} {{lookup user 'age'}}", "a,b 2 b 30"),
    ("a\n  {{> p x='y'}}\nb", "a\n  S&amp;m\n  y\nb"),
    ("{{#if 0}}x{{/if}}{{#if 0 includeZero=true}}y{{/if}}", "y"),
    ("{{#with 0}}a{{#this}}b{{/this}}{{/with}}{{#with ''}}x{{else}}c{{/with}}", "abc"),
    ("{{#each true}}x{{else}}y{{/each}}{{#with true}}{{name}}{{/with}}", "y"),
    ("{{no~}}\n  {{! alone }}\nb", "falseb"),
    ("{{#> frame}}in{{/frame}}{{#> none}}else{{/none}}", "[in]else"),
    ('{{#*inline "i"}}<{{age}}>{{/inline}}{{> i user}}', "<30>"),
]


@pytest.mark.parametrize(("text", "expected"), RENDERED)
def test_with_samples(workspace, text, expected):
    [prompt] = measure(workspace, "a.hbs", text, SAMPLES, PARTIALS)
    assert (sent(prompt), prompt.exact) == ([expected], "else if" not in text)


@pytest.mark.parametrize(("sample", "exact"), [("a&b", True), ("it's", False)])
def test_mustache_is_exact_where_its_engines_agree(workspace, sample, exact):
    [prompt] = measure(workspace, "a.mustache", "{{x}}", f'variables = {{ x = "{sample}" }}')
    assert prompt.exact is exact


@pytest.mark.parametrize(
    ("name", "text", "expected", "unknowns"),
    [
        ("a.hbs", "{{#if a}}x{{else}}y z{{/if}}{{#each b}}-{{c}}{{/each}}", "y z-", "a b"),
        (
            "a.hbs",
            "{{#if (gt a 1)}}x{{/if}}{{#mine a}}y{{/mine}}{{up a}}",
            "xy",
            "gt() mine() up()",
        ),
        ("a.mustache", "{{#user}}{{age}}{{{name}}}{{/user}}{{#tags}}{{.}}{{/tags}}", "30S&mab", ""),
        ("a.mustache", "{{=<% %>=}}\n{{name}}<%#a%><%user.age%><%b%><%/a%>", "{{name}}30", "a b"),
        ("a.mustache", "x{{#children}}{{>a}}{{/children}}", "xx", "children"),
    ],
)
def test_mustache_and_unknowns(workspace, name, text, expected, unknowns):
    [prompt] = measure(workspace, name, text, SAMPLES)
    assert (sent(prompt), " ".join(prompt.unknowns)) == ([expected], unknowns)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n{{#if a}}", ':2 Invalid Handlebars: the block "if" is never closed'),
        ("{{#if a}}\n{{/each}}", ':2 Invalid Handlebars: this closes "each"'),
        ("{{a", "never closed"),
        ("{{else}}", "outside a block"),
        ("{{a (b}}", "not an expression"),
        ("{{#a}}" * 300, "200 levels"),
        ("{{> a}}", "repeats itself"),
        ("{{#each @root.tags}}" * 40 + "{{/each}}" * 40, "still running"),
    ],
)
def test_refusals(workspace, text, cause):
    assert cause in refusal(workspace, "a.hbs", text, SAMPLES)


def test_render_knows_every_value():
    assert render("{{#if a}}x{{/if}}{{b}}{{c}}{{roll 6}}", {"b": "<"}) == "<{{roll 6}}"
