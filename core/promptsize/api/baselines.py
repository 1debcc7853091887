"""Updates a baseline."""

from promptsize.project.baseline import Ceilings
from promptsize.reports.baseline_update import Update, update

__all__ = ["Ceilings", "Update", "update"]
