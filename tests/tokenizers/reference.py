"""Plain tiktoken, built from local files, as the outside reference for counts."""

import base64
import hashlib
from functools import cache
from unittest import mock

import tiktoken
from tiktoken_ext import openai_public

from promptsize.tokenizers.openai import Ranks


def tiktoken_file(name):
    """The bytes that tiktoken would download for `name`, rebuilt from those that we ship."""
    by_rank = sorted((rank, token) for token, rank in Ranks(name).whole().items())
    return b"".join(b"%b %d\n" % (base64.b64encode(token), rank) for rank, token in by_rank)


@cache
def reference(name="o200k_base"):
    """tiktoken's own definition of `name`, checked against the SHA-256 that tiktoken pins."""

    def load_locally(_url, expected_hash):
        data = tiktoken_file(name)
        assert hashlib.sha256(data).hexdigest() == expected_hash
        lines = map(bytes.split, data.splitlines())
        return {base64.b64decode(token): int(rank) for token, rank in lines}

    with mock.patch.object(openai_public, "load_tiktoken_bpe", load_locally):
        return tiktoken.Encoding(**getattr(openai_public, name)())
