"""Which text of a definition is dialogue, and which is about one named thing."""

import pytest

from promptsize.formats.sillytavern.deferrals.dialogue import Dialogue
from promptsize.formats.sillytavern.deferrals.lines import Cast
from promptsize.formats.sillytavern.deferrals.named_things import NamedThings

CAST = Cast("Ann Reed", "Sam")
HI = "{{user}}: Hi?\n{{char}}: Hello."
MORE = "that lies far to the north, where the winters are long and the harbours freeze over."


def unmarked(text):
    """Returns a text without its ⟦ and ⟧, and what stood between them."""
    inside = [each.partition("⟧")[0] for each in text.split("⟦")[1:]]
    return text.replace("⟦", "").replace("⟧", ""), inside


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "marked",
    [
        f"Tall.\n⟦{HI}⟧\n[Genre: fantasy]",
        f"⟦{HI}\n\n{HI}⟧\n\nAnn is tall.",
        f"⟦<START>\n{HI}⟧\n⟦<start>\n{{{{char}}}}: Alone.⟧",
        f"Tall.\n\n⟦## Example dialogue\n<START>\n{HI}⟧\n\n## Looks\nRed hair.",
        f"<examples>\n⟦{HI}⟧\n</examples>",
        f'⟦{HI}\n\n*She waves.*\n\n"Come in."⟧\n\n* A bullet',
        f"⟦{HI}\nShe waves.\n{HI}⟧\nShe is tall.",
        f"⟦{HI}\n```\nx: 1\n\n[y]\n```⟧\nLikes: tea",
        f"⟦{HI}⟧\nLikes: tea\n⟦{HI}⟧",
        "⟦Interviewer: Who are you?\nAnn: Nobody.⟧",
        '⟦{{char}}: "Mind the step."⟧',
        "{{char}}: tall, shy\n{{user}}: a guest",
        "{{char}}: A keeper.\n{{user}}: Her guest.",
        '{{char}}: "kind", "brave"',
        "{{user}}: A merchant who owes money.\n{{char}}: The ferrywoman.",
        '{{char}}: "Ann Vale", a ferrywoman.\n{{user}}: her passenger',
        'Always reply in this format:\n{{char}}: *action* "speech"',
        f"⟦{HI}⟧\n\n*Important: never speak for the user.*",
        f'⟦{HI}⟧\n\n"Ann" is not her real name.',
        f'⟦{HI}\n\n"You must go."⟧',
        f"⟦{HI}⟧\n\n Ann is blind.",
        f"⟦{HI}⟧\nAnn must not say who she is.\n⟦{HI}⟧",
        f"⟦{HI}\nEND_OF_DIALOG\n{HI}\nEND_OF_DIALOG⟧",
        "Motto: Why not?\nAge: 30",
        "{{char}} says: hello",
    ],
)
def test_dialogue(marked, line_break):
    text, expected = unmarked(marked.replace("\n", line_break))
    assert [text[start:end] for start, end in Dialogue(text, CAST).ranges()] == expected


@pytest.mark.parametrize(
    ("written", "block"),
    [
        (HI, HI),
        (f"<start>\n{HI}", HI),
        ("Sam: Hi?\nAnn Reed: Hello.", "Sam: Hi?\nAnn Reed: Hello."),
        ("<USER>: Hi?\n<BOT>: Hello.", "<USER>: Hi?\n<BOT>: Hello."),
        ("You: Hi?\nAnn: Hello.", HI),
        ("  {{user}}: Hi?\n{{char}} : Hello.", HI),
        ("**{{user}}:** Hi?\n**Ann Reed**: Hello.", HI),
        (f"Examples:\n<START>\n{HI}", f"Examples:\n{HI}"),
    ],
)
def test_a_block_is_spelt_as_sillytavern_parses_it(written, block):
    dialogue = Dialogue(written, CAST)
    assert [dialogue.block(*each) for each in dialogue.ranges()] == [f"<START>\n{block}"]


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        (f"⟦Karsovia is a land {MORE}⟧", "Karsovia"),
        (
            f"⟦The Silver Guild runs a port {MORE}\nIt is rich.⟧\n{{{{char}}}} is poor.",
            "Silver Guild",
        ),
        (f"⟦Captain Rhys, her mentor, lives in a town {MORE}⟧", "Captain Rhys"),
        (f"⟦The Order of the Rose holds a fort\n{MORE}⟧", "Order of the Rose"),
        (f"⟦**Karsovia:** A land {MORE}⟧\n**Age:** 30", "Karsovia"),
        (f"She was born in Dover.\n⟦- Dover: grey town {MORE}⟧\n- Age: 30", "Dover"),
        (f"⟦## Karsovia\nA land {MORE}\n\n### Towns\nFew.⟧\n\n## Looks\nTall.", "Karsovia"),
        (f"⟦[Karsovia]\nA land {MORE}⟧\n\nTall.", "Karsovia"),
        # The two in the chat
        (f"Ann is from a land {MORE}", None),
        (f"Keeper Reed is from a land {MORE}", None),
        (f"Sam is from a land {MORE}", None),
        (f"Karsovia is a land {MORE} {{{{char}}}} hates it.", None),
        # No names
        (f"Combat is a game {MORE}", None),
        (f"She is from a land {MORE}", None),
        (f"When Rhys is near, she thinks of a land {MORE}", None),
        (f"Backstory: A girl from a land {MORE}", None),
        (f"Physical Reality:\n- A land {MORE}", None),
        ("Das Haus des Bruders liegt weit im Norden. " * 3, None),
        (f"Magic is an art {MORE}\n\nShe reads of Magic, and fears magic.", None),
        # What the whole card is about
        (f"Karsovia is a land {MORE}\n\n" + "She misses Karsovia. " * 5, None),
        # A rule, too little, and text that the next paragraph needs
        (f"Karsovia is a land {MORE} Replies must never name it.", None),
        (f"The Narrative uses a land {MORE} Never write for the user.", None),
        (f"The Hollow Curse keeps {{{{char}}}} in a land {MORE}", None),
        ("Karsovia is cold.", None),
        (f"Karsovia is a land {MORE}\n\nIt has no king.", None),
    ],
)
def test_named_things(marked, name):
    text, expected = unmarked(f"{{{{char}}}} is tall.\n\n{marked}")
    found = NamedThings(CAST, [text], [text]).find(text)
    assert [(each.name, text[each.start : each.end]) for each in found] == [
        (name, each) for each in expected
    ]


def test_whom_a_description_opens_with_is_the_character_if_the_cards_name_is_a_title():
    text = f"Mirabel is from a land {MORE}\n\nKarsovia is a land {MORE}"
    found = NamedThings(Cast("Lighthouse Keeper", "Sam"), [text], [text]).find(text)
    assert [each.name for each in found] == ["Karsovia"]
