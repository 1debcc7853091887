"""An imported file is absent or outside the root, so the count is a floor.

It also marks an import that the host doesn't follow: one that closes a cycle, or lies too deep.
"""

from promptsize.checks.rules import Rule

RULE = Rule("missing-import", "warning", __doc__)
