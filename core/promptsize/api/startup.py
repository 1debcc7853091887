"""What each agent host loads when it starts."""

from promptsize.project.startup import Loaded, Startup, startups
from promptsize.reports.on_demand import Linked, on_demand

__all__ = ["Linked", "Loaded", "Startup", "on_demand", "startups"]
