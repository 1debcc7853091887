"""Which tokenizer a model uses."""

import re
from collections.abc import Collection
from functools import lru_cache

from promptsize.base.spelling import closest
from promptsize.tokenizers.catalogue import UnknownTokenizer, by_name, names, stand_in
from promptsize.tokenizers.counting import Tokenizer

_TIER = "(-opus|-sonnet|-haiku)?"
# Below this, models of other families pass for misspellings: "yi-large" for "mistral-large".
_LEAST_LIKENESS = 0.7
_VERSION = r"-?v?\d"
# No further version number follows. A size such as 8b or a date such as 0613 isn't one.
_END = r"(?!-?v?\d\d?(\b|p))"
_LATER_DATE = r".*-(2[6-9]|[3-9]\d)[01]\d\b"

# Each family is a word that its names hold, then patterns for what follows that word, the first
# match winning. Names are matched in lower case, with a hyphen for all punctuation. A tilde marks
# a model whose own tokenizer is only like ours. A pattern for an exact tokenizer lists the versions
# that we know, since the next one may change it.
_FAMILIES: dict[str, dict[str, str]] = {
    # A name such as DeepSeek-R1-Distill-Qwen holds two families: the earlier row wins.
    "distill": {f"-llama{_END}": "llama3", f"-qwen(-1-5b|{_END})": "qwen"},
    "qwen": {
        rf"-?([12]-5|[23]{_END})\b": "qwen",
        r"-?(2-[01]-5|3-0-6|3-1-7)b": "qwen",  # sizes that look like versions
        "": "~qwen",
    },
    "qwq": {_END: "qwen", "": "~qwen"},
    "tinyllama": {"": "llama2"},
    "codellama": {"": "llama2"},
    "code-llama": {"": "llama2"},
    "llama": {
        rf"-?v?3([-p][0-3]|{_END})\b": "llama3",
        r"-?v?[3-9](\b|p)|-?(prompt-)?guard\b": "~llama3",
        r"-?v?2\b": "llama2",
    },
    "vicuna": {"": "llama2"},
    "deepseek": {
        r"-r1-(1-5|\d\d?)b": "~qwen",  # Ollama's names for the distilled models
        rf"(-chat)?-(v3-[12]|(v[34]|r1|chat|reasoner){_END})\b": "deepseek",
        "": "~deepseek",
    },
    "gemma": {r"-?(2|[27]b)\b": "gemma2", "": "gemma"},
    "codegemma": {"": "gemma2"},
    "gemini": {"": "gemma"},
    "learnlm": {"": "gemma"},
    "chatglm": {"": "glm"},
    "glm": {"": "glm"},
    "kimi": {"": "kimi"},
    "moonshot": {_VERSION: "kimi"},
    "mixtral": {_LATER_DATE: "~mistral", _END: "mistral", "": "~mistral"},
    "codestral": {r"-(22b|2405|mamba)\b": "mistral", "": "~mistral-nemo"},
    "pixtral": {_LATER_DATE: "~mistral-nemo", "-12b": "mistral-nemo", "": "~mistral"},
    "ministral": {
        _LATER_DATE: "~mistral-nemo",
        rf"(-3)?{_END}": "mistral-nemo",
        "": "~mistral-nemo",
    },
    "magistral": {
        rf"{_LATER_DATE}|(-small|-medium)?-([2-9]|1-[3-9])\b": "~mistral-nemo",
        "": "mistral-nemo",
    },
    "devstral": {
        rf"{_LATER_DATE}|(-small|-medium)?-([3-9]|2-[1-9])\b": "~mistral-nemo",
        "": "mistral-nemo",
    },
    "mistral": {
        _LATER_DATE: "~mistral-nemo",
        r"-(7b|tiny)\b|-(small-2402|small-2409|large-240[27]|large-2411)\b": "mistral",
        r"-(small|large)-instruct-24\d\d": "mistral",
        rf"-(nemo{_END}|(small|medium|large)-(3-[12]|3{_END}|24b|25\d\d))\b": "mistral-nemo",
        "": "~mistral-nemo",
    },
    "phi": {r"-?[4-9]\b": "~cl100k_base", r"-?3\b": "llama2"},
    "claude": {
        rf"{_TIER}-(4-([7-9]|1\d)|[5-9]|1\d)\b|-(fable|mythos)\b": "claude-4.7-estimate",
        rf"{_TIER}-[34]\b": "claude-3-estimate",
        "$": "claude-4.7-estimate",
    },
    # A tier alone means its latest model.
    "opus": {"(-latest)?$": "claude-4.7-estimate"},
    "sonnet": {"(-latest)?$": "claude-4.7-estimate"},
    "haiku": {"(-latest)?$": "claude-3-estimate"},
    "chatgpt": {"-4o": "o200k_base"},
    "gpt": {
        rf"-?(4o|4-[15o]|5-[0-6]|6-astra|(5|oss|realtime|audio){_END})\b": "o200k_base",
        rf"-?(4-0|4{_END}|3-?5)\b": "cl100k_base",
        r"-?([4-9]|1\d|oss|realtime|audio|chat|daybreak|rosalind)\b": "~o200k_base",
    },
    "codex": {f"-mini{_END}": "o200k_base", "-mini": "~o200k_base"},
    "text-embedding": {rf"-(3{_END}|ada-002)\b": "cl100k_base", r"-[3-9]\b": "~cl100k_base"},
    "o": {rf"[134]{_END}\b": "o200k_base", r"[13-9]\b": "~o200k_base"},
    # We have no tokenizer of these families. docs/tokenizers.md gives the reason for each stand-in.
    "nemotron": {"": "~mistral-nemo"},
    "hermes": {r"-?[3-9]\b": "~llama3"},
    "sonar": {r"$|-(pro|reasoning|deep|small|medium|large)\b": "~llama3"},
    "mimo": {_VERSION: "~qwen"},
    "internvl": {"": "~qwen"},
    "zephyr": {"-7b": "~mistral"},
    "granite": {r"-?[4-9]\b": "~cl100k_base", "": "~mistral"},
    "olmo": {"": "~cl100k_base"},
    "dbrx": {"": "~cl100k_base"},
    "command": {r"-(a|r|r7b|light|text|plus|latest)\b": "gemma2"},
    "aya": {r"\b": "gemma2"},
    "jamba": {"": "~mistral"},
    "minimax": {"": "~o200k_base"},
    "ernie": {_VERSION: "~deepseek"},
    "doubao": {"": "~deepseek"},
    "seed": {rf"{_VERSION}|-oss\b": "~deepseek"},
    "hunyuan": {"": "~deepseek"},
    "hy": {r"[3-9]\b": "~deepseek"},
    "step": {r"-[3-9]\b": "~deepseek"},
    "longcat": {"": "~deepseek"},
    "grok": {"": "~o200k_base"},
    "nova": {r"(-\d)?-(micro|lite|pro|premier)\b": "~o200k_base"},
    "titan": {"-text": "~o200k_base"},
    "muse": {r"-(spark|glimmer|ember|wonder)\b": "~o200k_base"},
    "palmyra": {"": "~o200k_base"},
    # Fine-tunes abbreviate their base: NemoMix, L3-8B-Stheno.
    "nemo": {"(?!tron)": "~mistral-nemo"},
    "l": {r"3\b": "~llama3", r"2\b": "llama2"},
}

