"""A prompt or bundle is past one of its limits.

The finding starts where the limit is crossed. A bundle's files are added up in the order in which
its agent loads them, and then in the order of `files`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from promptsize.checks.rules import Rule
from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem
from promptsize.model.measuring.bundle import Bundle
from promptsize.model.measuring.parts import Measured
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.units import TOKENS
from promptsize.model.wording import EXACT, Precision

_MOST_NAMED = 3


def check(subject: MeasuredPrompt | Bundle) -> Iterator[Problem]:
    for unit, usage in subject.usages.items():
        if usage.standing == "over":
            size, most = usage.size, usage.most
            advice = _advice(subject) if unit is TOKENS else ""
            message = f"{wording.overshoot(subject, unit, most)}{advice}{wording.SEE_EXPLAIN}"
            overshoot = Overshoot(size, unit.name)
            yield Problem(RULE.name, subject.beyond(unit, most), message, overshoot=overshoot)


def _advice(subject: MeasuredPrompt | Bundle) -> str:
    if isinstance(subject, MeasuredPrompt):
        largest = [(wording.title(p.name), p.tokens, EXACT) for p in _parts_to_cut(subject)]
    else:
        largest = _portions(subject)
    largest = sorted(largest, key=lambda each: -each[1])[:_MOST_NAMED]
    listed = ", ".join(f"{name} {precision.figure(tokens)}" for name, tokens, precision in largest)
    advice = f" Largest: {listed}." if listed else ""
    if isinstance(subject, MeasuredPrompt) and subject.parsed.window:
        advice = wording.window_note(subject.settings) + advice
    protected = subject.never_trim_tokens
    return f"{advice} Never-trim: {protected:,}." if protected else advice


def _portions(bundle: Bundle) -> list[tuple[str, int, Precision]]:
    """Names what a bundle holds. Among whole files, descriptions are one item."""
    names = _member_names(bundle.members)
    listed = [each for each in bundle.portions if each.is_description]
    if not 1 < len(listed) < len(bundle.portions):
        return [
            (names[each.prompt], each.tokens, each.prompt.precision) for each in bundle.portions
        ]
    files = (each for each in bundle.portions if not each.is_description)
    precision = Precision.of_sum(each.prompt.precision for each in listed)
    return [
        *((names[each.prompt], each.tokens, each.prompt.precision) for each in files),
        (f"{len(listed):,} descriptions", sum(each.tokens for each in listed), precision),
    ]


def _member_names(members: Sequence[MeasuredPrompt]) -> dict[MeasuredPrompt, str]:
    """Names each member with as little of its path as tells it from the others."""

    def name(member: MeasuredPrompt, steps: int) -> str:
        path = "/".join(member.path.parts[-steps:]) if steps else ""
        return " › ".join(filter(None, [path, member.name])) or member.path.name

    names: dict[MeasuredPrompt, str] = {}
    for steps in range(max((len(each.path.parts) for each in members), default=0)):
        tried = {each: name(each, steps) for each in members if each not in names}
        uses = Counter(tried.values())
        names |= {each: short for each, short in tried.items() if uses[short] == 1}
    return {each: names.get(each) or name(each, 1) for each in members}


def _parts_to_cut(prompt: MeasuredPrompt) -> list[Measured]:
    """Lists the unprotected parts, looking inside any that is nearly all the text."""
    parts = list(prompt.parts)
    if len(parts) == 1 and not parts[0].parts:
        return []
    while dominant := next((part for part in parts if part.tokens > 0.8 * prompt.tokens), None):
        if sum(part.tokens for part in dominant.parts) * 2 < dominant.tokens:
            break
        parts = [part for part in parts if part is not dominant] + list(dominant.parts)
    return [
        part for part in parts if part.loads == "always" and not part.never_trim and part.tokens
    ]


RULE = Rule("over-budget", "error", __doc__, check_prompt=check, check_bundle=check)
