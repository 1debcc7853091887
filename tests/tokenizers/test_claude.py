import statistics
import sys

import pytest

from promptsize.tokenizers import UnknownTokenizer, by_name
from tests.tokenizers.texts import SAMPLES

pytestmark = pytest.mark.parametrize("name", ["claude-3", "claude-4.7"])
needs_ctok = pytest.mark.skipif(sys.version_info < (3, 12), reason="ctok needs Python 3.12")

# ctok 1.3.0's counts of the samples, less its frame.
CTOK_COUNTS = {
    "claude-3": [22, 58, 32, 8, 31, 29, 28, 44, 31, 37],
    "claude-4.7": [28, 73, 41, 10, 31, 29, 28, 44, 33, 39],
}


def test_the_estimate_is_near_ctoks_recorded_counts(name):
    estimates = list(map(by_name(f"{name}-estimate").count, SAMPLES))
    assert estimates == pytest.approx(CTOK_COUNTS[name], rel=0.15, abs=2)
    assert sum(estimates) == pytest.approx(sum(CTOK_COUNTS[name]), rel=0.03)


def test_only_a_few_final_newlines_are_free(name):
    count = by_name(f"{name}-estimate").count
    assert count("Hello") == count("Hello\n\n") < count("Hello" + "\n" * 1000)


@needs_ctok
def test_ctoks_frame_is_left_out(name):
    # From ctok's README.
    assert by_name(name).count("hello, world") == {"claude-3": 3, "claude-4.7": 4}[name]
    assert list(map(by_name(name).count, ["", *SAMPLES])) == [0, *CTOK_COUNTS[name]]


@needs_ctok
def test_the_estimate_is_near_ctok_on_real_prompts(name, corpus):
    prompts = [path.read_text(encoding="utf-8") for path in sorted(corpus.rglob("*.md"))[::2]]
    estimate, ctok = by_name(f"{name}-estimate"), by_name(name)
    errors = [abs(estimate.count(text) / ctok.count(text) - 1) for text in prompts]
    assert statistics.median(errors) < 0.03
    assert statistics.quantiles(errors, n=20)[-1] < 0.08


def test_an_older_python_is_told_what_to_use(name, monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 11, 9))
    with pytest.raises(UnknownTokenizer, match=rf'Python 3\.12 or later\. "{name}-estimate"'):
        by_name(name)
