"""An imported file is missing or outside the project, so its text isn't counted.

The rule also reports an import that closes a cycle, or lies too deep for the agent to follow.
"""

from promptsize.checks.rules import Rule

RULE = Rule("missing-import", "warning", __doc__)
