"""A field of a card, lorebook, preset or chat is null or has the wrong type.

That field is left out and the rest of the file is still counted, so the count may be too low.
"""

from promptsize.rules import Rule

RULE = Rule("invalid-field", "warning", __doc__)
