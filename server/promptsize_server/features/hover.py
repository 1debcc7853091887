"""The part under the cursor, and how its prompt stands."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from promptsize.api import Measured, MeasuredPrompt, wording
from promptsize.api.editor import Share, known_context, parts_at
from promptsize_server import summary
from promptsize_server.budget_files.explanations import explanation_at
from promptsize_server.markup import Paragraph, hover_content
from promptsize_server.view import View

_MOST_SHARES = 3


def hover(view: View, params: types.HoverParams) -> types.Hover | None:
    if not view.is_ours:
        return None
    offset = view.offset(params.position)
    paragraphs = list(explanation_at(view, view.budget_file, offset)) if view.budget_file else []
    for prompt in view.prompts:
        if prompt.body.location.start <= offset <= prompt.body.location.end:
            paragraphs += _about_aside(prompt, offset)
            paragraphs += _about_part(prompt, parts_at(prompt, offset))
            paragraphs += _about_prompt(view, prompt)
    if view.shares and not view.prompts:
        paragraphs += _about_part(view.shares[0].prompt, view.shares[0].parts_at(offset))
    paragraphs += _about_shares(view.shares)
    return types.Hover(hover_content(view.client, paragraphs)) if paragraphs else None


def _about_aside(prompt: MeasuredPrompt, offset: int) -> Iterator[Paragraph]:
    for location, label, explanation in prompt.parsed.asides():
        if location.start <= offset < location.end:
            yield Paragraph(explanation, label)


def _about_part(prompt: MeasuredPrompt, around: Sequence[Measured]) -> Iterator[Paragraph]:
    if not around or around[-1].kind in ("text", "group"):
        return
    part = around[-1]
    facts = [summary.part_facts(part, prompt)]
    if prompt.tokens and all(each.loads == "always" for each in around):
        facts.append(f"{part.tokens / prompt.tokens:.0%} of the prompt")
    if 0 < part.overhead < part.tokens:
        facts.append(f"{part.tokens - part.overhead:,} of text + {part.overhead:,} framing")
    yield Paragraph(summary.DOT.join(facts), " › ".join(map(summary.short_name, around[-2:])))


def _about_shares(shares: Sequence[Share]) -> Iterator[Paragraph]:
    for share in shares[:_MOST_SHARES]:
        yield Paragraph(summary.DOT.join([summary.share_headline(share), share.prompt.tokenizer]))
    if rest := len(shares[_MOST_SHARES:]):
        yield Paragraph(f"Also part of {wording.counted(rest, 'other prompt')}.")


def _about_prompt(view: View, prompt: MeasuredPrompt) -> Iterator[Paragraph]:
    facts = [summary.headline(prompt), prompt.tokenizer]
    if not prompt.limits:
        facts.insert(1, "no budget")
    yield Paragraph(summary.DOT.join(facts), wording.title(prompt.name or "Total"))
    if context := known_context(prompt):
        room = prompt.precision.room_in_tokens(context.room_for_chat).capitalize()
        whose = "SillyTavern's default" if context.assumed else "a"
        lore = f", after {context.lore:,} of always-on lore" if context.lore else ""
        yield Paragraph(
            f"{room} left for chat in {whose} context of {context.max_context:,}{lore}."
        )
    yield from map(Paragraph, summary.notes(view, prompt))
