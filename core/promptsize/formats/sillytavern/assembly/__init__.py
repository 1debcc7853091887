"""Puts a card, its lore and a chat together into the prompt that SillyTavern sends."""
