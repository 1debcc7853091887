"""Today's prompts against those of a git ref."""
