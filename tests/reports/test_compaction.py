import pytest

from promptsize import PromptsizeError, advise_compaction
from promptsize.model.settings.runtime import CompactionSettings


def advise(tokens=500_000, **changes):
    return advise_compaction(tokens, **{"turns": 60, "miss": 1, "hit": 0.02} | changes)


@pytest.mark.parametrize(
    ("remaining_turns", "break_even"), [(30, None), (49, None), (100, 39_216), (200, 26_491)]
)
def test_break_even(remaining_turns, break_even):
    settings = CompactionSettings(remaining_turns=remaining_turns)
    assert advise(settings=settings).break_even == break_even


def test_saving():
    # Keeping: 100 × 0.5M × 0.02 = 1. Compacting: 0.5M × 0.98 + 100 × 0.02M × 0.02 = 0.53.
    assert advise().saving == 0.47


def test_compacting_pays_from_the_break_even_size():
    settings = CompactionSettings(max_tokens=0)
    assert not advise(39_215, settings=settings).compact
    assert advise(39_216, settings=settings).compact


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"tokens": None, "turns": 1}, "unknown-usage"),
        ({"tokens": -5}, "unknown-usage"),
        ({"tokens": 399_999, "turns": 1}, "below-threshold"),
        ({"tokens": 400_000, "context_window": 1_000_000}, "worth-it"),
        ({"tokens": 119_999, "context_window": 200_000}, "below-threshold"),
        ({"tokens": 120_000, "context_window": 200_000}, "worth-it"),
        ({"turns": 49, "turns_since_compaction": 0}, "too-few-turns"),
        ({"turns": 50, "turns_since_compaction": 9, "hit": 0}, "cooldown"),
        ({"turns_since_compaction": 10}, "worth-it"),
        ({"hit": None}, "unknown-price"),
        ({"hit": 0}, "not-worth-it"),
    ],
)
def test_the_first_objection_is_the_reason(changes, reason):
    advice = advise(**changes)
    assert (advice.reason, advice.compact) == (reason, reason == "worth-it")


@pytest.mark.parametrize("percent", ["25", "0.25"])
def test_the_environment_beats_the_settings(monkeypatch, percent):
    monkeypatch.setenv("PROMPTSIZE_COMPACTION_PERCENT", percent)
    assert advise(context_window=1000, settings=CompactionSettings(percent=80)).threshold == 250


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("PROMPTSIZE_COMPACTION_COOLDOWN", "soon", "COOLDOWN must be a whole number"),
        ("PROMPTSIZE_COMPACTION_COLDOWN", "3", 'Did you mean "PROMPTSIZE_COMPACTION_COOLDOWN"'),
    ],
)
def test_a_bad_variable_is_named(monkeypatch, name, value, message):
    monkeypatch.setenv(name, value)
    with pytest.raises(PromptsizeError, match=message):
        advise()
