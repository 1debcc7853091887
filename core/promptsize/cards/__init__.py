"""Reads character cards and lorebooks as their authors save them."""
