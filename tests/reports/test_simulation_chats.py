"""Timers, notes, groups and scripts where no recording covers them, and what `simulate` explains.

Expected values are worked out from SillyTavern's rules.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.formats.sillytavern.samples import png, text_chunk, v2
from tests.reports.scenes import contents, entry
from tests.workspace import words

CHAT = ["a", "b", "c", "d"]
START = "[Start a new Chat]"


def timers(**kinds):
    """Records for the first entry, each as its start, its end and whether it is protected."""
    keys = ("start", "end", "protected")
    records = {k: {"lorebook.0": dict(zip(keys, v, strict=False))} for k, v in kinds.items()}
    return {"timedWorldInfo": records}


@pytest.mark.parametrize(
    ("lore", "metadata", "active"),
    [
        ([entry("z", sticky=3)], timers(sticky=(2, 5)), [0]),
        ([entry("z", sticky=2)], timers(sticky=(2, 4)), []),
        ([entry("z", sticky=3)], timers(sticky=(4, 7)), []),
        ([entry("z", sticky=3)], timers(sticky=(4, 7, True)), [0]),
        ([entry("z")], timers(sticky=(2, 5)), []),
        ([entry("z", sticky=3, delay=5)], timers(sticky=(2, 5)), []),
        ([entry("z", sticky=3, probability=0, delayUntilRecursion=1)], timers(sticky=(2, 5)), [0]),
        ([entry(cooldown=3)], timers(cooldown=(2, 5)), []),
        ([entry(cooldown=2)], timers(cooldown=(2, 4)), [0]),
        ([entry(sticky=2, cooldown=1)], timers(sticky=(2, 4), cooldown=(2, 3)), []),
        ([entry(sticky=3, cooldown=3)], timers(sticky=(2, 5), cooldown=(2, 5)), [0]),
        (
            [entry("z", sticky=3, group="g"), entry(group="g", groupOverride=True)],
            timers(sticky=(2, 5)),
            [0],
        ),
        (
            [entry(cooldown=3)],
            {"timedWorldInfo": {"cooldown": {"lorebook.0": 1}, "sticky": 2}},
            [0],
        ),
    ],
)
def test_timers(play, lore, metadata, active):
    assert play(chat=CHAT, lore=lore, metadata=metadata)["world_info"]["activated_uids"] == active


def test_an_edit_to_an_entry_ends_its_timers(workspace):
    shutil.copytree(Path(__file__).parent / "recorded/timers-sticky", ".", dirs_exist_ok=True)
    command = "simulate", "card.json", "--chat", "chat.jsonl", "--lorebook", "lorebook.json"
    assert 0 in workspace.json(*command)["world_info"]["activated_uids"]
    edited = json.loads(workspace.read("lorebook.json"))
    edited["entries"]["0"]["comment"] += "!"
    workspace.write({"lorebook.json": edited})
    assert 0 not in workspace.json(*command)["world_info"]["activated_uids"]


def note(**options):
    return {"extension_settings": {"note": options}}


def own_note(position):
    return note(chara=[{"name": "Ann", "prompt": "Own", "useChara": True, "position": position}])


def persona(position):
    keys = {"persona_description": "P", "persona_description_position": position}
    return {"power_user": keys | {"persona_description_depth": 0}}


@pytest.mark.parametrize(
    ("metadata", "user", "sent"),
    [
        ({"note_interval": 0}, None, ["M", START, "a", "b"]),
        ({"note_interval": 2}, None, ["M", START, "a", "b", "N"]),
        ({"note_interval": 3}, None, ["M", START, "a", "b"]),
        ({"note_position": 0}, None, ["M", "N", START, "a", "b"]),
        ({"note_position": 2}, None, ["N", "M", START, "a", "b"]),
        ({"note_prompt": None}, note(default="D"), ["M", START, "a", "b", "D"]),
        ({}, own_note(0), ["M", START, "a", "b", "Own"]),
        ({}, own_note(2), ["M", START, "a", "b", "N\nOwn"]),
        ({}, persona(2), ["M", START, "a", "b", "P\nN"]),
        ({"note_interval": 0}, persona(3), ["M", START, "a", "b"]),
        ({"note_depth": 1}, persona(4), ["M", START, "a", "N", "b", "P"]),
        ({}, persona(9), ["M", START, "a", "b", "N"]),
    ],
)
def test_the_authors_note(play, metadata, user, sent):
    # The interval counts the hidden message too.
    chat = ["a", "b", {"mes": "c", "is_user": True, "is_system": True}]
    metadata = {"note_prompt": "N", "note_depth": 0} | metadata
    assert contents(play(chat=chat, metadata=metadata, user=user, main_prompt="M")) == sent


@pytest.mark.parametrize(("allowed", "active"), [(True, [0]), (False, [])])
def test_a_depth_prompt_is_searched_only_with_the_note(play, allowed, active):
    card = {"extensions": {"depth_prompt": {"prompt": "z"}}}
    result = play(card, lore=[entry("z")], user=note(allowWIScan=allowed))
    assert result["world_info"]["activated_uids"] == active


def test_a_prefilled_message_goes_last_and_depths_count_from_the_one_before(play):
    preset, metadata = {"continue_prefill": True}, {"note_prompt": "N", "note_depth": 1}
    options = {"post_history_prompt": "P", "flags": ["--continue"]}
    result = play(chat=["a", "b", "c"], preset=preset, metadata=metadata, **options)
    assert contents(result) == [START, "a", "N", "b", "P", "c"]


def test_macros_give_the_authors_notes(play):
    user = note(default="D", chara=[{"name": "Ann", "prompt": "C", "useChara": False}])
    main = "{{authorsNote}} {{charAuthorsNote}} {{defaultAuthorsNote}}"
    result = play(metadata={"note_prompt": "N"}, user=user, main_prompt=main)
    assert contents(result)[:3] == ["N C D", START, "N"]


@pytest.mark.parametrize(("groups", "active"), [("g", [0]), ("g, h", [0, 1])])
def test_only_a_winner_of_one_group_holds_it_in_later_passes(play, groups, active):
    result = play(lore=[entry(group=groups, groupOverride=True), entry(group="g")])
    assert result["world_info"]["activated_uids"] == active
    assert len(result["lore_dropped"]) == 2 - len(active)


def test_a_further_delay_level_is_scanned_even_without_recursion(play):
    lore = [
        entry(delayUntilRecursion=1, disable=True),
        entry(delayUntilRecursion=2, excludeRecursion=True),
        entry(content="z"),
        entry("z"),
    ]
    result = play(lore=lore, world_info_recursive=False)
    assert result["world_info"]["activated_uids"] == [2, 1, 3]


def test_lore_reaches_an_outlet(play):
    lore = [entry(position=7, outletName="o")]
    assert contents(play(lore=lore, main_prompt="[{{outlet::o}}]"))[0] == "[x]"


@pytest.mark.parametrize(
    ("options", "description"),
    [
        ({"generation_mode": 0}, "Ann sails"),
        ({"generation_mode": 1}, "Bo rows\nAnn sails\nCy bails"),
        ({"generation_mode": 1, "disabled_members": ["Ann.png", "Cy.png"]}, "Bo rows\nAnn sails"),
        ({"generation_mode": 2, "disabled_members": ["Cy.png"]}, "Bo rows\nAnn sails\nCy bails"),
    ],
)
def test_a_groups_modes(workspace, play, options, description):
    rower = png(text_chunk("chara", v2(name="Bo", description="{{char}} rows")))
    workspace.write({"b1.png": rower, "other.json": v2(name="Cy", description="{{char}} bails")})
    group = {"members": ["b1.png", "Ann.png", "Cy.png"], **options}
    assert contents(play({"description": "{{char}} sails"}, ["Hi", "Yo"], group=group)) == [
        description,
        "[Start a new group chat. Group members: Bo, Ann, Cy]",
        "Ann: Hi",
        "Yo",
        "[Write the next reply only as Ann.]",
    ]


def script(find, replace="", **options):
    keys = {"findRegex": find, "replaceString": replace, "scriptName": "S"}
    return {**keys, "promptOnly": True, "placement": [1, 2], **options}


def scripted(*scripts):
    return {"extensions": {"regex_scripts": scripts}}


@pytest.mark.parametrize(
    ("scripts", "sent"),
    [
        ([script("a", "x")], ["x a", "Ann x"]),
        ([script("/A /gi", "x"), script("x", "y")], ["ya", "Ann a"]),
        ([script("/a/g", placement=[1])], ["a a", "Ann "]),
        ([script("a", "x", minDepth=1), script("a", "y", maxDepth=0)], ["x a", "Ann y"]),
        ([script("a", promptOnly=False), script("a", disabled=True)], ["a a", "Ann a"]),
        ([script("/(z)?(?<n>Ann)/", "[$1|$<n>|{{MATCH}}|$&|$$]")], ["a a", "[|Ann|Ann|$&|$$] a"]),
        ([script("/.+/", "{{user}}$0", trimStrings=["{{char}}", "a"])], ["User ", "User "]),
        ([script("{{char}}|z", "x", substituteRegex=1)], ["a a", "x a"]),
        ([script("{{newline}}|{{reverse::.}}", "x", substituteRegex=2)], ["a a", "Ann a"]),
        ([script("/(/"), script("/a/x")], ["a a", "Ann a"]),
    ],
)
def test_regex_scripts(play, scripts, sent):
    assert contents(play(scripted(*scripts), ["a a", "Ann a"], allow_card_regex=True))[1:] == sent


ALLOWING = {"character_allowed_regex": ["Ann.png"], "preset_allowed_regex": {"openai": ["preset"]}}


@pytest.mark.parametrize(
    ("extensions", "table", "sent"),
    [
        ({}, {}, "ag"),
        ({"character_allowed_regex": ["Bo.png"]}, {}, "ag"),
        (ALLOWING, {}, "agpc"),
        (ALLOWING, {"allow_card_regex": False}, "agp"),
        (ALLOWING | {"disabledExtensions": ["regex"]}, {}, "a"),
    ],
)
def test_scripts_run_in_order_and_only_where_they_are_allowed(play, extensions, table, sent):
    user = {"extension_settings": {"regex": [script("$", "g")], **extensions}}
    preset = {"names_behavior": 0, **scripted(script("$", "p"))}
    result = play(scripted(script("$", "c")), ["a"], preset=preset, user=user, **table)
    assert contents(result)[1] == sent


GUIDED = {"chara": [{"name": "Ann", "guidance_scale": 2}]}
CONNECTED = {"connections": [{"type": "character", "id": "Ann.png"}]}
CHAT_ML = {"input_sequence": "<|im_start|>user", "output_sequence": "<|im_start|>assistant"}
KOBOLD = {"main_api": "kobold", "power_user": {"tokenizer": 99}}


def personas(**keys):
    return {"user_avatar": "a.png", "power_user": keys}


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ({"card": scripted(script("a"))}, "allow_card_regex"),
        (
            {
                "card": scripted(script("/(a|aa)+$/")),
                "chat": ["a" * 80 + "!"] * 30,
                "allow_card_regex": True,
            },
            '"S" takes too long',
        ),
        ({"chat": ["Hi", {"name": "Bo", "is_user": False, "mes": "Yo"}]}, "--group"),
        ({"chat": [{"mes": "Hi", "extra": {"files": [{}]}}]}, "attachments"),
        ({"chat": [{"mes": "Hi", "extra": {"memory": "So far"}}]}, "a summary"),
        ({"metadata": {"script_injects": {"a": {}}}}, "/inject"),
        ({"metadata": {"world_info": "Sea"}}, '"Sea" can\'t be found'),
        ({"card": {"extensions": {"world": "Sea"}}}, '"Sea" can\'t be found'),
        ({"card": {"description": "{{random::a::b}} {{model}}"}}, "{{random}}, {{model}}"),
        ({"lore": [entry(probability=50)]}, "Chance"),
        ({"lore": [entry(group="g"), entry(group="g")]}, "Chance"),
        ({"user": {"extension_settings": {"vectors": {"enabled_chats": True}}}}, "Vector"),
        ({"preset": {"names_behavior": 0, "function_calling": True}}, "Function calling"),
        ({"preset": {"story_string": ""}, "api": "chat"}, "isn't for Chat Completion"),
        ({"model": "claude-sonnet-5"}, "its cut will differ"),
        *(
            ({"main_prompt": macro}, "SillyTavern may give another value")
            for macro in ("{{summary}}", "{{time_UTC-5}}", "{{trim}} a {{/trim}}", "{{charPrefix}}")
        ),
        ({"chat": [{"mes": "Hi", "force_avatar": "Ann.png"}, "Yo"]}, "--group"),
        ({"metadata": {"cfg_guidance_scale": 1.5}, "api": "text"}, "Classifier-free"),
        ({"user": {"extension_settings": {"cfg": GUIDED}}, "api": "text"}, "Classifier-free"),
        ({"user": personas(), "metadata": {"persona": "b.png"}}, "another persona"),
        ({"user": personas(default_persona="b.png")}, "another persona"),
        ({"user": personas(persona_descriptions={"b.png": CONNECTED})}, "another persona"),
        ({"preset": CHAT_ML}, "qwen stands in"),
        ({"user": {"power_user": {"instruct": CHAT_ML | {"enabled": True}}}}, "qwen stands in"),
        ({"preset": CHAT_ML, "user": KOBOLD, "tokenizer": "llama3"}, "<|im_start|>"),
    ],
)
def test_what_is_not_simulated_is_named_and_makes_the_result_inexact(play, scene, cause):
    result = play(**scene)
    [warning] = result["warnings"]
    assert cause in warning
    assert not result["exact"]


def test_what_has_only_one_outcome_is_exact(play):
    card = {"description": "{{random::a::a}} {{roll::1d1}} {{unknown}}", **scripted(script("a"))}
    lore = [entry(group="g", groupOverride=True), entry(group="g")]
    user = personas(default_persona="b.png", persona_descriptions={"a.png": CONNECTED})
    result = play(card, lore=lore, user=user, allow_card_regex=False)
    assert (result["warnings"], result["exact"]) == ([], True)


@pytest.mark.parametrize(
    ("missed", "reason"),
    [
        (
            entry("old"),
            '"old" is too old for the scan: it is 3 messages back, and the scan depth is 2',
        ),
        (entry("/ol+d/"), '"/ol+d/" is too old for the scan'),
        (entry("light"), '"light" is only part of a word'),
        (entry("SEA", caseSensitive=True), '"SEA" occurs only in another case'),
        (entry("secret"), '"secret" is only in a hidden message'),
        (entry("cut"), '"cut" is removed by a regex script'),
        (entry("sea", selective=True, keysecondary=["z"]), "none of its secondary keys"),
        (entry("sea", disable=True), "it is disabled"),
        (entry("sea", delay=9), "delayed until the chat has 9 messages"),
        (entry("sea", cooldown=4), "on cooldown until the chat has 5 messages"),
        (entry("sea", triggers=["swipe"]), "its triggers"),
        (entry("sea", delayUntilRecursion=1), "recursive pass"),
        (entry("sea", group="g"), 'another entry of the group "g" won'),
        (entry("sea", content=words(300), order=1), "past the lore budget"),
        (entry("sea", position=2), "Author's Note, which isn't due"),
    ],
)
def test_an_entry_whose_key_occurs_is_told_why_it_was_not_sent(workspace, play, missed, reason):
    chat = ["old", "lighthouse cut", {"mes": "secret", "is_system": True}, "sea"]
    lore = [missed, entry(group="g", groupOverride=True, preventRecursion=True), entry("absent")]
    metadata = timers(cooldown=(1, 5)) | {"note_interval": 0}
    result = play(scripted(script("cut")), chat, lore, metadata=metadata, allow_card_regex=True)
    [miss] = result["lore_missed"]
    assert miss["uid"] == 0
    assert reason in miss["reason"]
    run = workspace.run("simulate", "card.json", "--chat", "chat", "--lorebook", "lorebook")
    assert reason in run.out


@pytest.mark.parametrize(
    ("chat", "options", "reason"),
    [
        (["sea", "b", "seal"], {}, "scan depth is 2. Since then it is only part of a word"),
        (["sea", "b", "SEA"], {"caseSensitive": True}, "Since then it occurs only in another case"),
        (["sea", "b", "c"], {"excludeRecursion": True}, '"sea" is too old for the scan'),
    ],
)
def test_a_reason_is_true_of_the_whole_chat(play, chat, options, reason):
    told = entry(content="sea" if "excludeRecursion" in options else "x")
    [miss] = play(chat=chat, lore=[entry("sea", **options), told])["lore_missed"]
    assert reason in miss["reason"]


NO_LORE = {"prompt_order": [{"identifier": "worldInfoBefore", "enabled": False}]}
LONG_CHAT = {"chat": [words(2000), "b", "c"]}


@pytest.mark.parametrize(
    ("options", "scene", "reason"),
    [
        ({}, {"api": "text", "story_string": "{{wiAfter}}"}, "the story string or the preset"),
        ({}, {"preset": NO_LORE}, "the story string or the preset"),
        ({"position": 4, "depth": 9}, LONG_CHAT, "the chat is cut"),
        ({"position": 2}, LONG_CHAT, "the Author's Note"),
        ({"position": 5}, {"strip_examples": True}, "the example"),
        ({"position": 7, "outletName": "o"}, {}, "{{outlet}}"),
        *(({"position": position}, {}, None) for position in range(7)),
        ({"position": 5}, {"preset": CHAT_ML}, None),
    ],
)
def test_an_entry_that_fires_and_finds_no_place_is_told_so(play, options, scene, reason):
    lore = [entry(content="<START>\r\n{{user}}: tide\r\n\r\n{{char}}: ebb", **options)]
    missed = [each["reason"] for each in play(lore=lore, **scene)["lore_missed"]]
    assert len(missed) == bool(reason)
    assert all(reason in each for each in missed)


@pytest.mark.parametrize("api", ["chat", "text"])
def test_the_oldest_message_that_is_sent_is_named_and_quoted(workspace, play, api):
    chat = [words(2000), {"mes": "Gone", "is_system": True}, "Still\nhere\x1b[2J", "Yo"]
    result = play(chat=chat, api=api)
    assert result["oldest_message_sent"] == {"id": 2, "name": "Ann", "text": chat[2]}
    out = workspace.run("simulate", "card.json", "--chat", "chat").out
    assert 'The oldest message still sent is #2, by Ann: "Still here' in out
    assert "\x1b" not in out
