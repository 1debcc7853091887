"""A selected file can't be decoded or parsed, or is past an input limit.

It never counts as zero tokens, and the other files are still checked.
"""

from promptsize.checks.rules import Rule

RULE = Rule("unreadable", "error", __doc__)
