"""Builds a Text Completion prompt: story string, injections, history, then examples."""

from collections.abc import Iterable, Sequence

from promptsize.base.errors import Unreadable
from promptsize.formats.sillytavern.assembly.budget_trace import BudgetTrace
from promptsize.formats.sillytavern.assembly.history import (
    CHAT_MESSAGE,
    Item,
    example_blocks,
    injections,
    with_injections,
)
from promptsize.formats.sillytavern.assembly.result import Assembly
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.formats.sillytavern.stored.saved_chat import Turn


def assemble(scene: Scene, lore: WorldInfo) -> Assembly:
    return _Prompt(scene, lore).assemble()


class _Prompt:
    def __init__(self, scene: Scene, lore: WorldInfo) -> None:
        settings = scene.settings
        self._scene = scene
        self._count = scene.counter.count
        self._trace = BudgetTrace(scene.budget)
        separator = _line(scene.macros.expand(settings.example_separator))
        self._examples = [f"{separator}{block}\n" for block in example_blocks(scene, lore)]
        self._examples_kept = len(self._examples) if settings.pin_examples else 0
        self._story = _story(scene, lore, self._examples)
        self._chat_start = _line(scene.macros.expand(settings.chat_start))

        self._items = items = with_injections(scene.turns, injections(scene, lore))
        if closing := scene.overridden("post_history_instructions", settings.post_history_prompt):
            items.append(Item("post-history instructions", Turn("", "system", closing)))
        self._continued = bool(scene.continuing and scene.turns)
        self._ending = f"{scene.macros.char}:" if settings.always_force_name2 else ""
        if self._continued:
            last = next(item for item in reversed(items) if item.turn is scene.turns[-1])
            self._items = [item for item in items if item is not last]
            self._ending = self._text(last).removesuffix("\n")
        self._texts = [self._text(item) for item in self._items]
        self._kept: list[int] = []
        """The indexes of the items that fit, in the order of acceptance."""

    def assemble(self) -> Assembly:
        trace, settings = self._trace, self._scene.settings
        trace.reserve("padding", settings.token_padding)
        fixed = self._count(self._additive_text())
        block = "story string and pinned examples" if self._examples_kept else "story string"
        trace.record("added", block, fixed, -fixed)
        newest_first = range(len(self._items))[::-1]
        extras = (at for at in newest_first if not self._is_turn(at))
        room = trace.remaining - 1 - sum(self._count(self._texts[at]) for at in extras)

        self._fill([at for at in newest_first if self._items[at].injected], keep_charge=True)
        self._fill([at for at in newest_first if not self._items[at].injected])
        left = self._scene.budget - settings.token_padding - self._count(self._additive_text())
        trace.record("added", "recount", trace.remaining - left, left - trace.remaining)
        if not settings.pin_examples:
            self._add_examples()
        if self._continued:
            self._remove_until_it_fits()

        blocks = self._blocks()
        prompt = "".join(blocks.values())
        turns_kept = sum(map(self._is_turn, self._kept))
        if self._continued:
            turns_kept += 1
        return Assembly(
            trace.rows,
            {name: self._count(text) for name, text in blocks.items() if name != "chat_start"},
            self._count(prompt),
            room,
            turns_kept,
            self._examples_kept,
            len(self._examples),
            prompt=prompt,
        )

    def _is_turn(self, at: int) -> bool:
        return self._items[at].block == CHAT_MESSAGE

    def _text(self, item: Item) -> str:
        macros, (name, role, text, *_) = self._scene.macros, item.turn
        if item.injected:
            name = macros.user if role == "user" else macros.char
        named = f"{name}: " if name and role != "system" else ""
        return f"{named}{text}\n".replace("\r", "")

    def _additive_text(self) -> str:
        pinned = self._examples if self._scene.settings.pin_examples else []
        kept = (self._texts[at] for at in self._kept)
        ending = self._ending if self._continued or not self._ending else f"\n{self._ending}"
        return "".join([self._story, *pinned, self._chat_start, *kept, ending])

    def _fill(self, candidates: Sequence[int], *, keep_charge: bool = False) -> None:
        named = ((self._items[at].block, self._texts[at]) for at in candidates)
        added = self._add_in_turn(named, "older than one that doesn't fit")
        self._kept += candidates[:added]
        if keep_charge and added < len(candidates):
            # SillyTavern leaves the rejected injection in its total until the recount.
            self._trace.reserve("rejected injection", self._count(self._texts[candidates[added]]))

    def _add_examples(self) -> None:
        named = ((f"example {number}", text) for number, text in enumerate(self._examples, 1))
        self._examples_kept = self._add_in_turn(named, "after one that doesn't fit")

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
        self._kept.sort(reverse=True)
        limit = self._scene.budget - self._scene.settings.token_padding
        pinned = self._scene.settings.pin_examples
        while self._count("".join(self._blocks().values())) > limit:
            if self._examples_kept and not pinned:
                block = f"example {self._examples_kept}"
                self._examples_kept -= 1
                text = self._examples[self._examples_kept]
            elif self._kept:
                oldest = self._kept.pop()
                block, text = self._items[oldest].block, self._texts[oldest]
            else:
                return
            tokens = self._count(text)
            self._trace.record("dropped", block, tokens, tokens, "removed after the last recount")

    def _blocks(self) -> dict[str, str]:
        kept = [self._texts[at] for at in sorted(self._kept)]
        ending = self._ending if kept or self._continued else ""
        return {
            "story_string": self._story,
            "examples": "".join(self._examples[: self._examples_kept]),
            "chat_start": self._chat_start,
            "chat": "".join([*kept, ending]),
        }


def _story(scene: Scene, lore: WorldInfo, examples: Sequence[str]) -> str:
    from promptsize.formats.templates.handlebars import render

    macros, settings = scene.macros, scene.settings
    fields = ("description", "personality", "scenario", "persona")
    values = {
        **{name: macros.field(name) for name in fields},
        **dict.fromkeys(("wiBefore", "loreBefore"), lore.text_at(0)),
        **dict.fromkeys(("wiAfter", "loreAfter"), lore.text_at(1)),
        "system": scene.overridden("system_prompt", settings.main_prompt),
        "mesExamples": "".join(examples),
        "mesExamplesRaw": macros.field("mes_example"),
        "char": macros.char,
        "user": macros.user,
        "trim": "{{trim}}",
    }
    try:
        rendered = render(settings.story_string, values)
    except Unreadable as error:
        raise Unreadable(f"The story_string setting is at fault. {error}") from None
    story = macros.expand(rendered).replace("\r", "").lstrip("\n")
    return story if story.endswith("\n") else _line(story)


def _line(text: str) -> str:
    return f"{text}\n" if text else ""
