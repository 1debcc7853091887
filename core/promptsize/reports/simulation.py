"""Assembles a card's prompt as SillyTavern would."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import StrPath, absolute
from promptsize.base.text.source import Location, Source
from promptsize.checks.checking import count_only
from promptsize.formats.sillytavern.assembly import world_info
from promptsize.formats.sillytavern.assembly.context import assemble
from promptsize.formats.sillytavern.assembly.result import Assembly
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.formats.sillytavern.front_end import card_of
from promptsize.formats.sillytavern.stored.card import PERMANENT, Card
from promptsize.formats.sillytavern.stored.lore import STATES, read_book
from promptsize.formats.sillytavern.stored.preset import Preset, read_preset
from promptsize.formats.sillytavern.stored.saved_chat import Chat, Turn, read_chat
from promptsize.formats.sillytavern.stored.typed_fields import FieldReader
from promptsize.model.findings import Finding, Problem
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.project import scope
from promptsize.project.project import Project
from promptsize.syntax.json_nodes import parse_json

_Read = TypeVar("_Read")
_EDITOR_FIELDS = (
    *PERMANENT,
    *("first_mes", "mes_example", "system_prompt", "post_history_instructions"),
)


class Outcome(NamedTuple):
    scene: Scene
    lore: WorldInfo
    assembly: Assembly

    def as_json(self) -> dict[str, Any]:
        scene, lore, assembly = self
        world = {
            "budget": lore.budget,
            "overflowed": lore.overflowed,
            "activated_uids": [each.entry.uid for each in lore.active],
        }
        result: dict[str, Any] = {
            "world_info": world if scene.card_lore or scene.global_lore else None,
            "lore_dropped": [
                {"uid": each.entry.uid, "reason": each.dropped}
                for each in lore.considered
                if each.dropped
            ],
            "error": assembly.error,
            "request_sent": True,
            "chat_messages_total": len(scene.turns),
            "chat_messages_kept": assembly.chat_messages_kept,
            "example_blocks_total": assembly.example_blocks_total,
            "example_blocks_kept": assembly.example_blocks_kept,
            "room_for_history": max(0, assembly.room_for_history),
            "block_tokens": dict(assembly.block_tokens),
            "prompt_tokens": assembly.prompt_tokens,
        }
        if assembly.messages is None:
            return result | {"prompt": assembly.prompt}
        return result | {
            "budget_trace": [
                f"{r.identifier}={r.remaining}" for r in assembly.rows if r.identifier
            ],
            "messages": [{k: v for k, v in m._asdict().items() if v} for m in assembly.messages],
            "message_tokens": [*map(scene.counter.cost, assembly.messages)],
        }


class Simulation(NamedTuple):
    card: MeasuredPrompt
    outcome: Outcome
    """With no chat given, this has the greeting and the always-on lore."""
    lore_full: Outcome | None
    """With no chat given, the other end: the lore budget is full."""
    lore_sizes: Mapping[str, Sequence[int]]
    """Each entry's tokens, by whether it is always on, triggered or disabled."""
    warnings: Sequence[Finding]

    def as_json(self) -> dict[str, Any]:
        card = self.card
        counts = {part.name: part.tokens for part in card.parts}
        fields = {name: counts.get(name, 0) for name in _EDITOR_FIELDS}
        return {
            "tokenizer": card.tokenizer,
            "exact": card.exact,
            "floor": card.floor,
            "editor": {"total": card.tokens, "permanent": card.permanent_tokens, "fields": fields},
            **self.outcome.as_json(),
            "lore_full": self.lore_full and self.lore_full.as_json(),
            "warnings": [warning.message for warning in self.warnings],
        }


class BadInput(PromptsizeError):
    """A file that the simulation needs is unreadable, or its budget file is invalid."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        super().__init__("\n".join(f"{each.path}: {each.message}" for each in findings))
        self.findings = findings


def simulate(
    card: StrPath,
    *,
    chat: StrPath | None = None,
    lorebooks: Sequence[StrPath] = (),
    preset: StrPath | None = None,
    continuing: bool = False,
    project: Project | None = None,
) -> Simulation:
    """Assembles a card's prompt.

    The model, the window and SillyTavern's settings come from the card's budget file.
    """
    project = project or Project.open()
    prompt, content = _measured_card(project, absolute(card))
    reader = FieldReader()

    def read(name: StrPath, parse: Callable[[Source], _Read]) -> _Read:
        path = absolute(name)
        if not project.files.is_file(path):
            raise PromptsizeError(f"No such file: {path}")
        try:
            return parse(Source.decode(path, project.files.read(path)))
        except Unreadable as error:
            raise _unreadable(error.location or Location.of_file(path), str(error)) from None

    books = [read(path, lambda s: read_book(parse_json(s), reader)) for path in lorebooks]
    chosen = read(preset, lambda s: read_preset(parse_json(s), reader)) if preset else Preset()
    turns = read(chat, lambda s: read_chat(s, reader)) if chat else _new_chat(content)

    def play(activate: Callable[[Scene], WorldInfo]) -> Outcome:
        scene = Scene(
            content,
            prompt.parsed.tokenizer,
            prompt.settings,
            chat=turns,
            lore=[entry for book in books for entry in book.entries],
            preset=chosen,
            continuing=continuing,
        )
        scene.prepare_counts()
        lore = activate(scene)
        return Outcome(scene, lore, assemble(scene, lore))

    try:
        outcome = play(world_info.scan if chat else world_info.always_on)
        full = None if chat else play(world_info.fullest)
        lore_sizes = _lore_sizes(outcome.scene)
    except Unreadable as error:
        raise _unreadable(prompt.source.at(0), str(error)) from None
    if full and len(full.lore.considered) == len(outcome.lore.considered):
        full = None
    for entry, key in outcome.lore.slow_keys:
        reader.warn(
            entry.node, f"The key {key} takes too long, so it is taken to let its entry in."
        )
    problems = [*prompt.parsed.problems, *reader.problems]
    warnings = [each.finding("warning") for each in problems]
    return Simulation(prompt, outcome, full, lore_sizes, warnings)


def _measured_card(project: Project, path: Path) -> tuple[MeasuredPrompt, Card]:
    if project.files.is_folder(path):
        raise PromptsizeError(f"Name one card, not a folder: {path}")
    report = count_only(project, scope.named(project, [path]))
    if report.obstacles:
        raise BadInput(report.obstacles)
    for prompt in report.prompts:
        if card := card_of(prompt.parsed):
            return prompt, card
    raise _unreadable(Location.of_file(path), "This is not a character card.")


def _lore_sizes(scene: Scene) -> dict[str, list[int]]:
    count, sizes = scene.counter.tokenizer.count, defaultdict(list)
    for entry in (*scene.card_lore, *scene.global_lore):
        sizes[entry.state].append(count(scene.macros.expand(entry.content)))
    return {state: sizes[state] for state in STATES if state in sizes}


def _new_chat(card: Card) -> Chat:
    greeting = Turn(card.texts.get("name", ""), "assistant", card.texts.get("first_mes", ""))
    return Chat([greeting] if greeting.text else [])


def _unreadable(location: Location, message: str) -> BadInput:
    return BadInput([Problem("unreadable", location, message).finding("error")])
