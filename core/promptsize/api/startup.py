"""What each agent host loads when it starts."""

from promptsize.project.startup import Loaded, Startup, startups

__all__ = ["Loaded", "Startup", "startups"]
