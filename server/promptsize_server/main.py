"""The `promptsize-lsp` command."""

import argparse
import gc
import logging
import sys


def main() -> int:
    # Starting makes many objects and no garbage.
    gc.disable()
    from promptsize.api import NESTING, VERSION, tokenizers

    parser = argparse.ArgumentParser(
        "promptsize-lsp", description="The language server for promptsize. An editor starts it."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    parser.add_argument(
        "--stdio", action="store_true", help="talk over standard input and output (the default)"
    )
    parser.parse_args()

    # This comes first, since it goes on in another thread while pygls is imported.
    tokenizers.expect_many_counts()
    from promptsize_server.routes import create_server
    from promptsize_server.stdio import serve

    # pygls logs a traceback for each refusal that we meant. `Server` logs the real failures.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # pygls takes several calls to write each level of an outline.
    sys.setrecursionlimit(15 * NESTING)
    # A hover passes between threads several times, and each time waits this long for a busy one.
    sys.setswitchinterval(0.001)
    server = create_server()
    # A keystroke makes thousands of objects and hardly a cycle, so collections only delay it.
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    serve(server)
    return 0 if server.protocol.was_shut_down else 1
