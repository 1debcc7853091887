"""Where a prompt's tokens go, and which prompt a finding is about."""

from promptsize.reports.attribution import subjects_of_findings
from promptsize.reports.breakdown import Branch, breakdown, parts_in

__all__ = ["Branch", "breakdown", "parts_in", "subjects_of_findings"]
