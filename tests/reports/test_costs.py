import subprocess
import sys

import genai_prices
import pytest

from promptsize.reports.costs import pricing
from promptsize.reports.costs.notes import cliff_notes, dollars
from tests.workspace import words

A = "prompts/a.md"


def priced(model="gpt-4o", more=""):
    return f'[budget]\nmodel = "{model}"\n{more}\n[prices."{model}"]\nmiss = 1\nhit = 0.02\n'


@pytest.mark.parametrize("tokens", [1, 200_000, 200_001, 272_001])
@pytest.mark.parametrize("model", ["gpt-4o", "gpt-5.5", "claude-sonnet-4-5"])
def test_costs_agree_with_the_price_librarys_own_sums(model, tokens):
    def reference(cached):
        usage = genai_prices.Usage(input_tokens=tokens, cache_read_tokens=cached)
        return 1000 * float(genai_prices.calc_price(usage, model).input_price)

    assert pricing.of_model(model).cost(tokens) == pytest.approx((reference(0), reference(tokens)))


@pytest.mark.parametrize(
    ("model", "smallest_cached"),
    [
        ("openai/gpt-4o-2024-08-06", 1024),
        ("GPT-4o", 1024),
        ("anthropic/claude-opus-4-7", 2048),
        ("claude-haiku-4-5-20251001", 4096),
        ("claude-opus-5", 512),
        ("gemini-2.5-flash", 2048),
        ("gpt-4", None),
    ],
)
def test_models_are_found_as_people_type_them(model, smallest_cached):
    prices = pricing.of_model(model)
    assert prices.rates(1).miss > 0
    assert prices.smallest_cached == smallest_cached


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (200_000, 200_001, "past claude-sonnet-4-5's price tier at 200,000 tokens"),
        (200_001, 200_000, "within claude-sonnet-4-5's price tier"),
        (1024, 1023, "drops below"),
        (2000, 1024, None),
        (1000, 900, None),
    ],
)
def test_a_cliff_is_noted_when_it_is_crossed(before, after, expected):
    notes = cliff_notes(pricing.of_model("claude-sonnet-4-5"), before, after)
    assert [expected in note for note in notes] == [True] * bool(expected)


@pytest.mark.parametrize(
    ("amount", "expected"),
    [
        (None, "unknown"),
        (0, "$0.00"),
        (1e-6, "<$0.0001"),
        (0.0125, "$0.0125"),
        (-1234, "-$1,234.00"),
    ],
)
def test_no_amount_is_rounded_to_nothing(amount, expected):
    assert dollars(amount) == expected


@pytest.mark.parametrize(
    ("budget", "tokens", "expected"),
    [
        (priced(), 10_000, "1,000 calls to gpt-4o: $10.00 uncached, $0.20 cached."),
        (priced(), 1023, "cached as part of a cacheable prefix (1,024 tokens or more)."),
        (priced(more="max_input_tokens = 1000"), 1100, "A trim to its budget would drop it below"),
        (priced("gpt-4"), 8193, "past gpt-4's context window of 8,192"),
        ('[budget]\nmodel = "gpt-4"', 10, "1,000 calls to gpt-4: $0.30.\n"),
        ('[budget]\nmodel = "llama-3.1"', 10, "The price of llama-3.1 is unknown"),
        (priced("llama-3.1"), 2000, "$2.00 uncached"),
    ],
)
def test_explain_shows_the_cost(workspace, budget, tokens, expected):
    workspace.write({"promptsize.toml": budget, A: words(tokens)})
    assert expected in workspace.run("explain", A).out


def test_a_lorebook_has_no_price_since_no_call_sends_all_of_it(workspace):
    def book(size):
        return {"book.json": {"entries": {"0": {"key": ["a"], "content": words(size)}}}}

    workspace.write({"promptsize.toml": '[[prompt]]\nfiles = ["*.json"]', **book(50)}).commit()
    workspace.write(book(90))
    for command in ("explain --model=gpt-4o", "explain --model=gpt-4o,o3", "compare --model=o3"):
        out = workspace.run(*command.split()).out
        assert "90" in out and "$" not in out
    assert workspace.json("explain", "--model=gpt-4o")["prompts"][0]["cost"] is None


