"""Some of a prompt's text couldn't be counted, so it may pass its limit wrongly.

The text may come from a call in code, a template's helper, an audio clip, or an agent's setting
that points outside the project. Where the message names a variable, give it a number of tokens or a
sample value in `variables`. Otherwise, leave room for that text in the limit. An ordinary run-time
variable isn't reported.
"""

from collections.abc import Iterator

from promptsize.checks.rules import Rule
from promptsize.model.findings import Problem
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.model.measuring.bundle import Bundle


def check(subject: Budgeted) -> Iterator[Problem]:
    for member in subject.members:
        omissions = member.parsed.omissions
        if omissions and (subject.limits or subject.settings.sections):
            yield from (Problem(RULE.name, *each) for each in omissions)


def check_bundle(bundle: Bundle) -> Iterator[Problem]:
    yield from check(bundle)
    if bundle.limits:
        yield from (Problem(RULE.name, *each) for each in bundle.omissions)


RULE = Rule("incomplete-count", "warning", __doc__, check_prompt=check, check_bundle=check_bundle)
