"""Holds the sizes of one prompt or bundle against their baseline ceilings."""

from collections.abc import Iterator

from promptsize.model import wording
from promptsize.model.findings import Overshoot, Problem
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.model.measuring.units import TOKENS
from promptsize.project.baseline import Accepted, Ceiling, CeilingKey, whole_key

_ACCEPT = "promptsize baseline --raise"

Size = tuple[CeilingKey, Ceiling]


class CeilingCheck:
    def __init__(self, subject: Budgeted, accepted: Accepted, *, tokenizer_is_a_flag: bool) -> None:
        self.excused: list[CeilingKey] = []
        self._subject = subject
        self._accepted = accepted
        self._tokenizer_is_a_flag = tokenizer_is_a_flag
        self._reported: set[tuple[CeilingKey, int]] = set()

    def instead_of(self, problem: Problem, size: Size) -> list[Problem]:
        """Returns nothing within a ceiling, `grew` past it, and the problem itself without one."""
        key, now = size
        ceiling = self._ceiling(key)
        if ceiling is None or ceiling.tokenizer != now.tokenizer:
            return [problem]
        if now.size <= ceiling.size:
            self.excused.append(key)
            return []
        return [Problem("grew", problem.location, each) for each in self._growth(size, ceiling)]

    def on_whole(self) -> Iterator[Problem]:
        """Checks the ceiling that `baseline --all` sets on everything."""
        subject = self._subject
        size = whole_size(subject)
        key, now = size
        ceiling = self._ceiling(key)
        if ceiling is None:
            if lost := self._accepted.lost_file:
                message = (
                    f"{_name(key)}It has no baseline ceiling, and {lost.name}, which has one, is "
                    "gone. Run promptsize baseline, which follows a rename."
                )
                yield Problem("grew", subject.beyond(TOKENS, 0).first_line(), message, "warning")
        elif ceiling.tokenizer != now.tokenizer:
            if not self._tokenizer_is_a_flag:
                message = (
                    f"{_name(key)}Its baseline ceiling was counted with {ceiling.tokenizer}, and "
                    f"says nothing about a count with {now.tokenizer}. "
                    f"Record it again with {_ACCEPT}."
                )
                yield Problem("grew", subject.beyond(TOKENS, 0).first_line(), message)
        elif now.size > ceiling.size:
            for message in self._growth(size, ceiling):
                yield Problem("grew", subject.beyond(TOKENS, ceiling.size), message)

    def _ceiling(self, key: CeilingKey) -> Ceiling | None:
        """Finds the highest ceiling under the subject's name and those that it once had."""
        names = (key.name, *self._subject.former_names)
        found = (self._accepted.ceiling(key._replace(name=name)) for name in names)
        return max(filter(None, found), default=None)

    def _growth(self, size: Size, ceiling: Ceiling) -> Iterator[str]:
        """Yields a message once for each size, though several rules may have recorded it."""
        key, now = size
        identity = key._replace(rule="", limit=""), now.size
        if identity in self._reported:
            return
        self._reported.add(identity)
        which = ""
        if key.rule != "over-budget" and not key.is_whole:
            which = f' for {key.rule} "{key.limit}"' if key.limit else f" for {key.rule}"
        precision = self._subject.precision.in_unit(key.unit)
        counted, over = (
            precision.counted(now.size, key.unit),
            precision.over(now.size - ceiling.size),
        )
        yield (
            f"{_name(key)}{counted}, {over} its baseline ceiling of "
            f"{ceiling.size:,}{which}. Trim it back, or accept it with {_ACCEPT}."
        )


def overshoot_size(subject: Budgeted, problem: Problem, overshoot: Overshoot) -> Size:
    """Returns an overshoot's size under its key in the baseline.

    The key names the file where it is reported, or a bundle's budget file.
    """
    size, unit, limit = overshoot
    path = subject.path if subject.is_bundle else problem.location.source.path
    tokenizer = subject.tokenizer if unit.endswith(TOKENS.name) else ""
    return CeilingKey(path, subject.name or "", problem.rule, limit, unit), Ceiling(size, tokenizer)


def whole_size(subject: Budgeted) -> Size:
    return whole_key(subject), Ceiling(subject.tokens, subject.tokenizer)


def _name(key: CeilingKey) -> str:
    return f'"{wording.title(key.name)}": ' if key.name else ""
