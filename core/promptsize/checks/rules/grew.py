"""A prompt or bundle is past its ceiling in promptsize-baseline.toml.

It takes the place of the finding that the ceiling had excused. Trim the prompt back, or accept the
new size with `promptsize baseline --raise`.
"""

from promptsize.checks.rules import Rule

RULE = Rule("grew", "error", __doc__)
