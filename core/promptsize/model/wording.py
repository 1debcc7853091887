"""Numbers in words, the same in every message and interface."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from promptsize.model.measuring.budgeted import Budgeted
    from promptsize.model.measuring.parts import Measured
    from promptsize.model.measuring.prompt import MeasuredPrompt
    from promptsize.model.measuring.standing import Usage
    from promptsize.model.measuring.units import Unit
    from promptsize.model.settings.prompt import Settings
    from promptsize.tokenizers import Tokenizer

SEE_EXPLAIN = " See promptsize explain."
_LONGEST_TITLE = 60


class Precision(NamedTuple):
    """How far a count can be trusted, which shows wherever the count does."""

    estimated: bool = False
    """Its tokenizer or one of its rules is approximate."""
    floor: bool = False
    """Something is left out of it."""

    @classmethod
    def of(
        cls, tokenizer: "Tokenizer", unknowns: Sequence[str] = (), estimates: Sequence[str] = ()
    ) -> "Precision":
        return cls(not tokenizer.exact or bool(estimates), bool(unknowns))

    @classmethod
    def of_sum(cls, terms: Iterable["Precision"]) -> "Precision":
        distinct = set(terms)
        return cls(any(each.estimated for each in distinct), any(each.floor for each in distinct))

    @property
    def exact(self) -> bool:
        return not (self.estimated or self.floor)

    @property
    def mark(self) -> str:
        return ("≥" if self.floor else "") + ("~" if self.estimated else "")

    def in_unit(self, unit: str) -> "Precision":
        """Returns the precision in a unit. Bytes and lines can be left out, but not estimated."""
        return self if unit.endswith("token") else Precision(floor=self.floor)

    def figure(self, count: int) -> str:
        return self.mark + figure(count)

    def counted(self, count: int, noun: str) -> str:
        return self.mark + counted(count, noun)

    def saving(self, count: int, noun: str) -> str:
        # A minus sign reads badly before the mark of an estimate.
        return f"{self.counted(count, noun)} fewer" if self.mark else f"−{counted(count, noun)}"

    def over(self, excess: int) -> str:
        return f"at least {excess:,} over" if self.floor else f"{excess:,} over"

    def room(self, amount: str) -> str:
        """Words what a count leaves of a limit, which is less if the count is a floor."""
        return f"at most {amount}" if self.floor else amount

    def room_in_tokens(self, room: int) -> str:
        return self.room(Precision(self.estimated).counted(room, "token"))


EXACT = Precision()


def figure(count: int) -> str:
    return f"{count:,}"


def counted(count: int, noun: str) -> str:
    return f"{figure(count)} {noun if count == 1 else f'{noun}s'}"


def listed(names: Sequence[str]) -> str:
    """Joins names as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def mixing(tokenizers: Iterable[str]) -> str:
    """Returns words to follow a total that adds the counts of different tokenizers, or nothing."""
    count = len(set(tokenizers))
    return f", adding counts from {count} different tokenizers" if count > 1 else ""


def title(name: str) -> str:
    """Makes a title short and plain enough for a message."""
    name = name.replace("**", "") or name
    return name if len(name) <= _LONGEST_TITLE else f"{name[: _LONGEST_TITLE - 1]}…"


def part_name(part: "Measured") -> str:
    return f"<{part.name}>" if part.kind == "tag" else part.name or "(untitled)"


def part_notes(part: "Measured") -> list[str]:
    """Says whether a part is protected, and how it loads if not always."""
    notes = ["never-trim"] if part.never_trim else []
    if part.loads != "always":
        notes.append(part.state or part.loads.replace("-", " "))
    return notes


def opening_words(part: "Measured") -> str:
    """Quotes the start of a message or a greeting, whose name says little."""
    if part.kind not in ("message", "greeting", "example"):
        return ""
    waiting = [part]
    while waiting:
        each = waiting.pop()
        words = each.written[: 4 * _LONGEST_TITLE].split()
        if words and each.kind != "label":
            return title(" ".join(words))
        waiting += reversed(each.parts)
    return ""


def size_of(subject: "Budgeted", unit: "Unit") -> str:
    """Gives a size such as "2,340 tokens", after the name of a subject that isn't a whole file."""
    size = subject.precision.in_unit(unit.name).counted(subject.size(unit), unit.name)
    if subject.name is None:
        return size
    named = f'"{title(subject.name)}": {size}'
    return f"Bundle {named}" if subject.is_bundle else named


def budget_of(subject: "Budgeted", unit: "Unit", most: int) -> str:
    budget = f"the budget of {most:,}"
    return f"{budget} ({tokenizers_of(subject)})" if unit.is_tokens else budget


def tokenizers_of(subject: "Budgeted") -> str:
    names = list(dict.fromkeys(member.tokenizer for member in subject.members))
    return f"adding counts from {listed(names)}" if len(names) > 1 else subject.tokenizer


def against_limit(usage: "Usage", precision: Precision) -> str:
    """Sets a size beside its limit, as in "2,340 / 2,000 tokens" or "250 / 200 lines"."""
    size = precision.in_unit(usage.unit).figure(usage.size)
    return f"{size} / {usage.most:,} {usage.unit}s {usage.scope}".rstrip()


def size_facts(subject: "Budgeted") -> list[str]:
    """Says how a subject stands against its tightest limit, and by how much."""
    limit, precision = subject.limit, subject.precision
    if limit is None:
        return [precision.counted(subject.tokens, "token")]
    if limit.standing != "over":
        room = precision.room(f"{limit.most - limit.size:,} left")
    else:
        # Lore must stay below its budget, so it can be over by nothing.
        room = precision.over(limit.size - limit.most) if limit.size > limit.most else "over"
    return [against_limit(limit, precision), room]


def other_facts(subject: "Budgeted") -> list[str]:
    """Gives the figures that `size_facts` leaves out: the tokens, and what can't be cut."""
    limit, precision, facts = subject.limit, subject.precision, []
    if limit and not limit.is_token_budget:
        tokens = f"{precision.figure(subject.tokens)} / {subject.budget or 0:,} tokens"
        facts.append(tokens if subject.budget else precision.counted(subject.tokens, "token"))
    permanent, protected = subject.permanent_tokens, subject.never_trim_tokens
    if lore := subject.lore_usage:
        facts += [against_limit(lore, precision)] if lore != limit else []
    elif permanent is not None and not (limit and limit.unit == "permanent token"):
        facts.append(f"{permanent:,} permanent")
    # In most cards these two are the same tokens.
    if protected not in (0, permanent):
        facts.append(f"{protected:,} never-trim")
    return facts


def overshoot(subject: "Budgeted", unit: "Unit", most: int) -> str:
    over = subject.precision.over(subject.size(unit) - most)
    return f"{size_of(subject, unit)}, {over} {budget_of(subject, unit, most)}."


def window_note(settings: "Settings") -> str:
    """Says how a context window gives the budget, if it does, to follow another sentence."""
    context, reply = settings.max_context, settings.max_response_tokens
    if settings.budget != context - reply:
        return ""
    if reply and settings.budget == 1:
        return f" The reply is given the whole context window of {context:,}."
    less = f", less {reply:,} for the reply" if reply else ""
    return f" The budget is a context window of {context:,}{less}."


def caveats(prompt: "MeasuredPrompt") -> list[str]:
    """Says why a count is inexact, apart from its tokenizer."""
    reasons = {"Not counted": prompt.unknowns, "Estimated": prompt.estimates}
    return [f"{label}: {', '.join(items)}." for label, items in reasons.items() if items]
