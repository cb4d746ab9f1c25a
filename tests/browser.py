"""Headless Chromium, driven through its DevTools protocol on a pair of pipes."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--window-size=1280,900", "--remote-debugging-pipe"]


class Tab:
    def __init__(self, process):
        self.process, self.calls, self.events, self.session = process, 0, [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        message = b"".join(iter(lambda: self.process.stdout.read(1) or b"\0", b"\0"))
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.calls:
            pass
        assert "result" in reply, reply
        return reply["result"]

    def seen(self, method):
        """The parameters of each such event since the page was opened."""
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def value(self, expression):
        """`all(SELECTOR)` gives an array of elements."""
        reply = self.call("Runtime.evaluate", returnByValue=True, awaitPromise=True, expression=(
            f"(all => {expression})(selector => [...document.querySelectorAll(selector)])"))
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def texts(self, selector):
        return self.value(f"all({selector!r}).map(e => e.textContent.trim())")

    def boxes(self, selector):
        return self.value(f"all({selector!r}).map(e => e.getBoundingClientRect().toJSON())")

    def click(self, selector):
        box = self.boxes(selector)[0]
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      x=box["x"] + box["width"] / 2, y=box["y"] + box["height"] / 2)


@contextmanager
def chromium(profile):
    program = shutil.which("chromium")
    assert program, "these tests need `chromium` on the PATH"
    # It reads from descriptor 3 and writes to 4, and will not start as root within its sandbox.
    with subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *FLAGS,
             f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Tab(process)
        finally:
            process.terminate()
