"""Charges a Chat Completion request to its budget: fixed prompts, then history, then examples."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from promptsize.formats.sillytavern.assembly.budget_trace import BudgetTrace
from promptsize.formats.sillytavern.assembly.chat_prompts import (
    chat_message,
    enabled_prompts,
    example_messages,
)
from promptsize.formats.sillytavern.assembly.examples import example_blocks
from promptsize.formats.sillytavern.assembly.history import CHAT_MESSAGE, Item, with_injections
from promptsize.formats.sillytavern.assembly.injections import (
    AFTER_PROMPT,
    BEFORE_PROMPT,
    Injection,
    injections,
    note_at,
)
from promptsize.formats.sillytavern.assembly.result import Assembly
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.formats.sillytavern.counting import Message
from promptsize.formats.sillytavern.stored.saved_chat import Turn

MANDATORY_OVERFLOW = "Mandatory prompts exceed the context size."
_REPLY_PRIMING = 3
_HISTORY, _EXAMPLES = "chatHistory", "dialogueExamples"
_NOTE = "authorsNote"
_CHARGED_FIRST = {
    "worldInfoBefore": "lore before the character",
    "main": "main prompt",
    "worldInfoAfter": "lore after the character",
    "charDescription": "description",
    "charPersonality": "personality",
    "scenario": "scenario",
    "personaDescription": "persona",
    "nsfw": "auxiliary prompt",
    "jailbreak": "post-history instructions",
}


def assemble(scene: Scene, lore: WorldInfo) -> Assembly:
    return _Request(scene, lore).assemble()


class _Request:
    def __init__(self, scene: Scene, lore: WorldInfo) -> None:
        self._scene = scene
        self._cost = scene.counter.cost
        self._trace = BudgetTrace(scene.budget)
        self._sent: dict[str, list[Message]] = defaultdict(list)
        self._turns_kept: list[Turn] = []
        self._examples_kept = 0

        preset, settings, macros = scene.preset, scene.settings, scene.macros
        macros.values["mesexamples"] = "".join(f"<START>\n{b}\n" for b in example_blocks(scene))
        self._prompts = enabled_prompts(scene, lore)
        self._examples = [] if settings.strip_examples else example_blocks(scene, lore)
        opening = preset.new_group_chat_prompt if scene.group else settings.new_chat_prompt
        self._opening = self._marker(opening)
        self._heading = self._marker(settings.new_example_chat_prompt)
        self._group_nudge = self._marker(preset.group_nudge_prompt if scene.group else "")
        self._note_goes_first = bool(note := note_at(BEFORE_PROMPT, scene, lore))
        note = note or note_at(AFTER_PROMPT, scene, lore)
        self._note = note and Message(note.role, macros.expand(note.text))

        turns = scene.turns
        self._continued = turns[-1] if scene.continuing and turns else None
        self._is_prefilled = bool(self._continued and preset.continue_prefill)
        injected = [*self._prompts_in_chat(), *injections(scene, lore)]
        items = with_injections(turns[:-1] if self._is_prefilled else turns, injected, macros)
        self._history = [
            (item, chat_message(scene, item)) for item in items if item.turn is not self._continued
        ]
        self._ending = self._continuation(self._continued) if self._continued else []
        """What follows all else, under Continue."""

    def assemble(self) -> Assembly:
        fixed = self._fixed()
        injected = [message for item, message in self._history if item.injected]
        pinned = self._scene.settings.pin_examples
        self._trace.reserve("start of the reply", _REPLY_PRIMING)
        room = self._trace.remaining - self._total([*fixed.values(), *injected])
        room -= self._total([self._opening, self._group_nudge, *self._ending[1:]])

        complete = self._add_fixed(fixed)
        if complete and self._is_prefilled:
            self._trace.reserve("continued message", self._total(self._ending))
        if complete and pinned:
            self._add_examples()
            room -= self._total(self._sent[_EXAMPLES])
        complete = complete and self._add_history()
        if complete and not pinned:
            self._add_examples()
        if complete and self._is_prefilled:
            complete = self._add_reserved("continued message", self._ending, "controlPrompts")
        return self._result(room, None if complete else MANDATORY_OVERFLOW)

    def _result(self, room: int, error: str | None) -> Assembly:
        sent = self._sent
        note, main = sent.pop(_NOTE, []), sent["main"]
        sent["main"] = note + main if self._note_goes_first else main + note
        sent[_HISTORY] = [*sent["newMainChat"], *sent[_HISTORY], *sent["groupNudge"]]
        ending = sent["continueNudge"] + sent["controlPrompts"]
        blocks = {name: sent[name] for name in self._prompts}
        blocks |= {name: sent[name] for name in ("continueNudge", "controlPrompts")}
        tokens = {name: self._total(messages) for name, messages in blocks.items()}
        messages = [each for block in blocks.values() for each in block if each.content]
        return Assembly(
            self._trace.rows,
            {name: count for name, count in tokens.items() if count},
            sum(tokens.values()),
            room,
            [*reversed(self._turns_kept), *filter(None, [self._continued if ending else None])],
            self._examples_kept,
            len(self._examples),
            self._squashed(messages) if self._scene.preset.squash_system_messages else messages,
            error=error,
        )

    def _marker(self, text: str) -> Message:
        return Message("system", self._scene.macros.expand(text))

    def _prompts_in_chat(self) -> Iterator[Injection]:
        for name, prompt in self._prompts.items():
            if prompt.is_in_chat:
                texts = [prompt.content]
                if name == "main" and self._note:
                    texts.insert(0 if self._note_goes_first else 1, self._note.content)
                place = prompt.injection_depth, prompt.role, prompt.injection_order
                for text in texts:
                    yield Injection(prompt.name or name, text, *place, from_preset=True)

    def _continuation(self, turn: Turn) -> list[Message]:
        scene = self._scene
        message = chat_message(scene, Item(CHAT_MESSAGE, turn))
        if not self._is_prefilled:
            scene.macros.values["lastchatmessage"] = turn.text.strip()
            return [message._replace(name=""), self._marker(scene.preset.continue_nudge_prompt)]
        takes_prefill = scene.setup.source == "claude" and turn.role == "assistant"
        prefill = scene.macros.expand(scene.preset.assistant_prefill) if takes_prefill else ""
        return [message._replace(content="\n\n".join(filter(None, (prefill, message.content))))]

    def _total(self, messages: Iterable[Message]) -> int:
        return sum(map(self._cost, messages))

    def _fixed(self) -> dict[str, Message]:
        """Returns the prompts outside the chat and the examples, in the order of charging."""
        custom = sorted(self._prompts, key=lambda name: name == "enhanceDefinitions")
        fixed = {
            name: Message(prompt.role, prompt.content)
            for name in (*_CHARGED_FIRST, *custom)
            if name not in (_HISTORY, _EXAMPLES)
            and (prompt := self._prompts.get(name))
            and not prompt.is_in_chat
        }
        return fixed | {_NOTE: self._note} if self._note and "main" in fixed else fixed

    def _add_fixed(self, fixed: Mapping[str, Message]) -> bool:
        fits = True
        for name, message in fixed.items():
            own = "Author's Note" if name == _NOTE else self._prompts[name].name
            block = _CHARGED_FIRST.get(name) or own or name
            if not fits:
                self._trace.drop(block, self._cost(message), "after one that doesn't fit")
            elif self._trace.add(block, self._cost(message), name):
                self._sent[name].append(message)
            else:
                fits = False
        return fits

    def _add_history(self) -> bool:
        if _HISTORY not in self._prompts:
            return True
        trace = self._trace
        trace.add("chat", 0, _HISTORY)
        reserved = [("new-chat marker", [self._opening], "newMainChat")]
        if self._scene.group:
            reserved.append(("group nudge", [self._group_nudge], "groupNudge"))
        if self._ending and not self._is_prefilled:
            reserved.append(("continued message and nudge", self._ending, "continueNudge"))
        for block, messages, _ in reserved:
            trace.reserve(block, self._total(messages))
        kept, full = [], False
        for number, (item, message) in reversed(list(enumerate(self._history, 1))):
            if full:
                trace.drop(item.block, self._cost(message), "older than one that doesn't fit")
            elif message.content:
                full = not trace.add(item.block, self._cost(message), f"{_HISTORY}-{number}")
                if not full:
                    kept.append(message)
                    if not item.injected:
                        self._turns_kept.append(item.turn)
        self._sent[_HISTORY] = kept[::-1]
        return all(self._add_reserved(*each) for each in reserved)

    def _add_reserved(self, block: str, messages: list[Message], identifier: str) -> bool:
        tokens = self._total(messages)
        self._trace.free(block, tokens)
        fits = self._trace.add(block, tokens, identifier)
        if fits:
            self._sent[identifier] = messages
        return fits

    def _add_examples(self) -> None:
        if _EXAMPLES not in self._prompts:
            return
        trace, full = self._trace, False
        trace.add("examples", 0, _EXAMPLES)
        for at, text in enumerate(self._examples):
            block, messages = f"example {at + 1}", example_messages(self._scene, text)
            tokens = self._total([self._heading, *messages])
            if full:
                trace.drop(block, tokens, "after one that doesn't fit")
            elif tokens > trace.remaining:
                full = True
                trace.drop(block, tokens)
            else:
                trace.add(block, self._cost(self._heading), "newChat")
                for index, message in enumerate(messages):
                    trace.add(block, self._cost(message), f"{_EXAMPLES} {at}-{index}")
                self._sent[_EXAMPLES] += self._heading, *messages
                self._examples_kept += 1

    def _squashed(self, messages: Sequence[Message]) -> list[Message]:
        def joins(message: Message) -> bool:
            is_marker = any(message is m for m in (self._opening, self._heading, self._group_nudge))
            return message.role == "system" and not message.name and not is_marker

        squashed: list[Message] = []
        for joined, run in groupby(messages, joins):
            if joined:
                squashed.append(Message("system", "\n".join(each.content for each in run)))
            else:
                squashed += run
        return squashed
