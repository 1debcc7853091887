"""A field of a card, lorebook, preset or chat is null or has the wrong type.

That field is left out and the rest of the file is still counted, so the count may be too low.
It also warns of a `.prompt` or `.prompty` file whose front matter is not valid YAML.
"""

from promptsize.checks.rules import Rule

RULE = Rule("invalid-field", "warning", __doc__)
