"""A small editor: it starts `smelt lsp` and speaks the protocol to it."""

import json
import os
import select
import subprocess
import time
from pathlib import Path
from typing import Any, Callable, Mapping

CURSOR = "‸"
ERROR, WARNING, HINT = 1, 2, 4
PATIENCE_SECONDS = 60

Json = Any


def position(text: str, offset: int) -> Json:
    """The protocol's position of a character of `text`."""
    lines = text[:offset].replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def covered(text: str, span: Json) -> str:
    """The text in a range that lies within one line."""
    line: bytes = text.splitlines()[span["start"]["line"]].encode("utf-16-le")
    return line[2 * span["start"]["character"]:2 * span["end"]["character"]].decode("utf-16-le")


def frame(message: Json) -> bytes:
    body = message if isinstance(message, bytes) else json.dumps(message).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Editor:
    def __init__(self, program: Path, root: Path, env: Mapping[str, str] | None = None) -> None:
        self.root = root
        self.process = subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, env=env)
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.unread = b""
        self.last_id = 0
        self.versions: dict[str, int] = {}
        self.published: dict[str, Json] = {}  # a URI's last publishDiagnostics
        self.responses: list[Json] = []
        self.requests: list[Json] = []  # the server's own

    def uri(self, path: str) -> str:
        return (self.root / path).as_uri()

    def write(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def notify(self, method: str, params: Json = None) -> None:
        self.write(frame({"jsonrpc": "2.0", "method": method, "params": params}))

    def request_frame(self, method: str, params: Json = None) -> bytes:
        self.last_id += 1
        return frame({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})

    def receive(self, deadline: float) -> Json:
        while True:
            header, gap, rest = self.unread.partition(b"\r\n\r\n")
            length = int(header.removeprefix(b"Content-Length: ")) if gap else 0
            if gap and len(rest) >= length:
                self.unread = rest[length:]
                return json.loads(rest[:length])
            ready = select.select([self.output], [], [], max(deadline - time.monotonic(), 0))[0]
            assert ready, f"no message came; the diagnostics are {self.published}"
            data = os.read(self.output.fileno(), 1 << 20)
            assert data, f"the server ended with {self.process.wait()}"
            self.unread += data

    def wait(self, done: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not done():
            message = self.receive(deadline)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]
            else:
                (self.requests if "method" in message else self.responses).append(message)

    def response(self, request_id: int | None) -> Json:
        def found() -> list[Json]:
            return [each for each in self.responses if each["id"] == request_id]

        self.wait(found)
        response = found()[0]
        self.responses.remove(response)
        return response

    def ask(self, method: str, params: Json = None) -> Json:
        self.write(self.request_frame(method, params))
        response = self.response(self.last_id)
        assert "error" not in response, response
        return response["result"]

    def initialize(self, capabilities: Json = None, **options: Json) -> Json:
        result = self.ask("initialize", {"rootUri": self.root.as_uri(),
                                         "capabilities": capabilities or {},
                                         "initializationOptions": options})
        self.notify("initialized", {})
        return result

    def change(self, path: str, *changes: Json) -> None:
        self.versions[path] += 1
        document = {"uri": self.uri(path), "version": self.versions[path]}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def type(self, path: str, text: str | None = None) -> None:
        """Open the file if need be, and give it this text; by default, that on disk."""
        text = (self.root / path).read_text() if text is None else text
        if path in self.versions:
            self.change(path, {"text": text})
            return
        self.versions[path] = 1
        self.notify("textDocument/didOpen", {"textDocument": {
            "uri": self.uri(path), "languageId": "sql", "version": 1, "text": text}})

    def close(self, path: str) -> None:
        del self.versions[path]
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(path)}})

    def place(self, path: str, marked: str) -> Json:
        """Type `marked` without its CURSOR, and give the parameters of a request there."""
        self.type(path, marked.replace(CURSOR, ""))
        return {"textDocument": {"uri": self.uri(path)},
                "position": position(marked, marked.index(CURSOR))}

    def shown(self, path: str) -> Json:
        return self.published.get(self.uri(path), {}).get("diagnostics", [])

    def diagnostics(self, path: str) -> Json:
        """The first diagnostics for the latest text of an open file."""
        uri = self.uri(path)
        self.wait(lambda: self.published.get(uri, {}).get("version") == self.versions[path])
        return self.shown(path)

    def expect(self, path: str, *messages: str) -> None:
        """Wait until the file has one diagnostic for each of `messages`, and no others."""
        self.wait(lambda: len(self.shown(path)) == len(messages) and all(
            words in shown["message"] for words, shown in zip(messages, self.shown(path))))

    def quit(self) -> int:
        self.ask("shutdown")
        self.notify("exit")
        self.process.communicate(timeout=PATIENCE_SECONDS)
        return self.process.returncode
