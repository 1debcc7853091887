"""Plain tiktoken, built from local files, as the outside reference for counts."""

import base64
import gzip
import hashlib
from functools import cache
from pathlib import Path
from unittest import mock

import tiktoken
from tiktoken_ext import openai_public

import promptsize.tokenizers

VOCABULARIES = Path(promptsize.tokenizers.__file__).with_name("vocabularies")


@cache
def reference(name="o200k_base"):
    """tiktoken's own definition of `name`, checked against the hash that tiktoken pins."""

    def load_locally(_url, expected_hash):
        data = gzip.decompress((VOCABULARIES / f"{name}.tiktoken.gz").read_bytes())
        assert hashlib.sha256(data).hexdigest() == expected_hash
        lines = map(bytes.split, data.splitlines())
        return {base64.b64decode(token): int(rank) for token, rank in lines}

    with mock.patch.object(openai_public, "load_tiktoken_bpe", load_locally):
        return tiktoken.Encoding(**getattr(openai_public, name)())
