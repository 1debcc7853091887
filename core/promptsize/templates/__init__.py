"""Fills templates, and keeps track of where each piece of the result came from."""
