"""Starts one host against a server that answers "ok", and prints the longest request that it got.

Usage: unshare --map-root-user --net python recorder.py HOST TRUSTED_FOLDER FOLDER HOME NODE

It refuses to run where any network but loopback is up. The request holds the host's own prompt,
which isn't ours to keep.
"""

import fcntl
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PACKAGES = Path(__file__).with_name("node_modules")
SECONDS = 120
_GET_FLAGS, _SET_FLAGS, _UP = 0x8913, 0x8914, 1
_INTERFACE = struct.Struct("16sH22x")
_ANSWERS = {
    "/responses": [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.completed", "response": {"id": "r"}},
    ],
    "/completions": [
        {"id": "c", "choices": [{"index": 0, "delta": {"content": "ok"}, "finish_reason": "stop"}]}
    ],
    "": [
        {
            "candidates": [
                {"content": {"role": "model", "parts": [{"text": "ok"}]}, "finishReason": "STOP"}
            ]
        }
    ],
}


class _Model(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(self.rfile.read(int(self.headers["content-length"])))
        events = next(each for ending, each in _ANSWERS.items() if self.path.endswith(ending))
        body = "".join(f"data: {json.dumps(each)}\n\n" for each in events).encode()
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def _codex(url, trusted, home, node):
    settings = f"""
        model_provider = "recorder"
        check_for_update_on_startup = false
        cli_auth_credentials_store = "ephemeral"
        analytics.enabled = false
        feedback.enabled = false
        otel = {{ exporter = "none", metrics_exporter = "none", trace_exporter = "none" }}
        features = {{ plugins = false, apps = false }}
        projects.{json.dumps(str(trusted))}.trust_level = "trusted"
        [model_providers.recorder]
        name = "recorder"
        base_url = "{url}/v1"
        env_key = "DUMMY_KEY"
        wire_api = "responses"
    """
    _write(home / ".codex/config.toml", settings)
    command = [node, PACKAGES / "@openai/codex/bin/codex.js", "exec", "--skip-git-repo-check", "hi"]
    return command, {"DUMMY_KEY": "dummy"}


def _gemini(url, trusted, home, node):
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    _write(home / ".gemini/settings.json", json.dumps(settings))
    program = PACKAGES / "@google/gemini-cli/bundle/gemini.js"
    return [node, program, "--model", "gemini-3-pro-preview", "--prompt", "hi"], {
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_TELEMETRY_ENABLED": "false",
    }


def _opencode(url, trusted, home, node):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
        "models": {"model": {}},
    }
    settings = {
        "autoupdate": False,
        "share": "disabled",
        "enabled_providers": ["recorder"],
        "model": "recorder/model",
        "small_model": "recorder/model",
        "provider": {"recorder": provider},
    }
    _write(home / ".config/opencode/opencode.json", json.dumps(settings))
    # npm installs the builds for this processor, and the plainest has the shortest name.
    program = min(PACKAGES.glob("opencode-linux-*/bin/opencode"), key=lambda each: len(str(each)))
    features = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
    return [program, "run", "--title", "test", "hi"], {
        **{f"OPENCODE_DISABLE_{each}": "1" for each in features},
        "OPENCODE_PURE": "1",
        "npm_config_offline": "true",
    }


_LAUNCHERS = {"codex": _codex, "gemini-cli": _gemini, "opencode": _opencode}


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _start_loopback():
    """Brings loopback up, after seeing that this is a new namespace, where nothing is."""
    with socket.socket() as handle:
        for _, name in socket.if_nameindex():
            answer = fcntl.ioctl(handle, _GET_FLAGS, _INTERFACE.pack(name.encode(), 0))
            if _INTERFACE.unpack(answer)[1] & _UP:
                sys.exit(f"The interface {name} is up. Run this in a new network namespace.")
        fcntl.ioctl(handle, _SET_FLAGS, _INTERFACE.pack(b"lo", _UP))


def main(host, trusted, folder, home, node):
    _start_loopback()
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Model)
    server.requests = []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    command, variables = _LAUNCHERS[host](url, Path(trusted), Path(home), node)
    variables |= {"HOME": home, "PWD": folder, "PATH": os.defpath, "LANG": "C.UTF-8"}
    streams = {"stdin": subprocess.DEVNULL, "stdout": sys.stderr}
    child = subprocess.Popen(command, cwd=folder, env=variables, start_new_session=True, **streams)
    with suppress(subprocess.TimeoutExpired):
        child.wait(SECONDS)
    with suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)
    if not server.requests:
        sys.exit(f"{host} sent no request.")
    sys.stdout.buffer.write(max(server.requests, key=len))


if __name__ == "__main__":
    main(*sys.argv[1:])
