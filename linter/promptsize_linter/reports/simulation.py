"""A simulation as a ledger: each block, its tokens, what remains, and what was dropped and why."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from promptsize.api import Precision, counted
from promptsize.api.simulation import API_NAMES, CHAT_MESSAGE, Outcome, Simulation, TraceRow
from promptsize_linter.reports.as_text import finding_line
from promptsize_linter.terminal import fit, paint, printable, shown_path

_NAME_CELLS = 40
_MOST_DROPPED = 8
_QUOTE_CELLS = 160
_LEAST_EDITOR_LIMIT = 1024


def simulation_lines(simulation: Simulation) -> Iterator[str]:
    card, outcome, full, _, warnings, precision, _ = simulation
    scene, own = outcome.scene, card.precision
    yield (
        f"{paint(printable(shown_path(card.path)), 'bold')}: "
        f"{own.counted(card.tokens, 'token')}, "
        f"{own.figure(card.permanent_tokens or 0)} permanent ({printable(card.tokenizer)})"
    )
    if scene.setup.file:
        yield f"Settings: {printable(shown_path(scene.setup.file))}"
    if scene.group:
        others = printable(", ".join(scene.member_names))
        yield f"Group: {others}. {printable(scene.macros.char)} replies."
    mode = " in instruct mode" if scene.instruct else ""
    yield (
        f"{API_NAMES[scene.settings.api]}{mode}: a context of {scene.max_context:,} less "
        f"{scene.reply:,} for the reply leaves {scene.budget:,}."
    )
    if not card.settings.max_context:
        yield "That is SillyTavern's default context. Give yours with --max-context or --settings."
    if card.tokens > (usual := max(scene.max_context // 2, _LEAST_EDITOR_LIMIT)):
        yield f"SillyTavern's editor warns of a card above {usual:,} tokens at this context."
    if simulation.lore_sizes:
        yield _lore_totals(simulation)
    if full:
        yield from ("", paint("With only always-on lore", "bold"), *_outcome(outcome, precision))
        yield from ("", paint("With the lore budget full", "bold"), *_outcome(full, precision))
    else:
        yield from _outcome(outcome, precision)
    yield from map(finding_line, warnings)


def _lore_totals(simulation: Simulation) -> str:
    totals = (
        f"{len(sizes):,} {'with keys' if state == 'triggered' else state} "
        f"({simulation.card.precision.counted(sum(sizes), 'token')})"
        for state, sizes in simulation.lore_sizes.items()
    )
    line = f"Lore: {', '.join(totals)}."
    if not (simulation.has_chat and "triggered" in simulation.lore_sizes):
        return line
    fired = sum(not each.entry.always_on for each in simulation.outcome.lore.active)
    return f"{line} Of those with keys, {fired or 'none'} fired."


def _outcome(outcome: Outcome, precision: Precision) -> Iterator[str]:
    scene, lore, assembly, _ = outcome
    if lore.considered:
        yield from _lore(outcome, precision)
    yield from _misses(outcome)
    yield from ("", paint(_line("Block", "Tokens", "Left"), "dim"))
    for row in _merged(assembly.rows):
        note = "" if row.action == "added" else ": ".join(filter(None, (row.action, row.reason)))
        left = precision.room(precision._replace(floor=False).figure(row.remaining))
        line = _line(row.block, precision.figure(row.tokens), left, note)
        yield paint(line, "yellow" if row.action == "dropped" else None)
    yield ""
    in_part = ", the last in part" if assembly.is_example_cut else ""
    yield (
        f"Sent {precision.counted(assembly.prompt_tokens, 'token')}, with "
        f"{assembly.chat_messages_kept:,} of {counted(len(scene.turns), 'message')} and "
        f"{assembly.example_blocks_kept:,} of "
        f"{counted(assembly.example_blocks_total, 'example')}{in_part}. Room for chat: "
        f"{precision.room_in_tokens(max(0, assembly.room_for_history))}."
    )
    if 0 < assembly.chat_messages_kept < len(scene.turns):
        oldest = assembly.turns_kept[0]
        quote = fit(printable(" ".join(oldest.text.split())), _QUOTE_CELLS).rstrip()
        name = printable(oldest.name)
        yield f'The oldest message still sent is #{oldest.number}, by {name}: "{quote}"'
    if assembly.error:
        yield paint(f"{assembly.error} SillyTavern still sends what it had added.", "red")
    elif assembly.prompt_tokens > scene.budget:
        yield paint("That is more than the context leaves. SillyTavern sends it unwarned.", "red")
    elif scene.turns and not assembly.chat_messages_kept:
        yield paint("No message fits. SillyTavern sends the prompt without any, unwarned.", "red")


def _lore(outcome: Outcome, precision: Precision) -> Iterator[str]:
    count = outcome.scene.counter.tokenizer.count
    yield from ("", paint(_line(f"Lore (budget {outcome.lore.budget:,})", "Tokens"), "dim"))
    for reason, like in groupby(outcome.lore.considered, lambda lore: lore.dropped):
        rows = [(lore.entry.title, count(lore.content)) for lore in like]
        if reason and len(rest := rows[_MOST_DROPPED:]) > 1:
            rows[_MOST_DROPPED:] = [(f"{len(rest):,} more", sum(tokens for _, tokens in rest))]
        for title, tokens in rows:
            line = _line(title, precision.figure(tokens), "", reason and f"dropped: {reason}")
            yield paint(line, "yellow" if reason else None)


def _misses(outcome: Outcome) -> Iterator[str]:
    """Lists the entries that weren't sent, but for those already shown as dropped."""
    dropped = {id(each.entry) for each in outcome.lore.considered if each.dropped}
    if misses := [each for each in outcome.misses if id(each.entry) not in dropped]:
        yield from ("", paint(f"  {fit('Lore not sent', _NAME_CELLS)} Why", "dim"))
        for entry, reason in misses:
            yield f"  {fit(printable(entry.title), _NAME_CELLS)} {printable(reason)}"


def _merged(rows: Sequence[TraceRow]) -> Iterator[TraceRow]:
    """Yields one row for each run of like steps, and none for a step that costs nothing."""
    paid = (row for row in rows if row.tokens)
    for (_, block, _), like in groupby(paid, lambda row: (row.action, row.block, row.reason)):
        run = list(like)
        name = counted(len(run), block) if block == CHAT_MESSAGE else block
        yield run[-1]._replace(block=name, tokens=sum(row.tokens for row in run))


def _line(name: str, tokens: str, left: str = "", note: str = "") -> str:
    return (
        f"  {fit(printable(name), _NAME_CELLS)} {tokens:>8} {left:>9}  {printable(note)}".rstrip()
    )
