"""A stock Firefox, driven over WebDriver BiDi. Playwright needs a build of its own."""

import itertools
import json
import re
import subprocess
import time
from contextlib import closing, contextmanager

import websocket

PATIENCE = 120
_CONTROL, _ENTER = "\ue009", "\ue007"


def _until(find, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, f"Firefox never came to {what}"
        time.sleep(0.1)
    return found


class Page:
    """`trouble` gathers the console's errors and warnings."""

    def __init__(self, socket, downloads):
        self._socket, self._downloads, self._numbers, self.trouble = socket, downloads, itertools.count(), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]
        self._send("browsingContext.setViewport", context=self._context, viewport={"width": 1400, "height": 900})

    def _send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv())).get("id") != number:
            if answer["params"]["level"] in ("warn", "error"):
                self.trouble.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def _evaluate(self, expression):
        target = {"context": self._context}
        return self._send("script.evaluate", expression=expression, target=target, awaitPromise=True)["result"]

    def _act(self, kind, actions):
        self._send(
            "input.performActions", context=self._context, actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def _keys(self, *chords):
        strokes = ([("keyDown", key) for key in chord] + [("keyUp", key) for key in chord[::-1]] for chord in chords)
        self._act("key", [{"type": kind, "value": key} for stroke in strokes for kind, key in stroke])

    def go(self, address):
        self._send("browsingContext.navigate", context=self._context, url=address, wait="complete")

    def wait_for(self, selector, text):
        read = f"document.querySelector({json.dumps(selector)})?.textContent.trim()"
        _until(lambda: self._evaluate(read).get("value") == text, f"{text} in {selector}")

    def click(self, selector):
        self._evaluate(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'nearest'}})")
        element = {"type": "element", "element": self._evaluate(f"document.querySelector({json.dumps(selector)})")}
        presses = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._act("pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": element}, *presses])

    def type(self, selector, text):
        """Over what is there."""
        self._evaluate(f"document.querySelector({json.dumps(selector)}).focus()")
        self._keys(f"{_CONTROL}a", *text.replace("\n", _ENTER))

    def pasted(self):
        """The field is fixed in view, since Firefox would scroll to it some time after the paste."""
        field = "document.body.appendChild(document.createElement('input'))"
        self._evaluate(f"Object.assign({field}.style, {{position: 'fixed', bottom: 0, left: 0}})")
        self._evaluate("document.body.lastElementChild.focus()")
        self._keys(f"{_CONTROL}v")
        return self._evaluate("document.activeElement.value")["value"]

    def downloaded(self, name):
        file = self._downloads / name
        _until(lambda: file.exists() and file.stat().st_size, name)
        return file


@contextmanager
def firefox(path, folder):
    """It looks up no names, so only this machine's own addresses answer."""
    preferences = {
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
    }
    profile, log = folder / "profile", folder / "firefox.log"
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            address = _until(lambda: re.search(r"listening on (ws://\S+)\n", log.read_text()), "listening")[1]
            with closing(websocket.create_connection(f"{address}/session", PATIENCE, suppress_origin=True)) as socket:
                yield Page(socket, folder)
        finally:
            process.terminate()
