"""Which tokenizer SillyTavern 1.19 counts with. It isn't always the model's own."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from promptsize import tokenizers
from promptsize.formats.sillytavern.counting import MARKERS
from promptsize.syntax.json_nodes import Node
from promptsize.tokenizers import Tokenizer, UnknownTokenizer
from promptsize.tokenizers.catalogue import stand_in


class TokenizerChoice(NamedTuple):
    tokenizer: Tokenizer
    model: str | None = None
    """The model's name, if it is one that we know."""
    doubt: str = ""
    """Why SillyTavern's count may differ."""


# A tilde marks a vocabulary that we lack, and names the one that stands in for it.
_CLAUDE, _YI, _JAMBA, _COMMAND = "claude-3-estimate", "~llama2", "~mistral", "~gemma2"
_NUMBERED = {
    0: "estimate-bytes",
    1: "~cl100k_base",
    3: "llama2",
    4: "~llama3",
    5: "~llama3",
    7: "mistral",
    8: _YI,
    11: _CLAUDE,
    12: "llama3",
    13: "gemma2",
    14: _JAMBA,
    15: "qwen",
    16: _COMMAND,
    17: "mistral-nemo",
    18: "deepseek",
    19: _COMMAND,
}
_OPENAI, _BACK_END, _BEST_MATCH = 2, (6, 9, 10), 99
_COUNTING_BACK_ENDS = ("kobold", "ooba", "tabby", "koboldcpp", "llamacpp", "vllm", "aphrodite")
# In these two the first row with a word that the model's name holds wins.
_TEXT_WORDS = {
    "llama3 llama-3": "llama3",
    "mistral mixtral": "mistral",
    "gemma": "gemma2",
    "nemo pixtral": "mistral-nemo",
    "deepseek": "deepseek",
    "yi": _YI,
    "jamba": _JAMBA,
    "command-r command-a": _COMMAND,
    "qwen2": "qwen",
}
_CHAT_WORDS = {
    "o1-preview o1-mini o3 o4-mini gpt-5 gpt-6-astra gpt-4o gpt-4.1 gpt-4.5": "o200k_base",
    "gpt-4 gpt-3.5-turbo": "cl100k_base",
    "claude": _CLAUDE,
    "llama3 llama-3": "llama3",
    "llama": "llama2",
    "mistral": "mistral",
    "yi": _YI,
    "deepseek": "deepseek",
    "gemma gemini learnlm": "gemma2",
    "jamba": _JAMBA,
    "qwen2": "qwen",
    "command-r command-a": _COMMAND,
    "nemo": "mistral-nemo",
}
_VENDORS = {
    "claude": _CLAUDE,
    "makersuite": "gemma2",
    "vertexai": "gemma2",
    "deepseek": "deepseek",
    "ai21": _JAMBA,
    "cohere": _COMMAND,
}
_BY_NAME = ("openai", "azure_openai", "custom")
# SillyTavern goes by what these say of each model, or by rules for each of them.
_BROKERS = ("openrouter", "electronhub", "chutes", "workers_ai", "perplexity", "groq", "dreamgen")
_ADVICE = "Name yours with --model or --tokenizer."
_MODEL_KEYS = {"makersuite": "google_model", "ooba": "custom_model"}


def saved_model(settings: Node | None, source: str) -> str | None:
    """Returns the model that a preset, or the settings of an API, hold for a provider."""
    node = settings and settings.get(_MODEL_KEYS.get(source, f"{source}_model"))
    return node.value if node and isinstance(node.value, str) else None


def for_chat(source: str, model: str | None) -> TokenizerChoice | None:
    """An empty model is a choice too: SillyTavern then takes its usual tokenizer."""
    if source in _VENDORS:
        return _named(_VENDORS[source], model or "")
    if model is None:
        return None
    if source in _BROKERS:
        return _models_own(model, "cl100k_base", "SillyTavern picks a tokenizer by the provider")
    if source == "mistralai":
        return _named(_by_words({"nemo pixtral": "mistral-nemo"}, model, "mistral"), model)
    usual = "o200k_base" if model == "o1" else "cl100k_base"
    return _named(_by_words(_CHAT_WORDS, model, usual) if source in _BY_NAME else usual, model)


def asks_back_end(number: int | None, back_end: str) -> bool:
    return number in _BACK_END or (number == _BEST_MATCH and back_end in _COUNTING_BACK_ENDS)


def for_text(
    number: int | None,
    back_end: str,
    model: str,
    template: Mapping[str, object],
    chat: TokenizerChoice | None,
) -> TokenizerChoice | None:
    """`template` is the instruct template, and `chat` is Chat Completion's choice."""
    if number is None:
        if not model:
            return None
        number = _BEST_MATCH
    if number in _NUMBERED:
        return _named(_NUMBERED[number], "")
    if number == _OPENAI:
        return chat._replace(model=None) if chat else _named("cl100k_base", "")
    if asks_back_end(number, back_end) or back_end in _BROKERS:
        return _models_own(model, _likely(template), "SillyTavern asks the back end to count")
    usual = "~llama3" if back_end == "novel" else "llama2"
    return _named(_by_words(_TEXT_WORDS, model.lower(), usual), model)


def for_template(template: Mapping[str, object]) -> TokenizerChoice:
    guess = _likely(template)
    doubt = f"Nothing names a tokenizer for instruct mode, so {guess} stands in. {_ADVICE}"
    return TokenizerChoice(stand_in(guess), None, doubt)


def _likely(template: Mapping[str, object]) -> str:
    text = "".join(map(str, template.values()))
    found = (name for name, own in MARKERS.items() if any(each in text for each in own))
    return next(found, "llama3")


def _by_words(table: Mapping[str, str], model: str, usual: str) -> str:
    found = (name for words, name in table.items() if any(w in model for w in words.split()))
    return next(found, usual)


def _named(name: str, model: str) -> TokenizerChoice:
    own = _own_tokenizer(model)
    known = model if own else None
    if name == _CLAUDE and own and own.name.startswith("claude"):
        return TokenizerChoice(own, known)
    if name.startswith("~"):
        doubt = f"promptsize lacks the tokenizer that SillyTavern uses, so {name[1:]} stands in."
        return TokenizerChoice(stand_in(name[1:]), known, doubt)
    return TokenizerChoice(tokenizers.by_name(name), known)


def _models_own(model: str, guess: str, reason: str) -> TokenizerChoice:
    if own := _own_tokenizer(model):
        return TokenizerChoice(own, model, f"{reason}, so its counts may differ a little.")
    doubt = (
        f"{reason}, and its settings name no model that promptsize knows, so {guess} stands in. "
        f"{_ADVICE}"
    )
    return TokenizerChoice(stand_in(guess), None, doubt)


def _own_tokenizer(model: str) -> Tokenizer | None:
    if model:
        with suppress(UnknownTokenizer):
            return tokenizers.for_model(model)
    return None
