"""The limits on a prompt beyond its size limits, which count only once they are broken."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from promptsize.base.errors import Unreadable
from promptsize.model import wording
from promptsize.model.measuring.never_trim import title_key
from promptsize.model.measuring.parts import Measured, walk
from promptsize.model.measuring.standing import Usage

if TYPE_CHECKING:
    from promptsize.model.front_end import ContextBreakdown
    from promptsize.model.measuring.prompt import MeasuredPrompt


def oversized_sections(prompt: "MeasuredPrompt") -> Iterator[tuple[Measured, str, int]]:
    """Yields each part that is past its limit in `sections`, with that key and its value."""
    limits = {title_key(name): (name, most) for name, most in prompt.settings.sections.items()}
    for part in walk(prompt.parts if limits else ()):
        name, most = limits.get(title_key(part.name), ("", 0))
        if 0 < most < part.tokens:
            yield part, name, most


def crowded_context(prompt: "MeasuredPrompt") -> "ContextBreakdown | None":
    """Returns the prompt's context if it leaves too little room for chat. Raises `Unreadable`."""
    least = prompt.settings.min_history_tokens
    context = prompt.context if least or prompt.settings.max_context else None
    return context if context and context.room_for_chat < max(1, least) else None


def overfull_context(prompt: "MeasuredPrompt") -> int | None:
    """Returns the window that the file sets for itself, if the prompt is past it."""
    window = prompt.parsed.own_context
    return window if window and prompt.tokens > window else None


def broken_section_limits(prompt: "MeasuredPrompt") -> Iterator[Usage]:
    for part, _, most in oversized_sections(prompt):
        scope = f'in "{wording.title(part.name)}"'
        yield Usage(part.tokens, most, "token", rule="section-over-budget", scope=scope)


def broken_outside_limits(prompt: "MeasuredPrompt") -> Iterator[Usage]:
    """Yields the broken limits of the program that sends the prompt.

    A host's advice is no limit.
    """
    file = prompt.parsed.host_file
    if file and file.enforced:
        from promptsize.model.hosts.breaches import breaches

        for breach in breaches(prompt):
            if breach.limit.id in file.enforced and not breach.follows_cut:
                yield breach.usage
    for cut in prompt.parsed.mcp_cuts:
        if cut.limit.host in prompt.settings.hosts:
            scope = f'in "{wording.title(cut.name)}" for {cut.limit.owner}'
            yield Usage(cut.size, cut.limit.most, "character", rule="host-limit", scope=scope)
    if window := overfull_context(prompt):
        yield Usage(prompt.tokens, window, "token", rule="host-limit", scope="of context")
    if prompt.parsed.front_end:
        # The rules report a prompt that can't be assembled.
        with suppress(Unreadable):
            yield from _broken_front_end_limits(prompt)


def _broken_front_end_limits(prompt: "MeasuredPrompt") -> Iterator[Usage]:
    if lore := prompt.lore_overflow:
        yield Usage.of_lore(lore)
    if context := crowded_context(prompt):
        kept = context.reply + max(1, prompt.settings.min_history_tokens)
        usage = Usage(context.fixed, max(0, context.max_context - kept), "token")
        yield usage._replace(rule="no-room-for-history", scope="of fixed content")