@pytest.mark.parametrize("command", ["explain --model=gpt-4,gpt-4-32k", "compare --model=gpt-4"])
def test_a_table_leaves_out_a_cached_price_that_no_model_has(workspace, command):
    workspace.write({A: words(10)}).commit().write({A: words(20)})
    said = workspace.run(*command.split()).out.lower().split()
    assert "uncached" in said and "cached" not in said


def test_your_own_price_holds_for_the_models_dated_names_and_keeps_the_rest(workspace):
    workspace.write({"promptsize.toml": "[prices.gpt-4o]\nmiss = 7", A: words(1000)})
    [prompt] = workspace.json("explain", A, "--model", "openai/gpt-4o-2024-08-06")["prompts"]
    assert prompt["cost"]["uncached"] == 7
    assert prompt["cost"]["cached"] == pricing.of_model("gpt-4o").cost(1000).cached


@pytest.mark.parametrize(
    ("turns_to_come", "reason", "break_even"),
    [(30, "not-worth-it", None), (100, "worth-it", 39_216), (200, "worth-it", 26_491)],
)
def test_explain_gives_compaction_advice_at_the_requests_own_prices(
    workspace, turns_to_come, reason, break_even
):
    budget = (
        f"[prices.gpt-4o]\nmiss = 1\nhit = 0.02\n[compaction]\nremaining_turns = {turns_to_come}"
    )
    request = {"model": "gpt-4o", "messages": [{"role": "user", "content": words(1600)}] * 50}
    workspace.write({"promptsize.toml": budget, "chat.json": request})
    advice = workspace.json("explain", "chat.json")["prompts"][0]["compaction"]
    assert (advice["reason"], advice["break_even"]) == (reason, break_even)
    assert advice["threshold"] == 0.6 * 128_000
    out = workspace.run("explain", "chat.json").out
    assert f"({reason})" in out
    assert (f"breaks even at {break_even:,}" if break_even else "never breaks even") in out


def test_check_never_loads_the_prices(workspace):
    workspace.write({"promptsize.toml": priced(), A: "a"}).run("baseline", "--all")
    script = "import sys, promptsize_linter.main as m; m.run(['check']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "promptsize.checks.checking" in loaded
    assert not {"genai_prices", "pydantic", "promptsize.pricing"} & set(loaded)


def test_a_hosts_file_has_no_price_until_a_model_is_named(workspace):
    workspace.write({"CLAUDE.md": "word"})
    assert workspace.json("explain", "CLAUDE.md")["prompts"][0]["cost"] is None
    named = workspace.json("explain", "CLAUDE.md", "--model", "claude-sonnet-4-6")
    assert named["prompts"][0]["cost"]["uncached"] > 0


@pytest.mark.parametrize(
    ("model", "miss"),
    [
        # Bedrock asks a tenth more for a regional endpoint than Anthropic's $3.
        ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", 3.3),
        ("bedrock/converse/global.anthropic.claude-sonnet-4-5-20250929-v1:0", 3),
        ("amazon.nova-pro-v1:0", 0.8),
        ("ollama/deepseek-r1", None),
        ("deepseek-r1:8b", None),
        ("lm_studio/mistral-small", None),
        ("deepseek-r1-Q4_K_M.gguf", None),
    ],
)
def test_bedrock_has_its_own_prices_and_a_local_model_has_none(model, miss):
    prices = pricing.of_model(model)
    assert prices.rates(1).miss == miss
    assert miss or prices.context_window is None


def test_a_modelfile_has_no_price(workspace):
    workspace.write({"Modelfile": "FROM deepseek-r1\nSYSTEM Be brief."})
    assert workspace.json("explain", "Modelfile")["prompts"][0]["cost"]["uncached"] is None
