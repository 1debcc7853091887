"""What stands around the texts of a Text Completion prompt, with instruct mode and without."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from promptsize.formats.sillytavern.assembly.examples import ExampleTurn, example_turns
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.stored.instruct import Instruct
from promptsize.formats.sillytavern.stored.saved_chat import Turn

Place = Literal["first", "middle", "last"]
_NAME = re.compile(r"\{\{name\}\}", re.IGNORECASE)


class ExampleUnit(NamedTuple):
    """As much of the examples as is kept or dropped at once."""

    block: int
    text: str
    kind: Literal["block", "separator", "turn"] = "block"


class Plain:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        separator = scene.settings.example_separator
        self._separator = f"{scene.macros.expand(separator)}\n" if separator else ""

    def story(self, text: str) -> str:
        """Ends the story string's last line, where that is SillyTavern's way."""
        return text if text.endswith("\n") or not text else f"{text}\n"

    def around_story(self, text: str) -> str:
        return text

    def examples(self, blocks: Sequence[str]) -> list[ExampleUnit]:
        return [ExampleUnit(at, f"{self._separator}{text}\n") for at, text in enumerate(blocks)]

    def opening(self, turn: Turn, place: Place) -> str:
        """Returns a message up to the end of its text."""
        return f"{turn.name}: {turn.text}" if turn.name and turn.role != "system" else turn.text

    def closing(self, turn: Turn) -> str:
        return "\n"

    def alignment(self) -> str:
        """Returns the message that goes first where the chat doesn't open with the user's."""
        return ""

    def with_cue(self, newest: str) -> str:
        """Adds to the newest message what asks for the reply."""
        scene = self._scene
        if not scene.continuing:
            newest = newest.removesuffix("\n")
        turns = scene.chat.turns
        if not scene.settings.always_force_name2 or (scene.continuing and len(turns) == 1):
            return newest
        # Under Continue the name stands before the continued message, which has its own too.
        continues_user = scene.continuing and turns and turns[-1].role == "user"
        name = "" if continues_user else f"{scene.macros.char}:"
        return newest + name if newest.endswith("\n") else f"{newest}\n{name}"


class Instructed(Plain):
    def __init__(self, scene: Scene, template: Instruct) -> None:
        super().__init__(scene)
        self._template = template
        self._wrap = "\n" if template.wrap else ""
        self._names_all = template.names_behavior == "always"
        self._forces_names = template.names_behavior == "force"
        self._filled: dict[tuple[str, str], str] = {}

    def story(self, text: str) -> str:
        template = self._template
        return super().story(text) if template.wrap and not template.story_string_suffix else text

    def around_story(self, text: str) -> str:
        template, expand = self._template, self._scene.macros.expand
        if not text:
            return ""
        if template.story_string_prefix:
            text = _NAME.sub("System", expand(template.story_string_prefix)) + self._wrap + text
        return text + expand(template.story_string_suffix)

    def examples(self, blocks: Sequence[str]) -> list[ExampleUnit]:
        units = []
        for at, block in enumerate(() if self._template.skip_examples else blocks):
            turns = example_turns(self._scene, block)
            if turns and self._separator:
                units.append(ExampleUnit(at, self._separator, "separator"))
            units += (ExampleUnit(at, self._example(turn), "turn") for turn in turns)
        return units or super().examples(blocks)

    def opening(self, turn: Turn, place: Place) -> str:
        template, name = self._template, self._name(turn)
        if turn.role == "system":
            same = template.system_same_as_user
            prefix = template.input_sequence if same else template.system_sequence
        elif turn.role == "user":
            own = {"first": template.first_input_sequence, "last": template.last_input_sequence}
            prefix = own.get(place) or template.input_sequence
        else:
            own = {"first": template.first_output_sequence, "last": template.last_output_sequence}
            prefix = own.get(place) or template.output_sequence
        is_another = (self._scene.group or turn.has_own_avatar) and name != self._scene.macros.user
        is_named = self._names_all or (self._forces_names and is_another)
        label = f"{name}: " if is_named and name and turn.role != "system" else ""
        return self._prefix(prefix, name) + label + turn.text

    def closing(self, turn: Turn) -> str:
        template = self._template
        of_system = (
            template.input_suffix if template.system_same_as_user else template.system_suffix
        )
        suffixes = {"user": template.input_suffix, "system": of_system}
        suffix = suffixes.get(turn.role, template.output_suffix)
        return self._fill(suffix, self._name(turn)) or self._wrap

    def alignment(self) -> str:
        if not (text := self._template.user_alignment_message):
            return ""
        turn = Turn(self._scene.macros.user, "user", self._scene.macros.expand(text))
        return self.opening(turn, "first") + self.closing(turn)

    def with_cue(self, newest: str) -> str:
        if self._scene.continuing:
            return newest
        template, name, wrap = self._template, self._scene.macros.char, self._wrap
        last, usual = template.last_output_sequence, template.output_sequence
        newest, cue = newest.removesuffix(wrap), wrap + self._fill(last or usual, name)
        if name and (self._names_all or (self._forces_names and self._scene.group)):
            filler = usual[-1:] if last and usual[-1:].isspace() and not last[-1].isspace() else ""
            return f"{newest}{cue}{wrap}{filler}{name}:"
        return newest + (cue.rstrip() if wrap else cue) + wrap

    def _example(self, turn: ExampleTurn) -> str:
        template, macros = self._template, self._scene.macros
        if turn.is_user:
            name, prefix, suffix = macros.user, template.input_sequence, template.input_suffix
        else:
            name, prefix, suffix = macros.char, template.output_sequence, template.output_suffix
        is_named = self._names_all or (self._forces_names and (turn.is_user or self._scene.group))
        label = f"{turn.name}: " if is_named else ""
        closing = self._fill(suffix, name) or (self._wrap if template.macro else "")
        return self._prefix(prefix, name) + label + turn.text + closing

    def _name(self, turn: Turn) -> str:
        return turn.name if turn.role == "user" else turn.name or self._scene.macros.char

    def _prefix(self, sequence: str, name: str) -> str:
        prefix = self._fill(sequence, name)
        return prefix + self._wrap if prefix else ""

    def _fill(self, sequence: str, name: str) -> str:
        if not self._template.macro:
            return sequence
        if (sequence, name) not in self._filled:
            expanded = self._scene.macros.expand(sequence)
            self._filled[sequence, name] = _NAME.sub(lambda _: name or "System", expanded)
        return self._filled[sequence, name]
