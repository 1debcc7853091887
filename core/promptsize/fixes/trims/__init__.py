"""Finds the edits that would make a text smaller."""
