"""The HTML report, read as a browser's parser would read it."""

import re
from html.parser import HTMLParser
from importlib.resources import files
from xml.etree.ElementTree import TreeBuilder

import pytest

from tests.hosts.cases import CODEX_LABELS
from tests.workspace import words

A = "prompts/a.md"
HOSTILE = "<script>\"x' onclick=y &amp; {{ 7*7 }}<!--"


class Parser(HTMLParser):
    """Builds a tree, and fails on a tag that is closed out of turn."""

    def __init__(self):
        super().__init__()
        self.builder = TreeBuilder()

    def handle_starttag(self, tag, attrs):
        self.builder.start(tag, dict(attrs))
        if tag in ("meta", "wbr"):
            self.builder.end(tag)

    def handle_endtag(self, tag):
        assert self.builder.end(tag).tag == tag

    def handle_data(self, data):
        self.builder.data(data)


def page_of(workspace, *arguments):
    parser = Parser()
    parser.feed(workspace.run("explain", *arguments, "--format", "html").out.partition("\n")[2])
    return parser.builder.close()


def text(element):
    return " ".join("".join(element.itertext()).split())


def lines(page, section):
    """The entries of a section, as they read before they are opened."""
    return [text(each) for each in page.iterfind(f".//*[@id='{section}']//details/summary")]


def rows(page):
    return [text(each) for each in page.iterfind(".//*[@id='largest']//li/div")]


def widths(element):
    return {each.get("class"): each.get("style")[len("width:") :] for each in element.iter("i")}


def budget(most, more=""):
    return {"promptsize.toml": f"[budget]\nmax_input_tokens = {most}\n{more}"}


def test_it_leads_with_what_fails_then_the_largest_then_start_up(workspace):
    tight = '[[prompt]]\nfiles = ["c.md"]\nmax_input_tokens = 10'
    sizes = {A: 120, "prompts/b.md": 95, "prompts/c.md": 40, "AGENTS.md": 7}
    workspace.write({**budget(100, tight), **{name: words(n) for name, n in sizes.items()}})
    page = page_of(workspace)
    order = [each.get("id") for each in page.iter("section")]
    assert order == ["failing", "largest", "start-up", "warnings"]
    assert [text(each) for each in page.find("ul")] == [
        "2 errors 1 warning",
        f"Largest prompt 120 tokens {A}",
        f"At start-up {7 + CODEX_LABELS} tokens Codex",
    ]
    assert lines(page, "failing") == [
        "prompts/c.md 40 / 10 tokens · 30 over",
        "prompts/a.md 120 / 100 tokens · 20 over",
    ]
    assert [each.split()[:2] for each in lines(page, "largest")] == [
        [name, str(n)] for name, n in sizes.items()
    ]
    assert {each.get("href")[1:] for each in page.iter("a")} == set(order)


def test_bars_are_to_scale(workspace):
    page = page_of(workspace.write({**budget(30), A: words(40), "prompts/b.md": words(10)}))
    failing = widths(page.find(".//*[@id='failing']//summary"))
    assert failing == {"used": "100.0%", "within": "75.0%", "limit": "75.0%"}
    largest = page.iterfind(".//*[@id='largest']//summary")
    assert list(map(widths, largest)) == [{"used": "100.0%"}, {"used": "25.0%"}]


def test_sections_are_named_with_their_sizes_and_protection(workspace):
    marked = f"<!-- never-trim:start -->\n{words(20)}\n<!-- never-trim:end -->\n"
    workspace.write({A: f"# Identity\n{words(16)}\n# B\n{words(96)}\n# C\nc\n{marked}"})
    page = page_of(workspace, A)
    largest, partly, wholly = rows(page)
    assert (largest, wholly) == ("B 100", "Identity never-trim 20")
    protected, size = map(int, re.fullmatch(r"C (\d+) never-trim (\d+)", partly).groups())
    assert 20 <= protected < size
    assert "open" in page.find(".//*[@id='largest']/details").attrib


def test_a_closed_prompt_names_its_largest_sections_below_any_title(workspace):
    sections = "".join(
        f"## {name}\n{words(n)}\n" for name, n in zip("ABCD", (6, 46, 26, 36), strict=True)
    )
    page = page_of(workspace.write({A: f"# Title\n{sections}", "prompts/b.md": "b"}))
    assert lines(page, "largest")[0].startswith(f"{A} B 50 D 40 C 30 ")


def test_an_error_goes_with_its_own_prompt_or_bundle(workspace):
    entries = '[[prompt]]\nfiles = ["*.py"]\nselect = ["*"]\n'
    bundle = '[[bundle]]\nname = "all"\nfiles = ["*.py"]\nmax_input_tokens = 14'
    code = f"ONE = '{words(3)}'\nTWO = '{words(12)}'"
    page = page_of(workspace.write({**budget(10, entries + bundle), "p.py": code}))
    assert lines(page, "failing") == [
        "p.py › TWO 12 / 10 tokens · 2 over",
        "Bundle all p.py › TWO 12 p.py › ONE 3 15 / 14 tokens · 1 over",
    ]


