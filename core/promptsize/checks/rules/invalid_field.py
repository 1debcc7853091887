"""A field of a card, lorebook, preset or chat is null or has the wrong type.

That field is left out, so the count may be too low. The rule also reports a `.prompt` or `.prompty`
file whose front matter isn't valid YAML.
"""

from promptsize.checks.rules import Rule

RULE = Rule("invalid-field", "warning", __doc__)
