"""Markdown, JSON, YAML, TOML, front matter and quoting, with positions."""
