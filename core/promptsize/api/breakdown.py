"""Where a prompt's tokens go, and which prompt a finding is about."""

from promptsize.reports.attribution import subjects_of_findings
from promptsize.reports.breakdown import Branch, breakdown

__all__ = ["Branch", "breakdown", "subjects_of_findings"]
