"""Every setting, declared once for validation, completion, the schema and the docs."""
