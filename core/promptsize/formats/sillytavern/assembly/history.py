"""The chat with what is injected into it. Both APIs start from this."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from promptsize.formats.sillytavern.assembly.injections import Injection
from promptsize.formats.sillytavern.macros.expanding import Macros
from promptsize.formats.sillytavern.stored.preset import ROLES
from promptsize.formats.sillytavern.stored.saved_chat import Turn

CHAT_MESSAGE = "chat message"


class Item(NamedTuple):
    block: str
    """What the trace calls it."""
    turn: Turn
    injected: bool = False


def with_injections(
    turns: Sequence[Turn], injected: Iterable[Injection], macros: Macros
) -> list[Item]:
    """Returns the chat with its injections, oldest first.

    Injections that share a depth, role and order become one message.
    """
    merged = defaultdict(list)
    for each in injected:
        if each.text.strip():
            merged[max(0, each.depth), each.order, each.role].append(each)
    # An injection at depth 1 stands before the newest message and after the one before that.
    placed = [
        ((at - len(turns), 1, 0, 0), Item(CHAT_MESSAGE, turn)) for at, turn in enumerate(turns)
    ]
    for (depth, order, role), group in merged.items():
        sources = " + ".join(dict.fromkeys(each.source for each in group))
        prompts = "\n".join(each.text for each in group if each.from_preset)
        others = macros.expand("\n".join(e.text.strip() for e in group if not e.from_preset))
        if text := "\n".join(filter(None, (prompts.strip(), others.lstrip()))):
            name = {"user": macros.user, "assistant": macros.char}.get(role, "")
            item = Item(f"{sources} at depth {depth}", Turn(name, role, text), injected=True)
            placed.append(((-depth, 0, order, -ROLES.index(role)), item))
    return [item for _, item in sorted(placed, key=lambda each: each[0])]
