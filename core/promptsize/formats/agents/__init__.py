"""What the programs that load agent instruction files do to them on the way."""
