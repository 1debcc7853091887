"""Text, places in it and edits to it."""
