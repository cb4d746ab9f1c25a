"""A scripted editor, for the benchmark and the tests of `butai lsp`."""

import json
import os
import select
import subprocess
import time
from pathlib import Path
from typing import Any, Callable

Json = Any


def position(text: str, offset: int) -> Json:
    start = text.rfind("\n", 0, offset) + 1
    return {"line": text.count("\n", 0, offset),
            "character": len(text[start:offset].encode("utf-16-le", "surrogatepass")) // 2}


def offset_of(text: str, place: Json) -> int:
    lines = text.split("\n")
    before = lines[place["line"]].encode("utf-16-le")[:2 * place["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[:place["line"]]) + len(before)


def apply_edits(text: str, edits: list[Json]) -> str:
    spans = [(offset_of(text, edit["range"]["start"]), index, offset_of(text, edit["range"]["end"]),
              edit["newText"]) for index, edit in enumerate(edits)]
    for start, _, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Client:
    def __init__(self, butai: Path, env: dict[str, str] | None = None) -> None:
        self.process = subprocess.Popen([butai, "lsp"], stdin=subprocess.PIPE, bufsize=0,
                                        stdout=subprocess.PIPE, env={**os.environ, **(env or {})})
        self.pending = b""
        self.serial = 0
        self.texts: dict[Path, str] = {}
        self.reports: dict[str, list[Json]] = {}
        self.messages: list[str] = []
        self.capabilities = self.request("initialize", {"capabilities": {}})["capabilities"]
        self.notify("initialized", {})

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)

    def send(self, message: Json) -> None:
        body = json.dumps(message).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, params: Json) -> None:
        self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def receive(self, deadline: float) -> Json:
        assert self.process.stdout
        while True:
            head, found, rest = self.pending.partition(b"\r\n\r\n")
            if found and len(rest) >= (size := int(head.split()[1])):
                self.pending = rest[size:]
                return json.loads(rest[:size])
            ready = select.select([self.process.stdout], [], [], max(0, deadline - time.time()))[0]
            assert ready, "the server did not answer"
            more = self.process.stdout.read(1 << 20)
            assert more, "the server has ended"
            self.pending += more

    def wait_for(self, is_wanted: Callable[[Json], Any]) -> Json:
        deadline = time.time() + 120
        while True:
            message = self.receive(deadline)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.reports[message["params"]["uri"]] = message["params"]["diagnostics"]
            if message.get("method") == "window/showMessage":
                self.messages.append(message["params"]["message"])
            if is_wanted(message):
                return message

    def exchange(self, method: str, params: Json) -> Json:
        self.serial += 1
        self.send({"jsonrpc": "2.0", "id": self.serial, "method": method, "params": params})
        return self.wait_for(lambda message: message.get("id") == self.serial)

    def request(self, method: str, params: Json) -> Json:
        answer = self.exchange(method, params)
        assert "error" not in answer, answer["error"]["message"]
        return answer["result"]

    def params(self, path: Path, offset: int = 0, **more: Json) -> Json:
        return {"textDocument": {"uri": path.as_uri()},
                "position": position(self.texts[path], offset), **more}

    def ask(self, method: str, path: Path, offset: int = 0, **more: Json) -> Json:
        return self.request(f"textDocument/{method}", self.params(path, offset, **more))

    def open(self, path: Path, text: str | None = None) -> None:
        self.texts[path] = path.read_text("utf-8") if text is None else text
        self.notify("textDocument/didOpen", {"textDocument": {
            "uri": path.as_uri(), "version": 0, "text": self.texts[path]}})

    def edit(self, path: Path, start: int, end: int, new: str) -> None:
        old = self.texts[path]
        self.texts[path] = old[:start] + new + old[end:]
        self.serial += 1
        self.notify("textDocument/didChange", {
            "textDocument": {"uri": path.as_uri(), "version": self.serial},
            "contentChanges": [{"range": {"start": position(old, start), "end": position(old, end)},
                                "text": new}]})

    def settle(self) -> None:
        """Waits until every check of the latest edit is published."""
        self.request("workspace/symbol", {"query": "\x7f"})
        self.wait_for(lambda message: message.get("method") == "$/butai/checked")

    def codes(self, path: Path) -> list[tuple[str, int]]:
        """With lines from 1."""
        return sorted((report["code"], report["range"]["start"]["line"] + 1)
                      for report in self.reports.get(path.as_uri(), []))

    def close(self) -> int:
        try:
            self.request("shutdown", None)
            self.notify("exit", None)
            self.process.communicate(timeout=60)
            return self.process.returncode
        finally:
            self.process.kill()
