"""SillyTavern's macros, such as `{{char}}`."""
