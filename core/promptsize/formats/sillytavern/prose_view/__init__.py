"""A card or a lorebook as one plain document, which maps back onto its JSON."""
