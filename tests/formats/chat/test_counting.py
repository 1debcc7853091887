import json

import pytest

import promptsize
from tests.formats.chat.builders import (
    IMAGE,
    assistant,
    chat,
    chat_exchange,
    claude,
    claude_exchange,
    function,
    responses,
    responses_exchange,
    system,
    text,
    user,
)
from tests.workspace import words

# From OpenAI's cookbook, "How to count tokens with tiktoken", which records the API's totals.
JARGON = [
    system(
        "You are a helpful, pattern-following assistant that translates corporate jargon into "
        "plain English."
    ),
    system("New synergies will help drive top-line growth.") | {"name": "example_user"},
    system("Things working well together will increase revenue.") | {"name": "example_assistant"},
    system(
        "Let's circle back when we have more bandwidth to touch base on opportunities for "
        "increased leverage."
    )
    | {"name": "example_user"},
    system("Let's talk later when we're less busy about how to do better.")
    | {"name": "example_assistant"},
    user("This late pivot means we don't have time to boil the ocean for the client deliverable."),
]
WEATHER = [
    system("You are a helpful assistant that can answer to questions about the weather."),
    user("What's the weather like in San Francisco?"),
]
WEATHER_TOOL = function(
    "get_current_weather",
    "Get the current weather in a given location",
    location={"type": "string", "description": "The city and state, e.g. San Francisco, CA"},
    unit={
        "type": "string",
        "description": "The unit of temperature to return",
        "enum": ["celsius", "fahrenheit"],
    },
)
SCHEMA = WEATHER_TOOL["function"]["parameters"]
NAMED = {key: WEATHER_TOOL["function"][key] for key in ("name", "description")}
MCP_TOOL = NAMED | {"inputSchema": SCHEMA}


@pytest.fixture
def count(workspace):
    def count(content, *flags):
        [prompt] = workspace.write({"r.json": content}).json("count", "r.json", *flags)["prompts"]
        assert sum(part["tokens"] for part in prompt["parts"]) == prompt["tokens"]
        return prompt

    return count


@pytest.mark.parametrize(
    ("body", "tokens"),
    [
        (chat(*JARGON, model="gpt-3.5-turbo"), 129),
        (chat(*JARGON, model="gpt-4"), 129),
        (chat(*JARGON, model="gpt-4o-mini"), 124),
        (JARGON, 124),
        (chat(*WEATHER, tools=[WEATHER_TOOL], model="gpt-4"), 105),
        (chat(*WEATHER, tools=[WEATHER_TOOL]), 101),
        (chat(*WEATHER, tools=None, tool_choice=None), 33),
    ],
)
def test_totals_that_the_api_confirmed(count, body, tokens):
    prompt = count(body)
    assert (prompt["format"], prompt["tokens"], prompt["exact"]) == ("request", tokens, True)
    assert promptsize.fit(body, max_input_tokens=tokens).tokens == tokens


def test_a_flag_beats_the_requests_model(count):
    assert count(chat(*JARGON), "--model", "gpt-4")["tokens"] == 129


def test_responses_is_framed_like_chat(count):
    tool = {"type": "function", **WEATHER_TOOL["function"]}
    body = {"instructions": WEATHER[0]["content"], "input": WEATHER[1]["content"], "tools": [tool]}
    prompt = count(body)
    assert (prompt["tokens"], prompt["exact"]) == (101, False)


def test_the_estimate_frames_history_turns_only(count):
    body = chat(system("hello"), user("hello"), assistant("你好世界"), user("hello"))
    assert count(body, "--tokenizer", "estimate")["tokens"] == 2 + (2 + 4) + (6 + 4) + 2


@pytest.mark.parametrize(
    ("model", "choice", "hidden"),
    [
        ("claude-opus-4-7", "auto", 675),
        ("claude-opus-4-7", "any", 804),
        ("claude-sonnet-4-6", "tool", 589),
        ("claude-haiku-4-5-20251001", "none", 496),
        ("claude-sonnet-4-20250514", "auto", 313),
    ],
)
def test_claude_adds_a_hidden_prompt_for_tools(count, model, choice, hidden):
    tools = [NAMED | {"input_schema": SCHEMA}]
    body = claude(user("Hi"), model=model, tools=tools, tool_choice={"type": choice})
    assert count(body, "--tokenizer", "o200k_base")["parts"][0]["overhead"] == hidden


LONG = words(300)
DEEP = {"type": "object", "properties": {"inner": {"type": "string", "description": LONG}}}


