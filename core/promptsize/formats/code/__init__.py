"""Prompts inside data and source files, which `select` names."""
