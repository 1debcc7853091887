"""Budget files, baselines, which files are prompts, and the analysis of each."""
