"""Answers that go beyond a verdict: start-up context, comparison, costs, simulation."""
