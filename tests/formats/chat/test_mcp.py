"""Saved answers of an MCP server, alone and in a host's bundle."""

import json
import re

import pytest

from tests.workspace import words

# Claude Code's manual gives 2 KB. "word " has five characters, so 2,048 end inside word 410.
LONG, KEPT = words(1000), words(1000)[:2048]
IN_BUNDLE = '[[bundle]]\nhost = "{}"\nfiles = ["mcp.json"]\ntokenizer = "{}"\n'


def tools(description, schema="inputSchema", **more):
    return {"tools": [{"name": "run", "description": description, schema: {}}], **more}


def greeting(instructions):
    server = {"protocolVersion": "2025-06-18", "serverInfo": {"name": "shop", "version": "1"}}
    return {**server, "capabilities": {"tools": {}}, "instructions": instructions}


def wrapped(result):
    return {"jsonrpc": "2.0", "id": 1, "result": result}


def counted(workspace, saved):
    [prompt] = workspace.write({"mcp.json": saved}).json("count", "mcp.json")["prompts"]
    return prompt


@pytest.mark.parametrize("wrap", [dict, wrapped])
@pytest.mark.parametrize(
    ("result", "tokens"), [(greeting(words(9)), 9), (greeting(None), 0), ({"tools": []}, 0)]
)
def test_a_server_costs_its_instructions(workspace, wrap, result, tokens):
    prompt = counted(workspace, wrap(result))
    assert (prompt["tokens"], prompt["exact"], prompt["floor"]) == (tokens, False, False)


def test_one_file_may_hold_both_answers(workspace):
    both = counted(workspace, greeting(words(9)) | tools("Runs"))
    assert both["tokens"] == 9 + counted(workspace, tools("Runs"))["tokens"]


def test_a_first_page_is_a_floor(workspace):
    assert counted(workspace, wrapped(tools("Runs", nextCursor="2")))["floor"]


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        ({"jsonrpc": "2.0", "id": 1, "error": {"message": "Not ready"}}, "an error: Not ready"),
        (greeting(["a"]), "instructions must be a string"),
        (wrapped({"resources": []}), "unreadable"),
    ],
)
def test_any_other_answer_is_unreadable(workspace, saved, words):
    status, out, _ = workspace.write({"mcp.json": saved}).run("check", "mcp.json")
    assert status == 1
    assert words in out


@pytest.mark.parametrize("answer", [tools, greeting])
@pytest.mark.parametrize(
    ("budget", "severity"),
    [
        ("", "warning"),
        ('[budget]\nhosts = ["claude-code"]', "error"),
        (IN_BUNDLE.format("claude-code", "o200k_base"), "error"),
        (IN_BUNDLE.format("codex", "o200k_base"), "warning"),
    ],
)
def test_the_cut_is_reported_where_it_falls(workspace, answer, budget, severity):
    workspace.write({"AGENTS.md": "A", "promptsize.toml": budget, "mcp.json": answer(KEPT)})
    assert workspace.findings("mcp.json") == []
    [found] = workspace.write({"mcp.json": answer(f"{KEPT}!?")}).json("check", "mcp.json")[
        "findings"
    ]
    line = workspace.read("mcp.json").splitlines()[found["line"] - 1]
    assert line[found["column"] - 1 : found["end_column"] - 1] == "!?"
    assert (found["rule"], found["severity"]) == ("host-limit", severity)


def test_a_providers_own_tool_is_not_cut(workspace):
    assert workspace.write({"a.json": tools(LONG, "input_schema")}).findings("a.json") == []


@pytest.mark.parametrize("answer", [tools, greeting])
@pytest.mark.parametrize("tokenizer", ["o200k_base", "claude-4.7-estimate"])
@pytest.mark.parametrize(("host", "is_cut"), [("claude-code", True), ("codex", False)])
def test_a_hosts_bundle_counts_what_it_keeps(workspace, answer, tokenizer, host, is_cut):
    workspace.write({"AGENTS.md": "A", "promptsize.toml": IN_BUNDLE.format(host, tokenizer)})
    [short], [long] = (
        workspace.write({"mcp.json": answer(text)}).json("check")["bundles"]
        for text in (KEPT, LONG)
    )
    assert short["tokens"] > 410
    assert (long["tokens"] == short["tokens"]) == is_cut


def test_a_saved_answer_is_counted_with_its_hosts_tokenizer(workspace):
    budget = '[[bundle]]\nhost = "claude-code"\nfiles = ["mcp.json"]'
    workspace.write({"CLAUDE.md": "A", "promptsize.toml": budget, "mcp.json": tools("Runs")})
    report = workspace.json("check")
    assert report["bundles"][0]["tokenizer"] == report["prompts"][0]["tokenizer"] != "o200k_base"


def test_a_baseline_accepts_the_cut_until_it_grows(workspace):
    budget = IN_BUNDLE.format("claude-code", "o200k_base")
    workspace.write({"CLAUDE.md": "A", "promptsize.toml": budget, "mcp.json": tools(LONG)})
    workspace.run("baseline")
    assert workspace.findings() == []
    workspace.write({"mcp.json": tools(f"{LONG}!")})
    assert {each.split()[-1] for each in workspace.findings()} == {"grew"}


def as_python_saves(result):
    """What `model_dump_json()` writes in version 2 of the Python SDK, whose names are its own."""
    text = json.dumps(result)
    for name in ("inputSchema", "nextCursor", "serverInfo", "protocolVersion"):
        text = text.replace(name, re.sub("[A-Z]", lambda each: f"_{each[0].lower()}", name))
    return {"meta": None, **json.loads(text)}


@pytest.mark.parametrize(
    "result",
    [
        tools(LONG, nextCursor=None),
        tools("Runs", nextCursor="2"),
        greeting(LONG),
        {"tools": [], "nextCursor": None},
    ],
)
def test_the_python_sdks_own_spelling_gives_the_same(workspace, result):
    workspace.write({"CLAUDE.md": "A", "promptsize.toml": IN_BUNDLE.format("claude-code", "gemma")})
    verdicts = []
    for saved in result, as_python_saves(result):
        report = workspace.write({"mcp.json": saved}).json("check")
        [bundle], rules = report["bundles"], [each["rule"] for each in report["findings"]]
        assert "unreadable" not in rules
        verdicts.append((bundle["tokens"], bundle["floor"], rules))
    assert verdicts[0] == verdicts[1]
