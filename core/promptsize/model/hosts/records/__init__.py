"""One record a host: where it looks, what it lists, and which of its settings matter."""
