"""What outlives a run. Trouble with it costs time, and never changes a result."""
