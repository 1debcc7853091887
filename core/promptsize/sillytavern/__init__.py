"""What SillyTavern 1.19 does with a card: macros, World Info and prompt assembly."""
