import pytest

from promptsize.tokenizers import UnknownTokenizer, by_name, for_model, known_models

# A tilde marks counts that aren't exact.
MODELS = {
    "o200k_base": """gpt-4o openai/gpt-4o-2024-08-06 GPT-4o-mini gpt4o chatgpt-4o-latest o1 o3-mini
        openai/o4-mini gpt-4.1-nano gpt-5.1-codex gpt-oss:20b ft:gpt-4o-mini:acme::9x""",
    "~o200k_base": """gpt-6.3-astra openai.gpt-6-sol gpt-9 gpt-10-mini o5-mini gpt-chat-latest
        xai/grok-4.20 grok4.7 grok-code-fast-1 us.amazon.nova-pro-v1:0 amazon.nova-2-lite-v1:0
        MiniMax-M2.5 amazon.titan-text-express-v1""",
    "~cl100k_base": "phi-4 phi-5-mini ibm/granite-4.0-h-small olmo-3-7b-think dbrx-instruct",
    "~mistral": "ai21.jamba-1-5-large-v1:0 granite-3.3-8b-instruct zephyr-7b-beta",
    "cl100k_base": "gpt-4 gpt-4-1106-preview gpt-4-turbo gpt-3.5-turbo-0125 azure/gpt-35-turbo",
    "llama3": """Llama-3.1-8B-Instruct meta-llama/Meta-Llama-3-70B llama3.2:3b llama-v3p1-8b
        meta.llama3-1-8b-instruct-v1:0 deepseek-ai/DeepSeek-R1-Distill-Llama-70B
        nvidia/Llama-3.1-Nemotron-70B Hermes-2-Pro-Llama-3-8B.Q4_K_M.gguf""",
    "~llama3": """meta-llama/Llama-4-Scout-17B-16E L3-8B-Stheno sao10k/l3.1-euryale-70b llama-5-70b
        llama-guard-4-12b Hermes-4-70B perplexity/sonar-pro""",
    "~llama2": "meta-llama/Llama-2-7b-chat-hf llama2:13b TinyLlama-1.1B codellama vicuna-13b phi3",
    "mistral": "mistralai/Mistral-7B-Instruct-v0.3 open-mixtral-8x22b mistralai/Codestral-22B-v0.1",
    "mistral-nemo": "open-mistral-nemo Mistral-Small-3.2-24B mistralai/Ministral-8B pixtral-12b",
    "~mistral-nemo": "mistral-large-latest NemoMix-12B nvidia/nemotron-3-nano-30b-a3b",
    "qwen": "Qwen/Qwen2.5-7B-Instruct qwen3:8b Qwen3-235B-A22B QwQ-32B DeepSeek-R1-Distill-Qwen-7B",
    "~qwen": "Qwen3.5-27B qwen-max qwen4 mimo-v2.5 deepseek-r1:14b",
    "deepseek": "deepseek-chat deepseek-ai/DeepSeek-V3.1 deepseek/deepseek-r1 deepseek-r1:671b",
    "~deepseek": "deepseek-coder-6.7b deepseek-v5 ernie-4.5-21b-a3b doubao-seed-2-0-pro",
    "~gemma": "gemini-2.5-pro googleai/gemini-2.0-flash google/gemma-3-27b-it gemma3n learnlm-1.5",
    "~gemma2": "gemma2:9b google/gemma-2-27b-it gemma-2b command-r-plus cohere.command-a-03-2025",
    "~glm": "z-ai/glm-4.6",
    "~kimi": "moonshotai/Kimi-K2-Instruct moonshot-v1-8k",
    "~claude-3-estimate": """claude-sonnet-4-6 claude-3-7-sonnet-latest claude-3.5-haiku haiku
        claude-sonnet-4-20250514 claude-opus-4-1-20250805 anthropic/claude-opus-4.6 claude-4-sonnet
        us.anthropic.claude-sonnet-4-5-20250929-v1:0 claude-3-opus claude-haiku-4-5@20251001""",
    "~claude-4.7-estimate": "claude-opus-4-7 claude-opus-4.8 claude-sonnet-5 claude-fable-5 opus",
}


