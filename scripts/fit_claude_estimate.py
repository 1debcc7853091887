"""Fits what each o200k_base token costs Claude, according to ctok, or measures the fit.

    python scripts/fit_claude_estimate.py fit FILE...
    python scripts/fit_claude_estimate.py check FILE...

It needs Python 3.12, scipy and promptsize. docs/accuracy.md names the texts that were used.

A token's cost starts as ctok's count of it alone. Ridge regression on the texts then corrects that
for context: by a line for each kind of token, and by an offset for each token that occurs often.
"""

import re
import sys
import unicodedata
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from promptsize import tokenizers
from promptsize.tokenizers import claude, openai

GENERATIONS = ("claude-3", "claude-4.7")
VOCABULARIES = Path(openai.__file__).with_name("vocabularies")
SAMPLE = re.compile(r"(?s).{30,}?\n(?=[^\s/]|[ \t]+\S)")
# How far a token's own offset is held back, relative to its kind's line.
OWN_OFFSET_SCALE = 0.5


def cost(text: str, generation: str) -> int:
    """Counts a text with ctok.

    The ideographs keep ctok's frame away from the text. With its opening mark they cost 3.
    """
    return claude.ctok_count(f"的{text}的", generation) - 3


def cost_alone(token: bytes, generation: str) -> int:
    """Counts a token by itself. A part of a character counts as one."""
    text = token.decode(errors="ignore")
    partial_character = 1 if text.encode() != token else 0
    return cost(text, generation) + partial_character


def kind_of(token: bytes) -> tuple[object, ...]:
    text = token.decode(errors="ignore")
    word = text.strip()
    if text.encode() != token or not word:
        return (text.encode() == token, "\n" in text)
    letters = word.lstrip(word[0]) if not word[0].isalpha() else word
    script = unicodedata.name(word[-1], "?").split()[0] if word[-1].isalpha() else ""
    category = unicodedata.category(word[-1])[0]
    case = letters.islower(), letters.isupper()
    return (script, category, word.isascii(), text[0] == " ", word[0].isalpha(), "\n" in text, case)


def samples_of(texts: list[str]) -> list[str]:
    """Cuts the texts into samples.

    Prompts have more capitals and title case than other writing, so some lines are recased.
    """
    lines = sorted({line for text in texts for line in SAMPLE.findall(text)})
    prose = [line for line in lines if re.fullmatch(r"[A-Za-z ,.\n]+", line)]
    return [*lines, *map(str.upper, prose[::2]), *map(str.title, prose[1::2])]


def fit(generation: str, samples: list[str]) -> bytes:
    ranks = openai.Ranks("o200k_base").whole()
    tokens = sorted(ranks, key=ranks.__getitem__)
    alone = np.array([cost_alone(token, generation) for token in tokens], float)
    numbers: dict[object, int] = {}
    kinds = [numbers.setdefault(kind_of(token), len(numbers)) for token in tokens]
    of_kind = sparse.csr_array((np.ones(len(tokens)), (range(len(tokens)), kinds)))
    own = sparse.eye_array(len(tokens)) * OWN_OFFSET_SCALE
    features = sparse.hstack([of_kind, sparse.diags_array(alone / 4) @ of_kind, own]).tocsr()

    rows = [list(row) for row in openai.shared("o200k_base").encode(samples)]
    columns, bounds = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    uses = sparse.csr_array((np.ones(len(columns)), columns, bounds), (len(rows), len(tokens)))
    wanted = np.array([cost(text, generation) for text in samples])
    # A sample's error grows with the root of its length.
    trust = 4 / np.sqrt(np.diff(bounds))
    weighted = sparse.diags_array(trust) @ uses @ features
    corrections = lsqr(weighted, trust * (wanted - uses @ alone), damp=1, iter_lim=800)[0]
    costs = (alone + features @ corrections) * claude.Estimate.per_token
    return costs.round().clip(1).astype("<u2").tobytes()


def check(generation: str, texts: list[str]) -> str:
    estimate = tokenizers.by_name(f"{generation}-estimate")
    errors = [abs(estimate.count(t) / claude.ctok_count(t, generation) - 1) for t in texts]
    median, high, worst = np.percentile(errors, [50, 95, 100])
    return f"{len(texts)} texts: median {median:.1%}, 95th percentile {high:.1%}, worst {worst:.1%}"


def main(action: str, *paths: str) -> None:
    texts = [Path(path).read_text(encoding="utf-8-sig") for path in paths]
    for generation in GENERATIONS:
        if action == "fit":
            (VOCABULARIES / f"{generation}.costs").write_bytes(fit(generation, samples_of(texts)))
        else:
            print(generation, check(generation, [text for text in texts if text]))


if __name__ == "__main__":
    main(*sys.argv[1:])
