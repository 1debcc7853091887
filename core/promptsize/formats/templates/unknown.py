"""The value of a variable that has no sample."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from promptsize.formats.templates.run import Run

# Each value copies the path that led to it, so an endless path must use up the run's work.
_COPIED_PER_STEP = 64


class Unknown:
    """Prints as nothing, loops once, and leaves each question about itself to the run.

    Jinja's sandbox keeps templates from the attributes, since its lookups go to `member`.
    """

    def __init__(self, run: "Run", name: str, steps: tuple[str, ...] = ()) -> None:
        self.run = run
        self.name = name
        self.steps = steps
        """What was done to the variable to get this value."""

    def member(self, key: object) -> Any:
        if not self.steps and self.run.variables.describes(path := f"{self.name}.{key}"):
            return self.run.value(path)
        return self.derived(f".{key}")

    def derived(self, step: str) -> "Unknown":
        self.run.spend(len(self.steps) // _COPIED_PER_STEP)
        return Unknown(self.run, self.name, (*self.steps, step))

    @property
    def expression(self) -> str:
        return self.name + "".join(self.steps)

    @property
    def _is_helper(self) -> bool:
        """Whether a function of the program's gives it, as opposed to a variable's method."""
        return bool(self.steps) and self.steps[0].startswith("(")

    def __repr__(self) -> str:
        # An allowance covers all of a variable's members together.
        self.run.stand_in(self.name, in_part=any(step[0] in ".[" for step in self.steps))
        if self._is_helper:
            self.run.omit(self.name, f"what the helper {self.name.removesuffix('()')} gives")
        return ""

    def __format__(self, spec: str) -> str:
        return repr(self)

    def __bool__(self) -> bool:
        # A tree of unknown depth ends where a step comes round again.
        recurs = bool(self.steps) and self.steps[-1] in self.steps[:-1]
        return not recurs and self.run.decide(self)

    def __iter__(self) -> Iterator["Unknown"]:
        return iter([self.derived("[]")] if self else [])

    def __len__(self) -> int:
        return 1 if self else 0

    def __index__(self) -> int:
        return len(self)

    def __getitem__(self, key: object) -> Any:
        return self.member(key)

    def __hash__(self) -> int:
        return hash(self.expression)

    def __contains__(self, other: object) -> bool:
        return bool(self.derived(f" has {spelling(other)}"))

    def __eq__(self, other: object) -> bool:
        return self.run.decide_equal(self, spelling(other))

    def __lt__(self, other: object) -> bool:
        return bool(self.derived(f" < {spelling(other)}"))

    def __gt__(self, other: object) -> bool:
        return bool(self.derived(f" > {spelling(other)}"))

    def __ge__(self, other: object) -> bool:
        return not self < other

    def __le__(self, other: object) -> bool:
        return not self > other


def spelling(value: object) -> str:
    """Tells questions apart, without printing any `Unknown` that a collection holds."""
    if isinstance(value, Unknown):
        return value.expression
    return repr(value)[:200] if isinstance(value, str | int | float | None) else "…"
