"""The programs that load agent instruction files: where they look, and their limits."""
