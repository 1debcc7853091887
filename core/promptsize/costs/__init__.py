"""What prompts cost in money: prices, usage logs and when compaction pays."""
