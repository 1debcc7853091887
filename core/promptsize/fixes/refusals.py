"""Why a file can't be made to fit, and what its author could drop."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from promptsize.base.spelling import did_you_mean
from promptsize.fixes.draft import Draft
from promptsize.fixes.proposal import Proposal
from promptsize.fixes.search import Goal
from promptsize.fixes.trims.chosen import choices
from promptsize.model import wording
from promptsize.model.measuring.never_trim import title_key
from promptsize.model.measuring.parts import walk
from promptsize.model.measuring.prompt import Bundle

_MOST_OPTIONS = 8
_MOST_TRIED = 32


class Option(NamedTuple):
    """A section that could be dropped."""

    title: str
    tokens: int
    is_enough: bool


class Refusal(NamedTuple):
    path: Path
    reason: str
    options: Sequence[Option] = ()


def for_file(original: Draft, least: Draft, drop: Sequence[str]) -> Refusal:
    """Explains why a file can't fit. `least` is the file with every trim that was allowed."""
    sentences = [_overshoot(original)]
    if least.tokens < original.tokens:
        sentences.append(_floor(least.tokens))
    if protected := sum(prompt.never_trim_tokens for prompt in original.prompts):
        sentences.append(f"Never-trim: {protected:,}.")
    sentences += _idle_drops(original, drop)
    return Refusal(original.path, " ".join(sentences), _options(least, Goal()))


def for_bundle(least: Bundle, member: Draft) -> Refusal:
    reason = f'Bundle "{least.name}" is over its budget. {_floor(least.tokens)}'
    return Refusal(member.path, reason, _options(member, Goal([least])))


def _overshoot(draft: Draft) -> str:
    for prompt in draft.prompts:
        for unit, usage in prompt.usages.items():
            if usage.standing == "over":
                return wording.overshoot(prompt, unit, usage.most)
    return "A section is over its own budget."


def _floor(tokens: int) -> str:
    return f"The trims allowed only get it to {wording.counted(tokens, 'token')}."


def _idle_drops(draft: Draft, drop: Sequence[str]) -> Iterator[str]:
    if not drop:
        return
    names = [part.name for prompt in draft.prompts for part in walk(prompt.parts)]
    droppable = {title_key(part.name) for part, _ in choices(draft)}
    for title in drop:
        if title_key(title) not in map(title_key, names):
            yield f'No section is titled "{title}".{did_you_mean(title, names)}'
        elif title_key(title) not in droppable:
            yield f'"{title}" stays: it holds never-trim text, a placeholder or a directive.'


def _options(draft: Draft, goal: Goal) -> list[Option]:
    """Lists the smallest sections that are enough alone, then the largest of the rest."""
    by_title: defaultdict[str, list[Proposal]] = defaultdict(list)
    sizes: defaultdict[str, int] = defaultdict(int)
    for part, trim in choices(draft):
        by_title[part.name].append(trim)
        sizes[part.name] += part.tokens
    options = [
        Option(title, sizes[title], goal.is_met(draft.after(by_title[title])))
        for title in sorted(sizes, key=lambda title: -sizes[title])[:_MOST_TRIED]
    ]
    enough = [option for option in options[::-1] if option.is_enough]
    return [*enough, *(option for option in options if not option.is_enough)][:_MOST_OPTIONS]
