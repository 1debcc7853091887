"""All that the linter and the server may use of the core. It is not for other programs.

This holds what every run needs. Each other feature has a module of its own here, so that it
loads only when it is used.
"""

from promptsize import tokenizers
from promptsize.base import git, progress
from promptsize.base.disk import Disk
from promptsize.base.errors import PromptsizeError, Unreadable
from promptsize.base.files import Files, Overlay, absolute
from promptsize.base.guards import NESTING, TEXT_BYTES
from promptsize.base.lazy import cached_property
from promptsize.base.memo import stored
from promptsize.base.progress import Step
from promptsize.base.text.ranges import Range, Ranges
from promptsize.base.text.source import BOM, Location, Source, line_end, line_start
from promptsize.base.version import VERSION
from promptsize.checks.checking import count_only, judge, verdict
from promptsize.checks.result import Summary
from promptsize.checks.rules import Rule, all_rules
from promptsize.checks.verdict import Report, Verdict
from promptsize.model import wording
from promptsize.model.findings import RULE_NAMES, Finding, Problem
from promptsize.model.measuring.budgeted import Budgeted
from promptsize.model.measuring.bundle import Bundle, BundleKey
from promptsize.model.measuring.parts import Measured, MeasuredPart, MeasuredSection
from promptsize.model.measuring.prompt import MeasuredPrompt
from promptsize.model.measuring.standing import Usage
from promptsize.model.measuring.text import MeasuredText
from promptsize.model.wording import (
    Precision,
    against_limit,
    counted,
    figure,
    part_name,
    part_notes,
    title,
)
from promptsize.project import scope
from promptsize.project.anchoring import all_anchored, anchored
from promptsize.project.discovery import Certainty
from promptsize.project.project import Project, fallback_roots
from promptsize.project.scope import Scope

__all__ = [
    "BOM",
    "NESTING",
    "RULE_NAMES",
    "TEXT_BYTES",
    "VERSION",
    "Budgeted",
    "Bundle",
    "BundleKey",
    "Certainty",
    "Disk",
    "Files",
    "Finding",
    "Location",
    "Measured",
    "MeasuredPart",
    "MeasuredPrompt",
    "MeasuredSection",
    "MeasuredText",
    "Overlay",
    "Precision",
    "Problem",
    "Project",
    "PromptsizeError",
    "Range",
    "Ranges",
    "Report",
    "Rule",
    "Scope",
    "Source",
    "Step",
    "Summary",
    "Unreadable",
    "Usage",
    "Verdict",
    "absolute",
    "against_limit",
    "all_anchored",
    "all_rules",
    "anchored",
    "cached_property",
    "count_only",
    "counted",
    "fallback_roots",
    "figure",
    "git",
    "judge",
    "line_end",
    "line_start",
    "part_name",
    "part_notes",
    "progress",
    "scope",
    "stored",
    "title",
    "tokenizers",
    "verdict",
    "wording",
]
