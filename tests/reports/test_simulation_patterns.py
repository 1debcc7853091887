"""Where JavaScript's regular expressions differ from Python's. Node.js gave the expected texts."""

import pytest

from tests.reports.scenes import contents, entry

REPLACED = [
    (r"/.+/g", "a\r\nb\u2028c", "#\n#\u2028#"),
    (r"/b$|^c/gm", "ab\r\ncd\rc", "a#\n#d#"),
    (r"/a*?/g", "aa", "#a#a#"),
    (r"/(?<=a)a|^b/g", "baaab", "#a##b"),
    (r"/x{,2}|{s}|a{e}|y{2}/g", "xx x{,2} {s} a{e} yy", "xx # # # #"),
    (r"/[\w-.]+|[+-\d]/g", "a-b.c,+", "#,#"),
    (r"/[^\W]+/gi", "café k", "#é #"),
    (r"/[\D]/g", "1٣a", "1##"),
    (r"/[[a]\]/", "[]", "#"),
    (r"/\A|\z|\h|\e|\K|\p{L}/g", "Azh eK p{L} é", "### ## # é"),
    (r"/\p{L}+/gu", "é p{L}", "# #{#}"),
    (r"/\cJ|\x41|\u0042/g", "A\nB", "###"),
    (r"/(a)?b\1|(?<q>x)?y\k<q>/g", "b aba y xyx", "# # # #"),
    (r"/[\ud83c-\ud83e][\udc00-\udfff]/g", "a😀b🌊𠀀", "a#b#𠀀"),
    (r"/\uD83D\uDE00/gu", "a😀", "a#"),
    (r"/[\u{1F600}-\u{1F64F}]/gu", "a😀🌊", "a#🌊"),
    (r"/^.{2}|🌊/g", "😀a🌊", "#a#"),
    (r"/^.{2}/u", "😀ab", "#b"),
    (r"/(?i)A/", "a", "a"),
    (r"/a++/", "a", "a"),
]


@pytest.mark.parametrize(("pattern", "text", "sent"), REPLACED, ids=ascii)
def test_a_script_replaces_what_javascript_would(play, pattern, text, sent):
    script = {"findRegex": pattern, "replaceString": "#", "promptOnly": True, "placement": [1]}
    result = play(chat=["Hi", text], user={"extension_settings": {"regex": [script]}})
    assert contents(result)[-1] == sent


def test_a_key_is_read_in_the_same_dialect(play):
    lore = [entry(r"/\ud83d[\ude00-\ude4f]/"), entry(r"/\Z/"), entry(r"/[\w-.]{3}/")]
    assert play(chat=["😀"], lore=lore)["world_info"]["activated_uids"] == [0, 2]
