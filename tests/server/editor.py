"""A small editor that talks to the real server over standard input and output."""

import json
import queue
import re
import subprocess
import threading
from pathlib import Path

from tests.workspace import BIN

SERVER = (BIN / "promptsize-lsp", "--stdio")
PATIENCE_SECONDS = 40
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
EVERYTHING = {"start": {"line": 0, "character": 0}, "end": {"line": 10**7, "character": 0}}
LITERALS = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}
CAPABLE = {
    "textDocument": {
        "codeAction": {**LITERALS, "isPreferredSupport": True},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "publishDiagnostics": {"tagSupport": {"valueSet": [1, 2]}, "versionSupport": True},
    },
    "workspace": {
        "applyEdit": True,
        "workspaceEdit": {
            "documentChanges": True,
            "resourceOperations": ["create"],
            "changeAnnotationSupport": {},
        },
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "inlayHint": {"refreshSupport": True},
    },
}
PROBE = "untitled:probe"
_DRIVE = re.compile(r"(file:///|promptsize-card:/)([A-Za-z])(?::|%3A)(?=/)")


class Refused(Exception):
    def __init__(self, code, message, data=None):
        super().__init__(code, message)
        self.message, self.data = message, data


class Editor:
    """Documents go by their name in `folder`, or by their URI. Offsets are in their own text.

    As real editors do, it spells each URI that it gets in its own way.
    """

    def __init__(
        self, encoding="utf-16", capabilities=CAPABLE, *, initialize=True, command=SERVER, **options
    ):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.folder = Path.cwd()
        self.texts, self.versions = {}, {}
        self.diagnostics, self.statuses = {}, {}
        self.received, self.answered = [], set()
        self.model, self.questions = None, {}
        self._codec, self._unit = CODECS[encoding]
        self._is_vs_code = encoding == "utf-16"
        self._inbox = queue.Queue()
        self._last_id = 0
        threading.Thread(target=self._listen, daemon=True).start()
        if initialize:
            self.initialize(encoding, capabilities, **options)

    def initialize(self, encoding="utf-16", capabilities=CAPABLE, **options):
        self.capabilities = self.request(
            "initialize",
            capabilities={**capabilities, "general": {"positionEncodings": [encoding]}},
            initializationOptions={"status": True, **options},
        )["capabilities"]
        self.notify("initialized")
        self.open(PROBE, "")

    def quit(self):
        self.request("shutdown", params=None)
        self.notify("exit", params=None)
        with self.process:
            return self.process.wait(PATIENCE_SECONDS)

    def notify(self, method, **params):
        self._send(method=method, params=params.get("params", params))

    def request(self, method, **params):
        asked = self.send(method, **params)
        while (message := self.answer())["id"] != asked:
            pass
        if "error" in message:
            raise Refused(**message["error"])
        return message["result"]

    def send(self, method, **params):
        """Returns the request's id without waiting for its answer."""
        self._last_id += 1
        self._send(id=self._last_id, method=method, params=params.get("params", params))
        return self._last_id

    def answer(self):
        while "method" in (message := self._receive()):
            pass
        return message

    def reply(self, request, **outcome):
        self._send(id=request, **outcome)

    def ask(self, method, name, **params):
        method = method if method.startswith("promptsize/") else f"textDocument/{method}"
        return self.request(method, textDocument={"uri": self.uri(name)}, **params)

    def command(self, command, name, *others):
        return self.request(
            "workspace/executeCommand",
            command=f"promptsize.server.{command}",
            arguments=[self.uri(name), *others],
        )

    def until(self, condition):
        while not condition():
            self._receive()

    def settle(self):
        """Waits for all that the server has to say: the probe's status comes with it."""
        self.replace(PROBE, 0, 0, "")
        self.status(PROBE)
        self.ask("codeLens", PROBE)

    def change_folders(self, added=(), removed=()):
        added, removed = (
            [{"uri": self._respelt(folder.as_uri()), "name": folder.name} for folder in each]
            for each in (added, removed)
        )
        event = {"added": added, "removed": removed}
        self.notify("workspace/didChangeWorkspaceFolders", event=event)

    def uri(self, name):
        return self._respelt(name if ":" in name else (self.folder / name).as_uri())

    def open(self, name, text=None):
        uri = self.uri(name)
        self.texts[uri] = (self.folder / name).read_bytes().decode() if text is None else text
        self.versions[uri] = 1
        self.statuses.pop(uri, None)
        item = {"uri": uri, "languageId": "plaintext", "version": 1, "text": self.texts[uri]}
        self.notify("textDocument/didOpen", textDocument=item)

    def close(self, name):
        del self.texts[self.uri(name)]
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def text(self, name):
        return self.texts[self.uri(name)]

    def replace(self, name, start, end, text):
        uri, old = self.uri(name), self.text(name)
        change = {"range": self.range(name, start, end), "text": text}
        self.texts[uri] = old[:start] + text + old[end:]
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[change])

    def retype(self, name, old, new):
        start = self.text(name).index(old)
        self.replace(name, start, start + len(old), new)

    def apply(self, name, edits):
        placed = [(*self.offsets(name, each["range"]), each["newText"]) for each in edits]
        for start, end, text in sorted(placed, key=lambda each: each[:2])[::-1]:
            self.replace(name, start, end, text)

    def position(self, name, offset):
        lines = re.split("\r\n|\r|\n", self.text(name)[:offset])
        width = len(lines[-1].encode(self._codec, "surrogatepass")) // self._unit
        return {"line": len(lines) - 1, "character": width}

    def range(self, name, start, end):
        return {"start": self.position(name, start), "end": self.position(name, end)}

    def offset(self, name, position):
        text = self.text(name)
        start = [0, *(each.end() for each in re.finditer("\r\n|\r|\n", text))][position["line"]]
        before = text[start:].encode(self._codec)[: position["character"] * self._unit]
        return start + len(before.decode(self._codec))

    def offsets(self, name, where):
        return self.offset(name, where["start"]), self.offset(name, where["end"])

    def within(self, name, where):
        return self.text(name)[slice(*self.offsets(name, where))]

    def status(self, name):
        uri = self.uri(name)
        self.until(lambda: self.statuses.get(uri, {}).get("version") == self.versions[uri])
        return self.statuses[uri]

    def rules(self, name):
        return [each["code"] for each in self.diagnostics.get(self.uri(name), [])]

    def hover(self, name, at):
        position = self.position(name, self.text(name).index(at))
        hover = self.ask("hover", name, position=position)
        return hover and hover["contents"]["value"]

    def _respelt(self, text):
        """VS Code writes a drive as file:///z%3A/, and Neovim as file:///Z:/."""
        if self._is_vs_code:
            return _DRIVE.sub(lambda match: f"{match[1]}{match[2].lower()}%3A", text)
        return _DRIVE.sub(lambda match: f"{match[1]}{match[2].upper()}:", text)

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self):
        message = self._inbox.get(timeout=PATIENCE_SECONDS)
        assert message, "The server has ended."
        method, params = message.get("method"), message.get("params")
        if method == "textDocument/publishDiagnostics":
            self.diagnostics[params["uri"]] = params["diagnostics"]
        elif method == "promptsize/status":
            self.statuses[params["uri"]] = params
        if method:
            self.received.append((method, params))
        else:
            self.answered.add(message["id"])
        if method == "promptsize/askModel":
            self.questions[message["id"]] = params["question"]
            if self.model:
                self.reply(message["id"], result=self.model(params["question"]))
        elif method and "id" in message:
            is_edit = method == "workspace/applyEdit"
            self._send(id=message["id"], result={"applied": True} if is_edit else None)
        return message

    def _listen(self):
        stream = self.process.stdout
        while header := stream.readline():
            while stream.readline().strip():
                pass
            body = stream.read(int(header.split()[1])).decode()
            self._inbox.put(json.loads(self._respelt(body)))
        self._inbox.put(None)