def test_an_error_goes_with_a_prompt_that_is_a_fragment_of_another(workspace):
    own = "You are an assistant. Answer briefly, and never guess what the user wants."
    files = {
        "rules.py": f"RULES_PROMPT = 'You are a helper. {words(60)}'",
        "app.py": f"from rules import RULES_PROMPT\nSYSTEM_PROMPT = f'{{RULES_PROMPT}} {own}'",
    }
    page = page_of(workspace.write({**budget(10), **files}))
    assert [" ".join(each.split()[:3]) for each in lines(page, "failing")] == [
        "app.py › SYSTEM_PROMPT",
        "rules.py › RULES_PROMPT",
    ]


def test_an_error_that_is_no_overshoot_shows_without_opening_anything(workspace):
    workspace.write({**budget(100), A: "<!-- never-trim:start -->\nword"})
    assert "never-trim-marker" in text(page_of(workspace).find(".//*[@id='failing']/div/p"))


def test_what_the_baseline_lets_pass_does_not_fail(workspace):
    workspace.write({**budget(10), A: words(20)}).run("baseline")
    page = page_of(workspace)
    assert text(page.find("ul")) == "No errors The baseline lets 1 overshoot pass."
    assert not lines(page, "failing") and "10 over" in lines(page, "largest")[0]


def test_a_host_takes_its_bundles_limit_and_says_what_it_cuts(workspace):
    bundle = '[[bundle]]\nhost = "codex"\nmax_input_tokens = 9000'
    page = page_of(workspace.write({"promptsize.toml": bundle, "AGENTS.md": words(8000)}))
    [codex] = lines(page, "start-up")
    assert re.fullmatch(
        r"Codex ([\d,]+) \1 / 9,000 tokens · [\d,]+ left 1,44\d more are cut", codex
    )
    assert not lines(page, "bundles")


def test_estimates_and_floors_keep_their_marks(workspace):
    workspace.write({"CLAUDE.md": "# A\n@gone/a.md\n# B\nword"})
    page = page_of(workspace)
    assert "≥~" in lines(page, "largest")[0] and "≥~" in lines(page, "start-up")[0]
    assert rows(page) and all(re.search(r"~\d+$", each) for each in rows(page))


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ({}, "No prompt is selected."),
        ({A: b"\xff"}, f"No prompt could be counted. 1 error What fails {A}:1 unreadable"),
        ({A: b"\xff", "prompts/b.md": words(3)}, "1 prompt · ≥3 tokens"),
        ({A: ""}, "1 prompt · 0 tokens"),
    ],
)
def test_what_has_no_count_is_never_taken_for_nothing(workspace, written, said):
    assert said in text(page_of(workspace.write(written)))


def test_a_long_page_folds_and_a_long_prompt_is_summed(workspace):
    workspace.write({f"prompts/{n}.md": f"# A\n{words(n)}\n" * 30 for n in range(1, 111)})
    largest = page_of(workspace).find(".//*[@id='largest']")
    *shown, folded = largest.findall("details")
    assert (len(shown), text(folded[0]), len(folded.findall("details"))) == (8, "102 more", 102)
    assert [len(each.find("ul")) for each in (shown[0], folded[-1])] == [26, 5]
    assert len(rows(page_of(workspace, "--all"))) == 110 * 30


def test_users_text_stays_text_and_nothing_is_fetched(workspace):
    bundle = f"[[bundle]]\nname = '''{HOSTILE}'''\nfiles = ['*.md']\nmax_input_tokens = 1"
    title = HOSTILE.replace("<", "\\<").replace("&", "\\&")
    name = "prompts/a&amp;'{{ 7 }}.md"
    page = page_of(workspace.write({**budget(1, bundle), name: f"# {title}\na\n# B\nb"}))
    ours = "html meta title style header main section footer h1 h2 p ul li div details summary"
    inline = "a b i bdi code small span strong wbr"
    assert {each.tag for each in page.iter()} <= {*ours.split(), *inline.split()}
    assert not {"src", "onclick"} & {key for each in page.iter() for key in each.attrib}
    assert all(each.get("href").startswith("#") for each in page.iter("a"))
    assert not re.search(r"url\(|@import", page.findtext("style"))
    assert lines(page, "bundles")[0].startswith(f"Bundle {HOSTILE} ")
    assert lines(page, "largest")[0].startswith(name) and "<script>" in rows(page)[0]


def contrast(*colours):
    """The ratio that WCAG 2 defines."""

    def luminance(colour):
        channels = (byte / 255 for byte in bytes.fromhex(colour))
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("theme", [0, 1], ids=["light", "dark"])
@pytest.mark.parametrize(
    ("names", "least"),
    [("ink quiet blue red amber green", 4.5), ("gold grey", 3)],
    ids=["text", "bars"],
)
def test_contrast_meets_wcag_aa(theme, names, least):
    style = files("promptsize_linter.reports.page").joinpath("style.css").read_text("utf-8")
    colours = dict(
        re.findall(r"--(\w+): #(\w{6})", re.findall(r":root \{(.*?)\}", style, re.S)[theme])
    )
    for name in names.split():
        for ground in ("paper", "panel"):
            assert contrast(colours[name], colours[ground]) >= least, (name, ground)
