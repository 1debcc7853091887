"""Assembles a card's prompt as SillyTavern would."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple

from promptsize.base.errors import PromptsizeError
from promptsize.base.files import StrPath, absolute
from promptsize.formats.sillytavern.assembly import world_info
from promptsize.formats.sillytavern.assembly.assembling import assemble
from promptsize.formats.sillytavern.assembly.doubts import doubts
from promptsize.formats.sillytavern.assembly.misses import Miss, misses
from promptsize.formats.sillytavern.assembly.result import Assembly
from promptsize.formats.sillytavern.assembly.scene import Scene
from promptsize.formats.sillytavern.assembly.triggers import Triggers
from promptsize.formats.sillytavern.assembly.world_info import WorldInfo
from promptsize.formats.sillytavern.counting import TokenCounter
from promptsize.formats.sillytavern.front_end import editor_macros
from promptsize.formats.sillytavern.library import books_for
from promptsize.formats.sillytavern.macros.variables import Variables
from promptsize.formats.sillytavern.parts import card_parts
from promptsize.formats.sillytavern.stored.card import PERMANENT, Card
from promptsize.formats.sillytavern.stored.lore import STATES
from promptsize.formats.sillytavern.stored.saved_chat import Chat, Turn
from promptsize.formats.sillytavern.stored.setup import FRESH_WINDOWS
from promptsize.model.findings import Finding, Problem
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.settings.prompt import Settings
from promptsize.model.wording import Precision
from promptsize.project.project import Project
from promptsize.reports.simulation_inputs import Inputs, blaming

_EDITOR_FIELDS = (
    *PERMANENT,
    *("first_mes", "mes_example", "system_prompt", "post_history_instructions"),
)


class Outcome(NamedTuple):
    scene: Scene
    lore: WorldInfo
    assembly: Assembly
    misses: Sequence[Miss] = ()
    """The entries that a chat's keys point at, and that aren't sent."""

    def as_json(self) -> dict[str, Any]:
        scene, lore, assembly, _ = self
        oldest = assembly.turns_kept[0] if assembly.turns_kept else None
        world = {
            "budget": lore.budget,
            "overflowed": lore.overflowed,
            "activated_uids": [each.entry.uid for each in lore.active],
        }
        result: dict[str, Any] = {
            "world_info": world if scene.entries else None,
            "lore_dropped": [
                {"uid": each.entry.uid, "reason": each.dropped}
                for each in lore.considered
                if each.dropped
            ],
            "lore_missed": [
                {
                    "uid": entry.uid,
                    "book": entry.node.source.path.stem,
                    "title": entry.title,
                    "reason": reason,
                }
                for entry, reason in self.misses
            ],
            "error": assembly.error,
            "request_sent": True,
            "chat_messages_total": len(scene.turns),
            "chat_messages_kept": assembly.chat_messages_kept,
            "oldest_message_sent": oldest
            and {"id": oldest.number, "name": oldest.name, "text": oldest.text},
            "example_blocks_total": assembly.example_blocks_total,
            "example_blocks_kept": assembly.example_blocks_kept,
            "room_for_history": max(0, assembly.room_for_history),
            "block_tokens": dict(assembly.block_tokens),
            "prompt_tokens": assembly.prompt_tokens,
        }
        if scene.instruct:
            sequences = scene.instruct.sequences
            result["example_messages_kept"] = assembly.example_messages_kept
            result["sequence_tokens"] = {k: scene.counter.count(v) for k, v in sequences.items()}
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
    precision: Precision
    """The card's, or less if the inputs use something that isn't simulated."""
    has_chat: bool

    def as_json(self) -> dict[str, Any]:
        card, scene = self.card, self.outcome.scene
        counts = {part.name: part.tokens for part in card.parts}
        fields = {name: counts.get(name, 0) for name in _EDITOR_FIELDS}
        return {
            "tokenizer": card.tokenizer,
            "exact": self.precision.exact,
            "floor": card.floor,
            "api": scene.settings.api,
            "max_context": scene.max_context,
            "max_response_tokens": scene.reply,
            "editor": {"total": card.tokens, "permanent": card.permanent_tokens, "fields": fields},
            **self.outcome.as_json(),
            "lore_full": self.lore_full and self.lore_full.as_json(),
            "warnings": [warning.message for warning in self.warnings],
        }


def simulate(
    card: StrPath,
    *,
    chat: StrPath | None = None,
    lorebooks: Sequence[StrPath] = (),
    preset: StrPath | Sequence[StrPath] | None = None,
    settings: StrPath | None = None,
    api: str | None = None,
    group: StrPath | None = None,
    continuing: bool = False,
    project: Project | None = None,
) -> Simulation:
    """Assembles a card's prompt. In a group, the card is the speaker's.

    The model, the window and the rest come from its budget file and SillyTavern's `settings`.
    """
    presets = [preset] if isinstance(preset, str | PathLike) else preset or ()
    inputs, path = Inputs(project or Project.open(), settings, api, presets), absolute(card)
    prompt, content = inputs.card(path)
    chosen = _with_reply(prompt, inputs.project)
    turns = inputs.chat(chat) if chat else _new_chat(content)
    if variables := turns.metadata.get("variables"):
        with blaming(path):
            prompt = _with_variables(prompt, content, variables)
    group = group or (chat and inputs.group_of(chat))
    members = inputs.group(group, content, path) if group else None
    given, of_chat = inputs.books(lorebooks), turns.metadata.get("world_info", "")

    with blaming(path):
        files = inputs.project.files
        books = books_for(content, chosen.sillytavern, files, given=given, of_chat=of_chat)

        def new_scene() -> Scene:
            tokenizer = prompt.parsed.tokenizer
            return Scene(
                content, tokenizer, chosen, books, chat=turns, group=members, continuing=continuing
            )

        outcome, full = (
            (_scanned(new_scene()), None) if chat else _both_ends(new_scene(), new_scene())
        )
        scene = outcome.scene
        unsure = [
            Problem("incomplete-count", prompt.source.at(0), each)
            for each in doubts(scene, outcome.lore)
        ]
        lore_sizes = _lore_sizes(scene)
    problems = [
        *prompt.parsed.problems,
        *(each for reader in (inputs.reader, books, scene.reader) for each in reader.problems),
        *unsure,
    ]
    warnings = list(dict.fromkeys(each.finding("warning") for each in problems))
    precision = prompt.precision._replace(estimated=True) if unsure else prompt.precision
    return Simulation(prompt, outcome, full, lore_sizes, warnings, precision, bool(chat))


def _with_reply(prompt: MeasuredPrompt, project: Project) -> Settings:
    """Returns the card's settings, with SillyTavern's default reply where none is set."""
    settings = prompt.settings
    fresh = FRESH_WINDOWS[settings.sillytavern.api]
    is_set = "max_response_tokens" in project.budgets.configuration(prompt.path).origins
    reply = settings.max_response_tokens if is_set else fresh.reply
    if reply >= (context := settings.max_context or fresh.context):
        raise PromptsizeError(
            f"A reply of {reply:,} tokens leaves no room for a prompt in a context of {context:,}. "
            "Give both --max-context and --max-response-tokens."
        )
    return settings._replace(max_response_tokens=reply)


def _with_variables(prompt: MeasuredPrompt, card: Card, saved: Mapping[str, Any]) -> MeasuredPrompt:
    """Counts a card again as SillyTavern's editor does while a chat with variables is open."""
    parsed, settings = prompt.parsed, prompt.settings.sillytavern
    macros = editor_macros(card, parsed.tokenizer, settings)
    macros.variables["."] = Variables(saved)
    parts = card_parts(card, macros, TokenCounter(parsed.tokenizer, settings.api).overhead)
    return MeasuredPrompt(parsed._replace(body=parsed.body._replace(parts=parts)), prompt.settings)


def _scanned(scene: Scene) -> Outcome:
    scene.prepare_counts()
    triggers = Triggers(scene)
    lore = world_info.scan(scene, triggers)
    assembly = assemble(scene, lore)
    return Outcome(scene, lore, assembly, list(misses(scene, lore, triggers, assembly)))


def _both_ends(least: Scene, most: Scene) -> tuple[Outcome, Outcome | None]:
    least.prepare_counts()
    always_on, fullest = world_info.always_on(least), world_info.fullest(most)
    outcome = Outcome(least, always_on, assemble(least, always_on))
    if len(fullest.considered) == len(always_on.considered):
        return outcome, None
    return outcome, Outcome(most, fullest, assemble(most, fullest))


def _lore_sizes(scene: Scene) -> dict[str, list[int]]:
    count, sizes = scene.counter.tokenizer.count, defaultdict(list)
    for entry in scene.entries:
        sizes[entry.state].append(count(scene.macros.expand(entry.content)))
    return {state: sizes[state] for state in STATES if state in sizes}


def _new_chat(card: Card) -> Chat:
    greeting = Turn(card.texts.get("name", ""), "assistant", card.texts.get("first_mes", ""))
    return Chat([greeting] if greeting.text else [])
