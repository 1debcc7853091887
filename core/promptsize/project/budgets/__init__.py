"""Finds, reads and combines budget files."""
