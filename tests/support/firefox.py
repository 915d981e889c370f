"""Headless Firefox, found on PATH, driven over WebDriver BiDi. Playwright cannot drive the stock build."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

_PATIENCE_S = 60
_READY = """new Promise((resolve) => {
  const check = () => (document.querySelector("main[data-ready]") ? resolve() : setTimeout(check, 20));
  check();
})"""


class Firefox:
    def __init__(self, socket):
        self._socket, self.errors = socket, []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._tab = self._call("browsingContext.getTree")["contexts"][0]["context"]
        self._call("browsingContext.setViewport", context=self._tab, viewport={"width": 1280, "height": 720})

    def open(self, path, link=""):
        for url in ("about:blank", f"{path.as_uri()}#{link}"):
            self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")
        self.evaluate(_READY)

    def evaluate(self, expression):
        """The value of JavaScript, or of the promise that it gives, by way of JSON."""
        script = f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))"
        answer = self._call(
            "script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def text(self, selector):
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).textContent")

    def click(self, selector):
        box = self.evaluate(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect()")
        move = {
            "type": "pointerMove",
            "x": round(box["x"] + box["width"] / 2),
            "y": round(box["y"] + box["height"] / 2),
        }
        self._act("pointer", move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0})

    def press(self, key):
        self._act("key", {"type": "keyDown", "value": key}, {"type": "keyUp", "value": key})

    def _act(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        self._call("input.performActions", context=self._tab, actions=[source])

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(_PATIENCE_S)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextmanager
def running_firefox(profile):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("Firefox is not on PATH")
    line = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    home = os.environ | {"HOME": str(profile)}
    with subprocess.Popen(
        line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=home
    ) as process:
        try:
            address = next(said.split()[-1] for said in process.stderr if "BiDi listening on" in said)
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
