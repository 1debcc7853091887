"""A prompt can't be decoded or parsed, or is past an input limit.

It is never counted as zero tokens, and the other files are still checked.
"""

from promptsize.checks.rules import Rule

RULE = Rule("unreadable", "error", __doc__)
