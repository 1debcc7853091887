"""Rules, and the verdicts that they come to."""
