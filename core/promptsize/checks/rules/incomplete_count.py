"""A prompt with a limit holds text that we know of and couldn't count, so it may pass wrongly.

Such text comes from a call or an imported constant in code, which may be the whole prompt, from a
helper, a filter or an include of unknown name in a template, an audio clip, or tools that are
defined elsewhere. A bundle's limit counts for each of its members, and a host's bundle also
reports a setting that can't be read or that points outside the project. An allowance in `variables`
settles a call, a constant or a helper, and a sample settles an include. A plain run-time variable
also makes the count a floor, but isn't reported, and a missing file is `missing-import`.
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
