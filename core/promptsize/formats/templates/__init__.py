"""Fills templates as their engines do, keeping track of where each piece came from."""
