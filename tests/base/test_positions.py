import json
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import promptsize
from promptsize.base.text.edits import Edit, apply_edits
from promptsize.base.text.saving import edit_as_saved
from promptsize.base.text.source import Source, normalise
from promptsize.model.measuring.cursor import parts_at
from promptsize.syntax.json_nodes import JsonString, parse_json

TEXTS = st.text('a é😀"\\\n\r,:[}\u2028', max_size=12)
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


def parse(value, layout):
    text = json.dumps(value, indent=layout[0], ensure_ascii=layout[1])
    return parse_json(Source(Path("x.json"), text))


LAYOUTS = st.tuples(st.sampled_from([None, 2]), st.booleans())


@given(VALUES, LAYOUTS)
def test_json_ranges_hold_their_values(value, layout):
    waiting = [parse(value, layout)]
    while waiting:
        node = waiting.pop()
        assert json.loads(node.location.text) == node.value
        waiting += node.children()


@given(st.lists(VALUES, min_size=1, max_size=4), LAYOUTS, st.data())
def test_removing_a_json_member_leaves_the_others(values, layout, data):
    index = data.draw(st.integers(0, len(values) - 1))
    root = parse(values, layout)
    edited = apply_edits(root.source.text, [list(root.children())[index].removal()])
    assert json.loads(edited) == values[:index] + values[index + 1 :]


@given(TEXTS, TEXTS, TEXTS, TEXTS, LAYOUTS)
def test_an_edit_goes_through_json_escapes(before, old, after, new, layout):
    root = parse([before + old + after], layout)
    edit = Edit(len(before), len(before + old), new)
    edits = JsonString(next(root.children())).source_edits(edit)
    assert json.loads(apply_edits(root.source.text, edits)) == [before + new + after]


@given(
    st.lists(st.text("aé\n", max_size=4), min_size=4, max_size=4), st.sampled_from(["\r\n", "\r"])
)
def test_an_edit_keeps_the_bom_and_line_endings(pieces, ending):
    before, old, after, new = pieces

    def saved(middle):
        return f"\ufeff{before}{middle}{after}\n".replace("\n", ending).encode()

    assert normalise(saved(old).decode()) == f"{before}{old}{after}\n"
    assert edit_as_saved(saved(old), [Edit(len(before), len(before + old), new)]) == saved(new)


def test_a_place_finds_its_lore_entry_when_groups_interleave(workspace):
    entries = [
        {
            "comment": name,
            "keys": [name],
            "content": "word",
            "enabled": True,
            "constant": name == "b",
        }
        for name in "abc"
    ]
    [book] = promptsize.check(
        workspace.write({"b.json": {"entries": entries}}).folder / "b.json"
    ).prompts
    found = [parts_at(book, book.source.text.index(f'"{name}"'))[-1].name for name in "abc"]
    assert found == ["a", "b", "c"]
