"""What macros stand for that only a chat or a group can tell."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from promptsize.formats.sillytavern.macros.expanding import Macros
from promptsize.formats.sillytavern.stored.card import Card
from promptsize.formats.sillytavern.stored.group import JOIN_WITH_MUTED, SWAP, Group
from promptsize.formats.sillytavern.stored.saved_chat import Turn
from promptsize.formats.sillytavern.stored.setup import CharacterNote, Setup

_JOINED = {
    "description": "Description",
    "personality": "Personality",
    "scenario": "Scenario",
    "mes_example": "Example Messages",
}
_FIELD_NAME = re.compile("<FIELDNAME>", re.IGNORECASE)


def of_chat(turns: Sequence[Turn]) -> dict[str, str]:
    newest = {turn.role == "user": turn.text for turn in turns if not turn.hidden}
    return {
        "lastmessage": turns[-1].text if turns else "",
        "lastmessageid": str(turns[-1].number) if turns else "",
        "allchatrange": f"0-{turns[-1].number}" if turns else "",
        "lastusermessage": newest.get(True, ""),
        "lastcharmessage": newest.get(False, ""),
    }


def of_notes(metadata: Mapping[str, Any], setup: Setup, own: CharacterNote) -> dict[str, str]:
    usual = setup.note.get("note_prompt", "")
    return {
        "authorsnote": metadata.get("note_prompt", usual),
        "charauthorsnote": own.prompt,
        "defaultauthorsnote": usual,
    }


def introduce(group: Group, macros: Macros) -> None:
    names = [(card.texts.get("name", ""), muted) for card, muted in group.members]
    macros.unmuted = [name for name, muted in names if not muted]
    macros.values |= dict.fromkeys(("group", "charifnotgroup"), ", ".join(n for n, _ in names))
    macros.values["groupnotmuted"] = ", ".join(macros.unmuted)


def joined_fields(group: Group, speaker: Card, macros: Macros) -> Iterator[tuple[str, str]]:
    """Yields the fields that a join mode builds from all the members' cards."""
    if group.mode == SWAP:
        return
    members = [
        card.texts
        for card, muted in group.members
        if card is speaker or not muted or group.mode == JOIN_WITH_MUTED
    ]
    for field, label in _JOINED.items():
        wrapped = []
        for texts in members:
            if text := texts.get(field, "").strip():
                if field == "mes_example" and not text.startswith("<START>"):
                    text = f"<START>\n{text}"
                pieces = (
                    _FIELD_NAME.sub(label, each) for each in (group.prefix, text, group.suffix)
                )
                wrapped.append("".join(macros.as_field(each, texts.get("name")) for each in pieces))
        yield field, "\n".join(wrapped)
