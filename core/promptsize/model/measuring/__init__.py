"""Counts for a prompt and each of its parts, and which of them are protected."""
