"""Errors, input guards, files, git, and text with its offsets and edits."""
