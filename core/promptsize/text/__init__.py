"""Documents, places in them and edits to them. Nothing here knows what a prompt is."""
