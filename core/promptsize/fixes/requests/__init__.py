"""Fits a chat request to a budget, or refuses."""
