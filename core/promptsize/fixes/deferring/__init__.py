"""Makes a card or a lorebook fit by having some of its text sent only when it is wanted."""