@pytest.mark.parametrize("tokenizer", ["o200k_base", "llama3"])
@pytest.mark.parametrize(
    "body",
    [
        *(
            chat(user("Hi"), tools=[function("f", "Does it", outer=schema)])
            for schema in (
                DEEP,
                {"type": "array", "description": "Some", "items": DEEP},
                {"anyOf": [DEEP, {"type": "null"}]},
                {"type": "object", "additionalProperties": DEEP},
                {"type": "string", "description": "One", "default": LONG},
            )
        ),
        chat(user("Hi"), functions=[NAMED | {"parameters": {"$defs": {"a": DEEP}}}]),
        chat(user("Hi"), response_format={"type": "json_schema", "json_schema": {"schema": DEEP}}),
        chat(user("Hi"), *chat_exchange("a", LONG)),
        chat(assistant(None) | {"function_call": {"name": "f", "arguments": LONG}}),
        chat(assistant("Hi") | {"reasoning_content": LONG}),
        chat(user(LONG), model="gpt-5"),
        claude(user("Hi"), system=[text(LONG)]),
        claude(*claude_exchange("a", [text(LONG)])),
        claude(assistant([{"type": "thinking", "thinking": LONG, "signature": "x"}])),
        claude(assistant([{"type": "tool_use", "id": "a", "name": "f", "input": {"q": LONG}}])),
        claude(user([{"type": "document", "source": {"type": "text", "data": LONG}}])),
        responses(user([{"type": "input_text", "text": LONG}])),
        responses(*responses_exchange("a", LONG)),
        responses(user("Hi"), text={"format": {"type": "json_schema", "schema": DEEP}}),
    ],
)
def test_text_is_counted_once_wherever_it_hides_and_unconfirmed_framing_is_inexact(
    count, body, tokenizer
):
    prompt = count(body, "--tokenizer", tokenizer)
    assert 300 < prompt["tokens"] < 400
    assert prompt["estimates"]
    assert not prompt["exact"]


@pytest.mark.parametrize(
    ("body", "unknowns"),
    [
        (chat(user([text("Hi"), IMAGE, IMAGE])), ["2 images"]),
        (claude(*claude_exchange("a", [{"type": "image", "source": {}}])), ["1 image"]),
        (chat(user([{"type": "input_audio"}, {"type": "file"}])), ["1 audio clip", "1 file"]),
        (chat(user([{"type": "hologram"}])), ["1 hologram block"]),
        (responses(user("Hi"), tools=[{"type": "web_search"}]), ["1 built-in tool"]),
        (responses(user("Hi"), previous_response_id="resp_1"), ["1 stored conversation"]),
    ],
)
def test_what_cannot_be_counted_is_named(count, body, unknowns):
    prompt = count(body)
    assert (prompt["unknowns"], prompt["exact"]) == (unknowns, False)


@pytest.mark.parametrize("role", ["system", "developer", "user", "assistant", "tool"])
def test_markers_count_in_system_text_alone(workspace, count, role):
    message = {"role": role, "content": "## Safety\nBe kind.\n<!-- never-trim:end -->\n"}
    is_trusted = role in ("system", "developer")
    assert (count(chat(user("Hi"), message))["never_trim_tokens"] > 0) == is_trusted
    assert ["never-trim-marker" in each for each in workspace.findings("r.json")] == [
        True
    ] * is_trusted


def test_an_overshoot_starts_at_its_word_in_the_file(workspace):
    source = '[\n{"role": "user", "content": "caf\\u00e9\\nword word"}\n]'
    workspace.write({"r.json": source})
    before = 4 + promptsize.count("café\nword")
    column = source.split("\n")[1].index(' word"') + 1
    assert workspace.findings("r.json", "--max-input-tokens", before) == [
        f"r.json:2:{column} over-budget"
    ]


@pytest.mark.parametrize("indent", [None, 8])
@pytest.mark.parametrize(
    "content",
    [
        MCP_TOOL,
        [MCP_TOOL],
        {"tools": [MCP_TOOL | {"icons": [{"src": "data:image/png;base64,AAAA"}]}]},
        {"jsonrpc": "2.0", "id": 1, "result": {"tools": [MCP_TOOL]}},
        [WEATHER_TOOL],
        [NAMED | {"input_schema": SCHEMA}],
    ],
)
def test_a_listed_tool_costs_what_it_does_in_a_request(count, content, indent):
    prompt = count(json.dumps(content, indent=indent))
    assert (prompt["format"], prompt["exact"]) == ("tools", False)
    # The cookbook's 68 includes 12 that end a request's list.
    assert [(part["name"], part["tokens"]) for part in prompt["parts"]] == [
        ("get_current_weather", 68 - 12)
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (chat(user("Hi"), "Bye"), "messages[1] must be an object"),
        (chat(user("Hi"), {"role": "sytem", "content": ""}), "messages[1] must be a message whose"),
        (chat({"role": "user", "contnet": "Hi"}), "messages[0] must be a message with content"),
        (chat(user(5)), "messages[0].content must be a string or a list"),
        (chat(user([{"type": "text"}])), "messages[0].content[0] must be a content block"),
        (chat(user("Hi"), tools={}), "tools must be a list"),
        ({"model": "gpt-4o", "messages": 3}, "messages must be a list"),
        ([MCP_TOOL, {"description": "Nameless"}], "[1] must be a tool with a name"),
        ({"contents": [{"parts": [{"text": "Hi"}]}]}, "Gemini"),
        ({"version": "1.0.0", "private": True}, "not a kind of prompt file"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(workspace, content, cause):
    [finding] = workspace.write({"r.json": content}).json("check", "r.json")["findings"]
    assert finding["rule"] == "unreadable"
    assert cause in finding["message"]


def test_real_requests_and_tool_lists(workspace, corpus):
    paths = [path for path in corpus.glob("structured/*/*/*") if path.suffix in (".json", ".snap")]
    report = workspace.json("count", *paths)
    assert all("/gemini/" in finding["path"] for finding in report["findings"])
    assert len(report["prompts"]) + len(report["findings"]) == len(paths) > 0
    assert all(prompt["tokens"] > 0 for prompt in report["prompts"])
