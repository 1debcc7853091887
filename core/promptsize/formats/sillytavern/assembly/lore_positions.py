"""Where a lore entry can go, by the numbers that SillyTavern saves."""

BEFORE_CHARACTER, AFTER_CHARACTER = 0, 1
ABOVE_NOTE, BELOW_NOTE = 2, 3
AT_DEPTH = 4
BEFORE_EXAMPLES, AFTER_EXAMPLES = 5, 6
IN_OUTLET = 7
