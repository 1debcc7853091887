"""Prompts and their parts, settings, findings and measuring. It knows no format."""