@pytest.mark.parametrize(("wanted", "models"), MODELS.items(), ids=MODELS)
def test_names_as_people_type_them(wanted, models):
    for model in models.split():
        tokenizer = for_model(model)
        assert (model, "~" * (not tokenizer.exact) + tokenizer.name) == (model, wanted)


@pytest.mark.parametrize(
    ("tokenizer", "known", "newer"),
    [
        ("o200k_base", "gpt-4.1 gpt-4.5-preview", "gpt-4.2 gpt-4.6-mini gpt-4.10"),
        ("o200k_base", "gpt-5-2025-08-07 gpt-5.6", "gpt-5.9 gpt-5.10-mini"),
        ("o200k_base", "o1-2024-12-17 gpt-oss-120b", "o4.5-mini gpt-oss-2-120b"),
        ("cl100k_base", "gpt-4-0613 gpt-4-32k text-embedding-3-small", "text-embedding-4-small"),
        ("llama3", "llama-3-8b llama-3.3-70b", "llama-3.4-8b llama-v3p5-8b r2-distill-llama-4"),
        ("qwen", "qwen3-0.6b qwen3-1.7b qwen2-1.5b qwen2.5-0.5b", "qwen3.1-8b qwen2.6 qwq-2"),
        ("qwen", "r1-distill-qwen-1.5b r1-distill-qwen3-8b", "r1-distill-qwen3.5-9b"),
        ("deepseek", "deepseek-v3.2 deepseek-r1-0528", "deepseek-v4.5 deepseek-r1.5"),
        ("deepseek", "deepseek-chat-v3-0324 deepseek-v4-pro", "deepseek-chat-v5"),
        ("mistral", "mixtral mixtral-8x7b-v0.1", "mixtral-2-8x7b"),
        ("mistral-nemo", "mistral-small-2506", "mistral-small-2901 mistral-small-3.9"),
        ("mistral-nemo", "ministral-3-8b ministral-8b-2410", "ministral-4-8b ministral-8b-2901"),
        ("mistral-nemo", "devstral-small-2 magistral-small-1.2", "devstral-3 magistral-small-2"),
    ],
)
def test_a_newer_version_borrows_inexactly(tokenizer, known, newer):
    for models, exact in ((known, True), (newer, False)):
        for model in models.split():
            found = for_model(model)
            assert (model, found.name, found.exact) == (model, tokenizer, exact)


def test_every_suggestion_resolves():
    assert all(for_model(model).name for model in known_models())


def test_only_openai_models_get_its_framing():
    models = ["gpt-4", "gpt-5", "phi-4", "llama-3", "claude"]
    assert [for_model(model).openai for model in models] == [True, True, False, False, False]


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        ("gtp-4o", 'Did you mean "gpt-4o"?'),
        ("openai/gpt-4oo", 'Did you mean "gpt-4o"?'),
        ("claude-sonet-4-6", 'Did you mean "claude-sonnet-4-6"?'),
        ("gemeni-2.5-pro", 'Did you mean "gemini-2.5-pro"?'),
        ("o200k_base", "give it as the tokenizer"),
        ("my-command-bot", "Unknown model"),
        ("claude-2.1", "Unknown model"),
        ("", "Name its tokenizer instead"),
    ],
)
def test_an_unknown_model_gets_advice(model, advice):
    with pytest.raises(UnknownTokenizer) as raised:
        for_model(model)
    assert advice in str(raised.value)


@pytest.mark.parametrize(
    ("find", "name", "meant"),
    [
        (for_model, "gtp-4o", "gpt-4o"),
        (for_model, "openai/gpt-4oo", "gpt-4o"),
        (for_model, "gork-4", "grok-4"),
        (for_model, "nova-proo", "nova-pro"),
        (for_model, "comand-a", "command-a"),
        (for_model, "o200k_base", None),
        (for_model, "yi-large", None),
        (by_name, "o200k", "o200k_base"),
        (by_name, "sentencepiece", None),
        (by_name, "gone.json", None),
    ],
)
def test_a_misspelling_carries_its_correction(find, name, meant):
    with pytest.raises(UnknownTokenizer) as raised:
        find(name)
    assert raised.value.correction == meant
