from hypothesis import given
from hypothesis import strategies as st

from promptsize.base.patterns import NameIndex, PatternIndex, Patterns

PIECES = ["a", "b", "ab", "é", ".", "_", "/a", "/b"]
WILDCARDS = ["*", "?", "/**/", "[ab]", "[!a]", r"\a"]
NAMES = st.lists(st.sampled_from(PIECES), max_size=4).map(lambda rest: "a" + "".join(rest))
LINES = st.lists(st.sampled_from(PIECES + WILDCARDS), min_size=1, max_size=4).map("".join)


@given(lines=st.lists(LINES, min_size=12), names=st.lists(NAMES, min_size=12))
def test_the_indexes_find_what_trying_each_pattern_does(lines, names):
    patterns = [Patterns([line]) for line in lines]
    by_name, by_pattern = PatternIndex(patterns), NameIndex(names)
    for name in names:
        assert by_name.matching(name) == [at for at, each in enumerate(patterns) if name in each]
    for pattern in patterns:
        assert list(by_pattern.matching(pattern)) == [name for name in names if name in pattern]
