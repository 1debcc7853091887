"""The rules. Each is a module here, and a name in `RuleName`.

A rule's docstring is its documentation, and the first line is its summary. It yields problems, and
the budget file decides how much they matter. A rule for prompts is given no files: what it needs
from them, the format finds while parsing.
"""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from promptsize.model.findings import RULE_NAMES, Problem, RuleName, Severity
from promptsize.model.measuring.bundle import Bundle
from promptsize.model.measuring.prompt import MeasuredPrompt

if TYPE_CHECKING:
    from promptsize.project.governed import Governed


class Rule(NamedTuple):
    """A rule and its checks. One with none is reported by whatever meets the problem in reading."""

    name: RuleName
    severity: Severity
    doc: str
    check_prompt: Callable[[MeasuredPrompt], Iterable[Problem]] | None = None
    check_bundle: Callable[[Bundle], Iterable[Problem]] | None = None
    check_budget_file: "Callable[[Governed], Iterable[Problem]] | None" = None
    for_every_name: bool = False
    """It also holds for a link that is counted under its target's name."""

    @property
    def summary(self) -> str:
        return self.doc.partition("\n")[0]


@cache
def rule_named(name: RuleName) -> Rule:
    rule: Rule = import_module(f"{__name__}.{name.replace('-', '_')}").RULE
    return rule


def all_rules() -> list[Rule]:
    return list(map(rule_named, RULE_NAMES))
