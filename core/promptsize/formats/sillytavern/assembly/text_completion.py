"""Builds a Text Completion prompt: story string, injections, history, then examples."""

from collections.abc import Iterable, Sequence

from promptsize.formats.sillytavern.assembly.budget_trace import BudgetTrace
from promptsize.formats.sillytavern.assembly.examples import example_blocks
from promptsize.formats.sillytavern.assembly.history import CHAT_MESSAGE, Item, with_injections
from promptsize.formats.sillytavern.assembly.injections import IN_CHAT, injections
from promptsize.formats.sillytavern.assembly.result import Assembly
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.story import story_string, system_text
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.formats.sillytavern.assembly.wrapping import Instructed, Place, Plain
from promptsize.formats.sillytavern.macros.spacing import collapse_newlines
from promptsize.formats.sillytavern.stored.saved_chat import Turn


def assemble(scene: Scene, lore: WorldInfo) -> Assembly:
    return _Prompt(scene, lore).assemble()


class _Prompt:
    def __init__(self, scene: Scene, lore: WorldInfo) -> None:
        settings, macros = scene.settings, scene.macros
        self._scene = scene
        self._trace = BudgetTrace(scene.budget)
        self._wrapper = Instructed(scene, scene.instruct) if scene.instruct else Plain(scene)

        blocks = example_blocks(scene, lore)
        self._blocks_total = 0 if settings.strip_examples else len(blocks)
        units = self._wrapper.examples(blocks)
        self._examples = [] if settings.strip_examples else units
        self._examples_kept = len(self._examples) if settings.pin_examples else 0
        own = self._wrapper.examples(example_blocks(scene))
        macros.values["mesexamples"] = "".join(unit.text for unit in own)
        formatted = "".join(unit.text for unit in units)
        raw = "".join(f"<START>\n{block}\n" for block in blocks) if scene.instruct else formatted
        story = story_string(scene, lore, formatted, raw)
        is_injected = scene.setup.story_position == IN_CHAT
        self._bare_story = story if is_injected else self._wrapper.story(story)
        self._story = "" if is_injected else self._wrapper.around_story(self._bare_story)
        self._chat_start = macros.expand(f"{settings.chat_start}\n") if settings.chat_start else ""
        self._alignment = self._wrapper.alignment()

        injected = injections(scene, lore, story if is_injected else "")
        self._list_items(with_injections(scene.turns, injected, macros))
        self._kept: list[int] = []
        """The indexes of the items that fit, in the order of acceptance."""
        self._is_aligned = False

    def _list_items(self, items: list[Item]) -> None:
        """Sets the items and their texts, newest first, and sets the continued message apart."""
        scene, wrapper = self._scene, self._wrapper
        last = scene.turns[-1] if scene.continuing and scene.turns else None
        items = [item for item in reversed(items) if item.turn is not last]
        self._injected = [at for at, item in enumerate(items) if item.injected]
        closing = system_text(
            scene, "post_history_instructions", scene.settings.post_history_prompt
        )
        if closing:
            items.insert(0, Item("post-history instructions", Turn("", "user", closing)))
            # Under Continue, SillyTavern forgets to move its marks on the injections along.
            if not last:
                self._injected = [at + 1 for at in self._injected]
        if last:
            items.insert(0, Item(CHAT_MESSAGE, last))
        places: dict[int, Place] = {len(items) - 1: "first"}
        if of_user := [at for at, item in enumerate(items) if item.turn.role == "user"]:
            places[of_user[0]] = "last"
        texts = [
            wrapper.opening(item.turn, places.get(at, "middle")) + wrapper.closing(item.turn)
            for at, item in enumerate(items)
        ]
        self._continued = ""
        if last:
            texts[0] = wrapper.opening(last, "last")
            if len(items) > 1:
                self._continued = texts.pop(0)
                del items[0]
        # With no chat, an empty message carries the cue.
        self._items = items or [Item("empty chat", Turn("", "system", ""))]
        self._texts = texts or [""]

    def assemble(self) -> Assembly:
        trace, settings = self._trace, self._scene.settings
        trace.reserve("padding", settings.token_padding)
        fixed = self._count(self._additive_text())
        block = "story string and pinned examples" if self._examples_kept else "story string"
        trace.record("added", block, fixed, -fixed)
        extras = (
            t for i, t in zip(self._items, self._texts, strict=True) if i.block != CHAT_MESSAGE
        )
        room = trace.remaining - 1 - sum(map(self._count, extras))

        self._fill(self._injected, keep_charge=True)
        taken = set(self._kept)
        self._fill([at for at in range(len(self._items)) if at not in taken])
        self._is_aligned = self._items[max(self._kept, default=0)].turn.role != "user"
        left = self._scene.budget - settings.token_padding - self._count(self._additive_text())
        trace.record("added", "recount", trace.remaining - left, left - trace.remaining)
        if not settings.pin_examples:
            named = ((f"example {unit.block + 1}", unit.text) for unit in self._examples)
            self._examples_kept = self._add_in_turn(named, "after one that doesn't fit")
        self._kept.sort()
        if self._continued:
            self._remove_until_it_fits()
        return self._result(room)

    def _result(self, room: int) -> Assembly:
        blocks = self._blocks()
        prompt = "".join([*blocks.values(), self._continued]).replace("\r", "")
        # SillyTavern's own figures leave out the story's sequences and the line above the chat.
        blocks["story_string"] = self._bare_story
        del blocks["chat_start"]
        if self._scene.setup.collapse_newlines:
            prompt = collapse_newlines(prompt)
        kept = (self._items[at] for at in reversed(self._kept))
        turns = [item.turn for item in kept if item.block == CHAT_MESSAGE]
        if self._continued:
            turns.append(self._scene.turns[-1])
        examples = [
            unit for unit in self._examples[: self._examples_kept] if unit.kind != "separator"
        ]
        left_out = {unit.block for unit in self._examples[self._examples_kept :]}
        return Assembly(
            self._trace.rows,
            {name: self._count(text) for name, text in blocks.items()},
            self._count(prompt),
            room,
            turns,
            len({unit.block for unit in examples}),
            self._blocks_total,
            prompt=prompt,
            example_messages_kept=sum(unit.kind == "turn" for unit in examples),
            is_example_cut=any(unit.block in left_out for unit in examples),
        )

    def _count(self, text: str) -> int:
        return self._scene.counter.count(text.replace("\r", ""))

    def _additive_text(self) -> str:
        """Returns what SillyTavern counts to learn its total, which isn't quite the prompt."""
        pinned = self._examples if self._scene.settings.pin_examples else []
        return "".join(
            [
                self._story,
                *(unit.text for unit in pinned),
                self._alignment,
                self._alignment if self._is_aligned else "",
                self._chat_start,
                *(self._texts[at] for at in self._kept),
                self._wrapper.with_cue(""),
                self._continued,
            ]
        )

    def _fill(self, candidates: Sequence[int], *, keep_charge: bool = False) -> None:
        named = ((self._items[at].block, self._texts[at]) for at in candidates)
        added = self._add_in_turn(named, "older than one that doesn't fit")
        self._kept += candidates[:added]
        if keep_charge and added < len(candidates):
            # SillyTavern leaves the rejected injection in its total until the recount.
            self._trace.reserve("rejected injection", self._count(self._texts[candidates[added]]))

    def _add_in_turn(self, blocks: Iterable[tuple[str, str]], later_reason: str) -> int:
        """Adds blocks while they fit, and returns how many did. Each must leave a token free."""
        trace, added = self._trace, 0
        for at, (block, text) in enumerate(blocks):
            tokens = self._count(text)
            if at > added:
                trace.drop(block, tokens, later_reason)
            elif tokens >= trace.remaining:
                trace.drop(block, tokens)
            else:
                trace.add(block, tokens)
                added += 1
        return added

    def _remove_until_it_fits(self) -> None:
        limit = self._scene.budget - self._scene.settings.token_padding
        ending = f"\n{self._wrapper.with_cue('')}{self._continued}"
        while self._count("".join(self._blocks().values()) + ending) > limit:
            if self._examples_kept and not self._scene.settings.pin_examples:
                self._examples_kept -= 1
                unit = self._examples[self._examples_kept]
                block, text = f"example {unit.block + 1}", unit.text
            elif self._is_aligned and self._alignment:
                block, text, self._is_aligned = "alignment message", self._alignment, False
            elif self._kept:
                oldest = self._kept.pop()
                block, text = self._items[oldest].block, self._texts[oldest]
            else:
                return
            tokens = self._count(text)
            self._trace.record("dropped", block, tokens, tokens, "removed after the last recount")

    def _blocks(self) -> dict[str, str]:
        messages = [self._texts[at] for at in reversed(self._kept)]
        if self._is_aligned and self._alignment:
            messages.insert(0, self._alignment)
        if messages:
            messages[-1] = self._wrapper.with_cue(messages[-1])
        return {
            "story_string": self._story,
            "examples": "".join(unit.text for unit in self._examples[: self._examples_kept]),
            "chat_start": self._chat_start,
            "chat": "".join(messages),
        }
