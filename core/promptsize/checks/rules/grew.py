"""A prompt or bundle has grown past the size recorded in promptsize-baseline.toml.

Shorten it again, or accept the new size with `promptsize baseline --raise`.
"""

from promptsize.checks.rules import Rule

RULE = Rule("grew", "error", __doc__)
