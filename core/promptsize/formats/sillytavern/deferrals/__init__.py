"""Finds what a card or a lorebook always sends and could send later, and where it would go."""
