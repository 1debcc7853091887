"""Answers that go beyond a verdict: breakdowns, comparison, costs, simulation."""
