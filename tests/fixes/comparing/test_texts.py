import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

import promptsize
from promptsize.fixes.comparing.loss import TextLoss
from promptsize.fixes.comparing.texts import losses_between

RULES = """\
# Rules

Run **`make test`** before you push, and **never** edit **src/gen.py** by hand. Keep a
pull request under 400 lines.

- Answer as {name}.
- 不要修改生成的文件。

```sh
make lint
```
"""
FILLER = "Write tests for new code. "


def found(before, after):
    return [(each.kind, each.text) for each in promptsize.verify(before, after).losses]


@pytest.mark.parametrize(
    "after",
    [
        RULES,
        "\ufeff" + RULES.replace("\n", "\r\n"),
        RULES.replace("**", ""),
        RULES.replace("Keep a\n", "Keep\na ").replace("before you", "before\nyou"),
        RULES.replace("不要", "不\n  要"),
        RULES.replace("# Rules", "### Rules").replace("- ", "* "),
        "\n\n".join(reversed(RULES.strip().split("\n\n"))),
        RULES.strip(),
    ],
)
def test_layout_and_order_are_no_loss(after):
    assert found(RULES, after) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Please make sure that you do not commit any secrets.", "Never commit secrets."),
        ("Use no more than three retries.", "Use at most 3 retries."),
        ("Wait for 30 seconds, then send 10,000 rows.", "Wait 30s, then send 10k rows."),
        ("Run the linter before you commit.", "Commit only after running the linter."),
        ("Use tabs rather than spaces.", "Use tabs, not spaces."),
        ("Do not log tokens. Do not print keys.", "Never:\n\n- log tokens\n- print keys"),
        ("Pin versions, because upgrades broke the nightly build.", "Pin versions."),
        ("The code is written in TypeScript.", "The code is written in TS."),
        ("{{char}} is tall. {{char}} likes tea.", "{{char}} is tall and likes tea."),
        ("You work at the Café Zürich.", "You work at the Cafe\u0301 Zu\u0308rich."),
        ("Be brief. Cite sources. Be brief.", "Be brief. Cite sources."),
        ("每次回答请不要超过三百字。", "回答限300字以内。"),
        ("秘密情報をコミットしてはいけません。", "秘密情報のコミットは禁止。"),
    ],
)
def test_another_way_to_say_it_is_no_loss(before, after):
    assert found(before, after) == []


