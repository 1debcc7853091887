import pytest

from promptsize.reports.costs import pricing
from tests.workspace import words


# From the providers' prompt-caching pages. Where they give no figure, the rule assumes 1,024.
@pytest.mark.parametrize(
    ("model", "smallest"),
    [
        ("claude-4-5-haiku", 4096),
        ("claude-haiku-4-5-20251001", 4096),
        ("anthropic/claude-opus-4.7", 2048),
        ("claude-opus-5", 512),
        ("gpt-4o-mini", 1024),
        ("gpt-5-2025-08-07", 1024),
        ("gpt-4-1106-preview", None),
        ("gemini-2.5-pro", 2048),
        ("gemini-1.5-pro", None),
    ],
)
def test_the_rule_and_the_costs_know_one_cache_minimum(workspace, model, smallest):
    assert pricing.of_model(model).smallest_cached == smallest
    for share, expected in ((0.6, []), (1.2, ["a.j2:1:1 volatile-prefix"])):
        workspace.write({"a.j2": "{{ date }}" + words(int((smallest or 1024) * share))})
        assert workspace.findings("a.j2", "--model", model) == expected
