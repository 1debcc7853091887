"""The structure of Markdown: sections, code, markers and prose."""
