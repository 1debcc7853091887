from hypothesis import example, given, settings
from hypothesis import strategies as st

from promptsize.syntax.markdown.blocks import scan
from promptsize.syntax.markdown.rescan import rescan

PIECES = ["# a\n", "\n", "b\n", "a: b\n", "---\n", "===\n", "```\n", "> ```\n", "- ```\n", " ", ">"]
TEXT = st.lists(st.sampled_from([*PIECES, "<!--", "-->", "<t>\n", "</t>\n"])).map("".join)


@settings(max_examples=300)
@example("<!--\n# a\n# a\n# a\n", "", "-->", "")
@example("---\na: b\n# a\n# a\n# a\n", "", "---\n", "")
@given(TEXT, TEXT, TEXT, TEXT)
def test_scanning_around_an_edit_equals_a_whole_scan(head, removed, added, tail):
    old, new = head + removed + tail, head + added + tail
    assert rescan(new, old, list(scan(old)), len(head), len(tail)) == list(scan(new))
