"""The counters that we measure against, each given a local vocabulary so that none downloads."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

from tests.tokenizers.reference import tiktoken_file

HOME = Path(__file__).parent.parent / "build" / "peers"
_PYTHON_PEERS = ("count-tokens==0.8.3", "ttok==1.0")
_NODE_PEER = "gpt-tokenizer@4.1.2"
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
    subprocess.check_call([HOME / "bin/pip", "install", "--quiet", *_PYTHON_PEERS])
    subprocess.check_call(["npm", "install", "--silent", "--prefix", HOME, _NODE_PEER])
    (HOME / hashlib.sha1(_VOCABULARY_ADDRESS).hexdigest()).write_bytes(tiktoken_file("o200k_base"))
    (HOME / "count.js").write_text(_NODE_SCRIPT)


def for_file(name):
    return {
        "count-tokens": [HOME / "bin/count-tokens", "--encoding", "o200k_base", name],
        "gpt-tokenizer": ["node", HOME / "count.js", name],
    }


def for_folder(folder, names):
    """Returns each peer's command. ttok takes one text, so is spared counting each file apart."""
    return {
        "count-tokens": [
            *(HOME / "bin/count-tokens", "--encoding", "o200k_base"),
            *("--directory", folder, "--pattern", "*.md"),
        ],
        "ttok": ["sh", "-c", f'cat {folder}/*.md | "$0" --model gpt-4o', HOME / "bin/ttok"],
        "gpt-tokenizer": ["node", HOME / "count.js", *names],
    }
