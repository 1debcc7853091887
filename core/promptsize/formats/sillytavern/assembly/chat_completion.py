"""Charges a Chat Completion request to its budget: fixed prompts, then history, then examples."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from promptsize.formats.sillytavern.assembly.budget_trace import BudgetTrace
from promptsize.formats.sillytavern.assembly.chat_prompts import (
    chat_message,
    enabled_prompts,
    example_messages,
)
from promptsize.formats.sillytavern.assembly.history import (
    Injection,
    example_blocks,
    injections,
    with_injections,
)
from promptsize.formats.sillytavern.assembly.result import Assembly
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.formats.sillytavern.counting import Message

MANDATORY_OVERFLOW = "Mandatory prompts exceed the context size."
_REPLY_PRIMING = 3
_HISTORY, _EXAMPLES = "chatHistory", "dialogueExamples"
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
        self._prompts = enabled_prompts(scene, lore)
        self._sent: dict[str, list[Message]] = defaultdict(list)
        self._turns_kept = self._examples_kept = 0

        preset, settings = scene.preset, scene.settings
        self._opening = self._marker(preset.new_chat_prompt, settings.new_chat_prompt)
        self._heading = self._marker(
            preset.new_example_chat_prompt, settings.new_example_chat_prompt
        )
        self._nudge = self._marker(preset.continue_nudge_prompt if scene.continuing else "", "")
        self._examples = example_blocks(scene, lore)

        in_chat = [
            Injection(p.name or name, p.content, p.injection_depth, p.role, p.injection_order)
            for name, p in self._prompts.items()
            if p.injection_position == 1
        ]
        items = with_injections(scene.turns, [*in_chat, *injections(scene, lore)])
        self._history = [(item, chat_message(scene, item)) for item in items]

    def assemble(self) -> Assembly:
        fixed = self._fixed()
        injected = [message for item, message in self._history if item.injected]
        pinned = self._scene.settings.pin_examples
        self._trace.reserve("start of the reply", _REPLY_PRIMING)
        room = self._trace.remaining - self._total([*fixed.values(), *injected])
        room -= self._total([self._opening, self._nudge])

        complete = self._add_fixed(fixed)
        if complete and pinned:
            self._add_examples()
            room -= self._total(self._sent[_EXAMPLES])
        complete = complete and self._add_history()
        if complete and not pinned:
            self._add_examples()

        blocks = {name: self._sent[name] for name in self._prompts if self._sent[name]}
        tokens = {name: self._total(messages) for name, messages in blocks.items()}
        messages = [each for block in blocks.values() for each in block if each.content]
        return Assembly(
            self._trace.rows,
            {name: count for name, count in tokens.items() if count},
            sum(tokens.values()),
            room,
            self._turns_kept,
            self._examples_kept,
            len(self._examples),
            self._squashed(messages) if self._scene.preset.squash_system_messages else messages,
            error=None if complete else MANDATORY_OVERFLOW,
        )

    def _marker(self, from_preset: str | None, usual: str) -> Message:
        return Message(
            "system", self._scene.macros.expand(usual if from_preset is None else from_preset)
        )

    def _total(self, messages: Iterable[Message]) -> int:
        return sum(map(self._cost, messages))

    def _fixed(self) -> dict[str, Message]:
        """Returns the prompts outside the chat and the examples, in the order of charging."""
        custom = sorted(self._prompts, key=lambda name: name == "enhanceDefinitions")
        return {
            name: Message(prompt.role, prompt.content)
            for name in (*_CHARGED_FIRST, *custom)
            if name not in (_HISTORY, _EXAMPLES)
            and (prompt := self._prompts.get(name))
            and prompt.injection_position != 1
        }

    def _add_fixed(self, fixed: Mapping[str, Message]) -> bool:
        fits = True
        for name, message in fixed.items():
            block = _CHARGED_FIRST.get(name) or self._prompts[name].name or name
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
        reserved = self._total([self._opening, self._nudge])
        trace.reserve("new-chat marker", reserved)
        kept, full = [], False
        for number, (item, message) in reversed(list(enumerate(self._history, 1))):
            if full:
                trace.drop(item.block, self._cost(message), "older than one that doesn't fit")
            elif message.content:
                full = not trace.add(item.block, self._cost(message), f"{_HISTORY}-{number}")
                if not full:
                    kept.append(message)
                    if not item.injected:
                        self._turns_kept += 1
        trace.free("new-chat marker", reserved)
        fits = trace.add("new-chat marker", reserved, "newMainChat")
        if fits:
            self._sent[_HISTORY] = [self._opening, *reversed(kept), self._nudge]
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
            is_marker = message is self._opening or message is self._heading
            return message.role == "system" and not message.name and not is_marker

        squashed: list[Message] = []
        for joined, run in groupby(messages, joins):
            if joined:
                squashed.append(Message("system", "\n".join(each.content for each in run)))
            else:
                squashed += run
        return squashed
