import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promptsize import tokenizers
from promptsize.base.errors import Unreadable
from promptsize.base.text.edits import apply_edits
from promptsize.formats.sillytavern.macros.edits import expansion_edits
from promptsize.formats.sillytavern.macros.expanding import Macros

FIELDS = {"name": "Ann", "description": " {{char}} sails. {{description}}", "scenario": ""}


def macros():
    return Macros(tokenizers.by_name("o200k_base"), "Sam", FIELDS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ CHAR }} <bot> <User> {{{user}}}", "Ann Ann Sam {Sam}"),
        ("{{what {{user}}}} {{char", "{{what Sam}} {{char"),
        ("a{{// {{user}} }}b{{//}}c{{///}}", "ab"),
        ("a \n\n{{trim}}\n b{{newline}}{{trim}}{{newline}}c", "a  bc"),
        ("{{random::a::one two three::b}} {{pick:a,one\\, two}}", "one two three one, two"),
        ("{{random::{{user}} and {{char}}::x}}", "Sam and Ann"),
        ("{{roll:2d6+1}} {{roll 20}}", "13 20"),
        ("{{setvar::n::2}}{{addvar::n::3}}{{getvar::n}}{{getglobalvar::n}}", "5"),
        ("{{setvar::n::1234567}}{{addvar::n::1}}{{getvar::n}}", "1234568"),
        ("{{description}}", "Ann sails. "),
        ("{{if description}} yes {{else}} no {{/if}}", "yes"),
        ("{{if scenario}}yes{{else}}{{if !scenario}}no{{/if}}{{/if}}", "no"),
        ("{{if 0}}{{setvar::k::v}}{{/if}}{{getvar::k}}", ""),
        ("{{.n = 2}}{{.n += 3}}{{.n -= 1}}{{.n++}} {{.n--}} {{$n}}{{decvar::n}}", "5 4 3"),
        ("{{$a-b = {{user}}}}{{getglobalvar::a-b}}{{$a-b += !}} {{$a-b}}", "Sam Sam!"),
        ("{{.a = 0}}{{.a || x}} {{.a ?? x}} {{.b ??= y}} {{.b ||= z}}", "x 0 y y"),
        ("{{.a = 10}}{{.a > 9}} {{.a == 9}} {{.a != 9}} {{.a <= x}}", "true false true false"),
        ("{{.a = 1}}{{hasvar::a}} {{deletevar::a}}{{hasvar::a}}", "true false"),
        ("{{if {{.a ?? no}}}}\n  a\n    b\n c\n{{/if}}|{{#if 1}} d {{/if}}", "a\n  b\nc| d "),
        ("{{.}} {{.a b}} {{$5}}", "{{.}} {{.a b}} {{$5}}"),
        ("{{original}}", "{{original}}"),
    ],
)
def test_expansion(text, expected):
    assert macros().expand(text) == apply_edits(text, expansion_edits(macros(), text)) == expected


def test_only_the_first_original_is_the_replaced_prompt():
    assert macros().expand("{{original}}, {{original}}.", "Be {{x}}") == "Be {{x}}, ."


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("{{setvar::a::xx}}" + "{{setvar::a::{{getvar::a}}{{getvar::a}}}}" * 60, "16 MiB"),
        ("{{.a = xx}}" + "{{.a += {{.a}}}}" * 60, "16 MiB"),
        ("{{random::" * 5000 + "}}" * 5000, "200 levels"),
        ("{{if 1}}" * 5000 + "{{/if}}" * 5000, "200 levels"),
    ],
    ids=["doubling", "shorthand", "arguments", "blocks"],
)
def test_runaway_macros_are_refused(text, limit):
    with pytest.raises(Unreadable, match=limit):
        expansion_edits(macros(), text)


PIECES = ["{{", "}}", "::", "\n", "\r\n", " ", "a", "if ", "random", "<USER>", "{{//}}", "{{///}}"]
PIECES += ["{{if 1}}", "{{else}}", "{{/if}}", "{{trim}}", "{{newline}}", "{{noop}}"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_the_editors_rewrites_agree_with_expansion(text):
    edits = expansion_edits(macros(), text)
    offsets = [offset for edit in edits for offset in edit[:2]]
    assert offsets == sorted(offsets)
    assert apply_edits(text, edits) == macros().expand(text).replace("\r", "")
