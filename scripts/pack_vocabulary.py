"""Packs one of OpenAI's vocabularies in the form that promptsize ships.

python scripts/pack_vocabulary.py path/to/o200k_base.tiktoken
"""

import base64
import struct
import sys
from pathlib import Path

import marisa_trie

VOCABULARIES = Path(__file__).parents[1] / "core/promptsize/tokenizers/vocabularies"


def pack(source: Path) -> None:
    lines = map(bytes.split, source.read_bytes().splitlines())
    ranks = {base64.b64decode(token): int(rank) for token, rank in lines}
    trie = marisa_trie.BinaryTrie(ranks)
    by_key = [ranks[trie.restore_key(key)] for key in range(len(trie))]
    (VOCABULARIES / f"{source.stem}.marisa").write_bytes(trie.tobytes())
    (VOCABULARIES / f"{source.stem}.ranks").write_bytes(struct.pack(f"<{len(by_key)}I", *by_key))


if __name__ == "__main__":
    pack(Path(sys.argv[1]))
