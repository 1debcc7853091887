"""What holds for every request, in each provider's layout, from the library and in a file."""

import copy
import json
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from promptsize import BudgetExceeded, fit
from promptsize.base.disk import Disk
from promptsize.base.files import Overlay
from promptsize.base.text.edits import apply_edits
from promptsize.fixes.requests.trims import request_trims
from promptsize.project.project import Project
from tests.formats.chat import builders
from tests.formats.chat.builders import IMAGE, assistant, system, text, user

PHRASES = [
    "word ",
    "The next step is a test. ",
    '語😀"\\\ud83d ',
    "\n## Safety\n```\n",
    "<!-- never-trim:start -->\r\n",
]
TEXTS = st.builds(str.__mul__, st.sampled_from(PHRASES), st.sampled_from([1, 15, 30, 170]))
CONTENTS = TEXTS | st.lists(
    TEXTS.map(text) | TEXTS.map(text) | st.just(IMAGE), min_size=1, max_size=3
)
RULES = "## Safety\nBe kind.\n"


@st.composite
def requests(draw):
    dialect = draw(st.sampled_from(["chat", "claude", "responses"]))
    exchange = getattr(builders, f"{dialect}_exchange")
    messages = []
    for _ in range(draw(st.integers(1, 6))):
        messages.append(user(draw(CONTENTS)))
        for call_id in "ab"[: draw(st.integers(0, 2))]:
            messages += exchange(call_id, draw(CONTENTS))
        messages.append(assistant(draw(TEXTS)))
    if draw(st.booleans()):
        messages.pop()
    fields = {"metadata": {"trace": [1.5, None]}}
    if dialect == "claude":
        fields["system"] = draw(st.sampled_from([RULES, [text(RULES)]]))
    else:
        messages.insert(draw(st.integers(0, 1)), system(RULES))
    return getattr(builders, dialect)(*messages, **fields)


def measure(source, budget=0):
    path = Path("/request.json").absolute()
    files = Overlay(Disk(), {path: source.encode()})
    project = Project.open(files, flags={"max_input_tokens": budget, "tokenizer": "o200k_base"})
    [measurement] = project.analyse(path).prompts
    return measurement


def tool_events(message):
    """What a provider checks the order of: reasoning, calls and results."""
    blocks = message["content"] if isinstance(message.get("content"), list) else []
    for each in (message, *blocks, *message.get("tool_calls", ())):
        if each.get("type") == "reasoning":
            yield "R"
        elif each.get("type") in ("function", "tool_use", "function_call"):
            yield "("
        elif each.keys() & {"tool_call_id", "tool_use_id", "output"}:
            yield ")"


def check_intact(before, after):
    key = "input" if "input" in before else "messages"
    old, new = before[key], after[key]
    assert after["metadata"] == before["metadata"]
    assert json.dumps(RULES)[1:-1] in json.dumps([after.get("system"), *new[:3]])
    assert json.dumps(after).count(json.dumps(IMAGE)) == json.dumps(before).count(json.dumps(IMAGE))
    users = [message for message in old if message.get("role") == "user"]
    assert users[-1] in new
    assert [message for message in users if not any(tool_events(message))][-1] in new
    events = "".join(event for message in new for event in tool_events(message))
    assert not events.replace("R()" if key == "input" else "()", "")
    if "system" in before:
        assert new[0]["role"] == "user"


@settings(max_examples=150)
@given(requests(), st.floats(0.2, 1), st.booleans())
def test_a_request_fits_intact_or_is_refused(request, share, cost_pressure):
    original = copy.deepcopy(request)
    budget = int(measure(json.dumps(request)).tokens * share)
    options = {
        "max_input_tokens": budget,
        "tokenizer": "o200k_base",
        "cost_pressure": cost_pressure,
    }
    try:
        fitted = fit(request, **options)
    except BudgetExceeded as refusal:
        assert refusal.tokens > budget
    else:
        check_intact(request, fitted.request)
        assert fitted.fits
        assert fitted.tokens == measure(json.dumps(fitted.request)).tokens <= budget
        assert not fit(fitted.request, **options).compressed
    assert request == original


@settings(max_examples=60)
@given(requests(), st.floats(0.3, 0.99), st.sampled_from([None, 2]))
def test_trims_of_a_file_shrink_it_and_the_first_is_what_fit_does(request, share, indent):
    source = json.dumps(request, indent=indent).replace("1.5", "15e-1")
    tokens = measure(source).tokens
    budget = int(tokens * share)
    results = [
        apply_edits(source, *trim.edits.values()) for trim in request_trims(measure(source, budget))
    ]
    for result in results:
        check_intact(request, json.loads(result))
        assert measure(result).tokens < tokens
        assert "15e-1" in result
    try:
        fitted = fit(request, max_input_tokens=budget, tokenizer="o200k_base")
    except BudgetExceeded:
        return
    assert json.loads(results[0]) == fitted.request
