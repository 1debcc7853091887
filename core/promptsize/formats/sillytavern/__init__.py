"""Character cards, lorebooks, presets and saved chats, as SillyTavern treats them."""
