"""Overshoots that are accepted for now, as ceilings that only go down."""
