"""The way to a value in a document, whatever its syntax."""

KeyPath = tuple[str | int, ...]
