"""The counters that we measure against, each given a local vocabulary so that none downloads."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

from tests.tokenizers.reference import tiktoken_file

HOME = Path(__file__).parent.parent / "build" / "peers"
_PYTHON_PEER = "count-tokens==0.8.3"
_NODE_PEER = "gpt-tokenizer@4.1.2"
_APPLICATION = "lfx==1.13.0"  # Langflow's engine and components
_COUNT_TOKENS = (HOME / "bin/count-tokens", "--encoding", "o200k_base")
# tiktoken looks in its cache under a hash of this address before it would fetch it.
_VOCABULARY_ADDRESS = b"https://openaipublic.blob.core.windows.net/encodings/o200k_base.tiktoken"
_NODE_SCRIPT = """
const { countTokens } = require("gpt-tokenizer/encoding/o200k_base");
const fs = require("fs");
for (const path of process.argv.slice(2)) console.log(countTokens(fs.readFileSync(path, "utf8")));
"""


def install():
    os.environ["TIKTOKEN_CACHE_DIR"] = str(HOME)
    if (HOME / "count.js").exists():
        return
    subprocess.check_call([sys.executable, "-m", "venv", HOME])
    subprocess.check_call([HOME / "bin/pip", "install", "--quiet", _PYTHON_PEER])
    subprocess.check_call(["npm", "install", "--silent", "--prefix", HOME, _NODE_PEER])
    (HOME / hashlib.sha1(_VOCABULARY_ADDRESS).hexdigest()).write_bytes(tiktoken_file("o200k_base"))
    (HOME / "count.js").write_text(_NODE_SCRIPT)


def for_file(name):
    return {
        "count-tokens": [*_COUNT_TOKENS, name],
        "gpt-tokenizer": ["node", HOME / "count.js", name],
    }


def for_folder(folder, names):
    return {
        "count-tokens": [*_COUNT_TOKENS, "--directory", folder, "--pattern", "*.md"],
        "gpt-tokenizer": ["node", HOME / "count.js", *names],
    }


def for_sources(pattern):
    return {"count-tokens": [*_COUNT_TOKENS, "--recursive", "--directory=.", "--pattern", pattern]}


def application():
    """Returns the folder of a real application's code, which is only read."""
    folder = HOME / "application"
    if not folder.exists():
        only_files = ("--no-deps", "--no-compile", "--only-binary=:all:", "--target", folder)
        subprocess.check_call([HOME / "bin/pip", "install", "--quiet", *only_files, _APPLICATION])
    return folder