@pytest.mark.parametrize(
    ("before", "after", "kind", "text"),
    [
        ("Run `pytest -x` first.", "Run `pytest` first.", "code", "`pytest -x`"),
        ("Run `Make`.", "Run `make`.", "code", "`Make`"),
        ("```\nif a:\n  b\n```", "```\nif a:\nb\n```", "code", "```\nif a:\n  b\n```"),
        ("Set API_KEY first.", "Set API_TOKEN first.", "code", "API_KEY"),
        ("Pass --dry-run to it.", "Pass --dry to it.", "code", "--dry-run"),
        ("Greet {name} and thank {name}.", "Greet and thank {name}.", "placeholder", "{name}"),
        ("Greet {{ user }}.", "Greet { user }.", "placeholder", "{{ user }}"),
        ("Sort %s by date.", "Sort by date.", "placeholder", "%s"),
        ("{a}\n\nSort it.\n\n{a}", "{a}\n\nSort it.", "placeholder", "{a}"),
        ("Put it in <answer> tags.", "Put it in tags.", "placeholder", "<answer>"),
        ("Read docs/api.md first.", "Read docs/apis.md first.", "path", "docs/api.md"),
        ("See https://a.org/v1.", "See https://a.org/v2.", "path", "https://a.org/v1"),
        ("Keep 20 backups.", "Keep backups.", "number", "20"),
        ("Retry three times.", "Retry five times.", "number", "three"),
        ("Wait 30 seconds.", "Wait 30 minutes.", "unit", "30 seconds"),
        ("Charge $5 for it.", "Charge €5 for it.", "unit", "$5"),
        ("You work for Northbank.", "You work for Northgate.", "name", "Northbank"),
        ('Reply "all good" to it.', 'Reply "all fine" to it.', "name", "all good"),
        ("Do not push to main.", "Push to main.", "negation", "Do not push to main"),
        ("Push to main.", "Never push to main.", "negation", "Push to main"),
        ("请不要修改配置。", "请修改配置。", "negation", "请不要修改配置"),
        ("Lint before merging.", "Lint after merging.", "opposite", "Lint before merging"),
        ("Lint before merging.", "Merge before linting.", "opposite", "Lint before merging"),
        ("Send 5 mails per day.", "Send 5 mails per week.", "unit", "day"),
        ("Ask us before deleting files.", "Ask us.", "condition", "before deleting files"),
        ("You must cite it.", "You may cite it.", "strength", "You must cite it"),
        ("Cite sources.", "Ideally cite sources.", "strength", "Cite sources"),
        ("Don't push unless asked.", "Don't push.", "condition", "unless asked"),
        ("Refund only members.", "Refund members.", "condition", "Refund only members"),
        (f"{FILLER}Sign each commit.", FILLER, "instruction", "Sign each commit."),
        ("Check speed, safety and style.", "Check speed and style.", "item", "safety"),
        ("Copy `a` to `b`.", "Copy `b` to `a`.", "exchange", "`a`"),
        ("Lint and fix errors.", "Lint and", "unfinished", "Lint and fix errors."),
        (FILLER, f"Here is a shorter version:\n\n{FILLER}", "added", "Here is a shorter version"),
        (f"{FILLER}Sign commits.", f"{FILLER}Delete logs.", "instruction", "Sign commits."),
        (FILLER, f"{FILLER}Sign each commit.", "added", "Sign each commit."),
        (
            "Refunds over $200 must be approved by a supervisor, unless damaged.",
            "Refunds over $200 need supervisor approval.",
            "condition",
            "unless damaged",
        ),
        ("Only skip it when told to.", "Skip it when told to.", "condition", "Only skip it"),
        ("Sort tests when truly necessary.", "Sort tests.", "condition", "when truly necessary"),
        (
            "Read files, but don't delete them without user consent.",
            "Read files, but delete them without user consent.",
            "negation",
            "don't delete them without user consent",
        ),
        (
            "It should not be longer than 100 words.",
            "Use at least 100 words.",
            "negation",
            "It should not be longer than 100 words",
        ),
        ("Ignore this skill.", "Use this skill.", "negation", "Ignore this skill"),
        (
            "Planning skills come first; coding skills follow.",
            "Coding skills come first; planning skills follow.",
            "exchange",
            "Planning",
        ),
        (
            "Send reads to the replica, and writes to the primary.",
            "Reads hit the primary, writes hit the replica.",
            "exchange",
            "Send reads to the replica",
        ),
        ("Give all weights in grams.", "Give weights in ounces.", "unit", "grams"),
        (
            "Be kind. Ask the engineer on call.",
            "Be kind. Ask the on-call",
            "unfinished",
            "Ask the engineer on call.",
        ),
        ("彼女は京都の店で働く。", "彼女は奈良の店で働く。", "name", "京都"),
        (
            "記事にない情報は加えない。",
            "記事にない情報は加える。",
            "negation",
            "記事にない情報は加えない",
        ),
        ("林月是大师姐。", "林雪是大师姐。", "name", "月"),
        ("予算と移動時間を伝える。", "移動時間を伝える。", "item", "予算"),
        (FILLER, "", "instruction", FILLER.strip()),
        ("## Safety\nDo not lie.", "## Safety\nNever lie.", "never-trim", "## Safety\nDo not lie."),
    ],
)
def test_a_loss_is_named(before, after, kind, text):
    assert (kind, text) in found(before, after)


def test_a_loss_has_its_line_in_the_old_text_and_an_addition_in_the_new():
    before, after = (
        "Be kind.\r\n\r\nKeep 20 backups.",
        "Keep backups. Be kind.\n\n\n\nSign commits.",
    )
    assert losses_between(before, after) == [("number", "20", 3), ("added", "Sign commits.", 5)]


def test_a_description_is_one_short_line():
    assert TextLoss("number", "20", 1).describe() == 'lost the number "20"'
    assert TextLoss("added", "a\n" * 99, 1).describe() == f'added "{"a " * 39}a…"'


def test_the_library_protects_the_titles_that_it_is_given():
    before, after = "## Tone\n\nPlease be kind.\n", "## Tone\n\nBe kind.\n"
    assert promptsize.verify(before, after).ok is True
    verdict = promptsize.verify(before, after, never_trim=["Tone"])
    assert not verdict
    assert verdict.losses == [("never-trim", "Please be kind.", 3)]


def test_the_library_takes_only_strings():
    with pytest.raises(promptsize.PromptsizeError, match="after must be a string, not bytes"):
        promptsize.verify("a", b"a")


PIECES = [
    *'`*_{}<>"#|-.,:;()$%1三不のア。，\n ',
    "\n\n",
    "```",
    "**",
    "not ",
    "if ",
    "Bob ",
    "a.md",
]
TEXTS = st.lists(st.sampled_from([*PIECES, "only ", "must ", "cat ", "before "])).map("".join)


@given(TEXTS, TEXTS, TEXTS)
def test_any_text_can_be_compared(shared, old, new):
    assert losses_between(shared + old, shared + old) == []
    for loss in losses_between(shared + old, new + shared):
        assert loss.text in (new + shared if loss.kind == "added" else shared + old)


def test_the_work_grows_with_the_text_and_not_with_its_square():
    def seconds(count):
        before = "".join(f"Please keep {n} copies of the report. " for n in range(count))
        start = time.process_time()
        assert losses_between(before, before.replace("Please keep", "Keep")) == []
        return time.process_time() - start

    assert seconds(3000) < 30 * seconds(300)
