"""What SillyTavern's files hold, in each of the layouts that they are saved in."""