_KNOWN_MODELS = """
    gpt-5 gpt-5-mini gpt-4.1 gpt-4.1-mini gpt-4o gpt-4o-mini gpt-4-turbo gpt-4 gpt-3.5-turbo
    gpt-oss-120b o1 o3 o4-mini claude-sonnet-5 claude-opus-4-7 claude-opus-4-6 claude-sonnet-4-6
    claude-sonnet-4-5 claude-haiku-4-5 claude-3-7-sonnet gemini-2.5-pro gemini-2.5-flash gemma-3
    gemma-2 llama-4 llama-3.3 llama-3.1 llama-2 mistral-large mistral-small mistral-nemo
    mistral-7b mixtral-8x7b qwen3 qwen2.5 deepseek-chat deepseek-r1 glm-4.5 kimi-k2
    grok-4 nova-pro nova-lite nemotron-3 minimax-m2 command-a command-r jamba-large granite-4
"""


def known_models() -> Collection[str]:
    """Lists a few names from each family."""
    return _KNOWN_MODELS.split()


@lru_cache(maxsize=256)
def for_model(model: str) -> Tokenizer:
    """Finds a model's tokenizer.

    It takes a name as any provider writes it: with a vendor, a date, a size or a quantisation.
    """
    plain = re.sub("[^a-z0-9]+", "-", model.lower()).strip("-")
    for family, members in _FAMILIES.items():
        if family not in plain:  # spares compiling every family's patterns
            continue
        for rest, name in members.items():
            if re.search(rf"\b{family}(?:{rest})", plain):
                return stand_in(name[1:]) if name[0] == "~" else by_name(name)
    if model in names():
        advice = "That is a tokenizer's name: give it as the tokenizer."
        raise UnknownTokenizer.named("model", model, None, advice)
    meant = closest(model.rpartition("/")[2], known_models(), _LEAST_LIKENESS)
    advice = "Name its tokenizer instead, or the path of its tokenizer.json."
    raise UnknownTokenizer.named("model", model, meant, advice)
