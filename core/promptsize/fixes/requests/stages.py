"""The ways to shrink a request, least lossy first. Each goes oldest first, until it fits."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from promptsize.fixes.requests import summary
from promptsize.fixes.requests.draft import RequestDraft
from promptsize.fixes.requests.history import RECENT, answers, history, older_half, pending
from promptsize.fixes.requests.system_prompt import append_to_system
from promptsize.formats.chat.pieces import string_at
from promptsize.model.settings.runtime import FitSettings

_DEFAULT_CAPS = {"default": 8192, "read": 16384}
_CAP_NOTE = re.compile(r"\n\[output capped: \d{1,12} bytes dropped\]\Z")
_STUB_START = "[tool result dropped: "


class Options(NamedTuple):
    settings: FitSettings
    cost_pressure: bool = False
    summarizer: summary.Summarizer | None = None
    retrieval_handles: Mapping[str, str] = {}


def tool_output_caps(draft: RequestDraft, options: Options) -> None:
    configured = options.settings.tool_output_caps
    if configured is False:
        return
    caps = _DEFAULT_CAPS | ({} if configured is True else dict(configured))
    for _, result, _, tool in answers(draft.request.turns):
        room = caps.get(tool, caps.get(tool.lower(), caps["default"]))
        pieces = result.all("text")
        # An earlier run's note doesn't count, or every run would cut again.
        outputs = [_encode(_CAP_NOTE.sub("", piece.text)) for piece in pieces]
        total = sum(map(len, outputs))
        if not room or total <= room:
            continue
        whole = kept = 0
        while kept + len(outputs[whole]) <= room:
            kept += len(outputs[whole])
            whole += 1
        end = room - kept
        while 0x80 <= outputs[whole][end] < 0xC0:
            end -= 1
        head = outputs[whole][:end].decode(errors="surrogatepass")
        capped = f"{head}\n[output capped: {total - kept - end} bytes dropped]"
        draft.rewrite(pieces[whole:], [capped, *[""] * (len(pieces) - whole - 1)])


def turn_trim(draft: RequestDraft, options: Options) -> None:
    longest, head, tail = (200, 75, 50) if options.cost_pressure else (800, 300, 200)
    turns = draft.request.turns
    for piece in (piece for index in history(turns) for piece in turns[index].all("text")):
        if draft.fits:
            return
        text = draft.text(piece)
        if len(text) > longest:
            note = f"\n[trimmed {len(text) - head - tail} chars]\n"
            draft.rewrite([piece], [text[:head] + note + text[-tail:]])


def drop_oldest_tool_echoes(draft: RequestDraft, options: Options) -> None:
    turns = draft.request.turns
    untouchable = pending(turns)
    for index, result, _, _ in answers(turns[:-RECENT]):
        if draft.fits:
            return
        pieces = [piece for piece in result.all("text") if draft.text(piece)]
        if not pieces or index in untouchable or pieces[0].text.startswith(_STUB_START):
            continue
        size = sum(len(_encode(piece.text)) for piece in result.all("text"))
        handle = (
            options.retrieval_handles.get(result.call_id)
            or string_at(result.node, "retrieval_handle")
            or string_at(turns[index].node, "retrieval_handle")
        )
        fate = f"retrieve it with {handle}" if handle else "the original is unavailable"
        draft.rewrite(pieces, [f"{_STUB_START}{size} bytes; {fate}]", *[""] * (len(pieces) - 1)])


def bisect_and_summarize(draft: RequestDraft, options: Options) -> None:
    older = older_half(draft.request)
    if draft.budget is None or not older:
        return
    bare = draft.edits(older, [append_to_system(draft.request, summary.quoted("…"))])
    room = draft.budget - draft.count_after(bare)
    if room < 0:
        return  # No summary could fit, so nobody should pay for one.
    if options.summarizer:
        instructions = options.settings.summary_instructions
        text = summary.ask(options.summarizer, f"{instructions}\n\n{summary.transcript(older)}")
    else:
        text = summary.extract(older, room, draft.count)
    if text := summary.flatten(text):
        record = append_to_system(draft.request, summary.quoted(text))
        draft.finish_if_fitting(draft.edits(older, [record]))


SHRINKING = (turn_trim, drop_oldest_tool_echoes, bisect_and_summarize)


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
