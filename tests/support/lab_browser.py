"""The lab in a browser, on a Pyodide that is served from this machine. `make test` installs its parts."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

MODULES = Path(__file__).parents[2] / "node_modules"
# Every name but the loopback's fails to resolve, also for a worker and for Chromium's own errands.
STAY_HERE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-quic"]
PATIENCE = 120_000


def numpy_wheel():
    return next(MODULES.glob(".numpy/numpy-*.whl"), None)


def _lock():
    """The npm package has Pyodide's list of packages, but none of them. So numpy's entry is pointed at PyPI's wheel."""
    lock, wheel = json.loads((MODULES / "pyodide" / "pyodide-lock.json").read_text()), numpy_wheel()
    ours = {"file_name": wheel.name, "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest()}
    lock["packages"] = {"numpy": lock["packages"]["numpy"] | ours}
    return json.dumps(lock).encode()


def runtime_files():
    """By name, those that the manual lists."""
    core = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
    files = {file.name: file.read_bytes() for file in (*(MODULES / "pyodide" / name for name in core), numpy_wheel())}
    return files | {"pyodide-lock.json": _lock()}


@contextmanager
def served(files):
    """Yields the address of a folder that has these files. It gives only a page its right type, as a careless host."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.removeprefix("/")
            self.send_response(200 if name in files else 404)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.send_header("Content-Type", "text/html" if name.endswith(".html") else "application/octet-stream")
            self.end_headers()
            with suppress(ConnectionError):  # The page was closed.
                self.wfile.write(files.get(name, b""))

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


class LabPage:
    """What a user does in the lab. `trouble` gathers console errors, dialogs, and requests for anywhere else."""

    def __init__(self, page, runtime):
        self.page, self.trouble = page, []
        own = ("data:", "blob:", "file:", runtime)
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda said: said.type in ("error", "warning") and self.trouble.append(said.text))
        page.on("pageerror", lambda error: self.trouble.append(error))
        page.on("dialog", self._answer)
        page.on("request", lambda request: request.url.startswith(own) or self.trouble.append(request.url))

    def _answer(self, dialog):
        if dialog.type == "beforeunload":
            dialog.accept()
        else:
            self.trouble.append(dialog.message)
            dialog.dismiss()

    def settle(self):
        self.page.wait_for_selector("main[data-status=live][data-working=false]")

    def field(self, key):
        return self.page.locator(f'[id="field-{key.replace(" ", "_")}"]')

    def message(self, key):
        return self.page.locator(f'[id="field-{key.replace(" ", "_")}-message"]')

    def type(self, key, text):
        self.field(key).fill(text)
        self.field(key).press("Enter")
        self.settle()

    def write(self, text):
        """Type a whole text in Write, and leave the editor, which plays it without the usual pause."""
        self.field("toml").fill(text)
        self.field("toml").blur()
        self.settle()

    @property
    def text(self):
        """The game's text, as Write shows it."""
        self.press("Write", "tab")
        return self.page.locator("textarea").input_value()

    def choose(self, key, value):
        self.page.locator(f'[name="field-{key}"][value="{value}"]').click()
        self.settle()

    def add(self, key, value):
        self.field(key).click()
        self.page.locator(f'.additions [data-value="{value}"]').click()
        self.settle()

    def tap(self, name):
        """As on an iPhone, where a button does not take the focus from a field. Returns what the page then says."""
        self.page.get_by_role("button", name=name, exact=True).dispatch_event("click")
        return self.page.inner_text(".toast:not(:empty)")

    def copied(self, name):
        assert " is copied" in self.tap(name)
        return self.page.evaluate("navigator.clipboard.readText()")

    def saved(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return Path(download.value.path()).read_bytes()

    def open(self, file):
        self.press("Open…")
        before = self.page.evaluate("history.state?.step")
        self.page.set_input_files("#file", file)
        self.page.wait_for_function("step => history.state?.step !== step", arg=before)
        self.settle()

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=role != "tab").click()  # A tab with a mistake has a mark.
        self.settle()

    def ask(self, way, name):
        """Press a button about the prices, under `armoury` or `warband`."""
        self.page.locator(f"#prices-{way}").get_by_role("button", name=name).click()
        self.settle()

    def unfold(self, item):
        self.page.locator(".item-head", has=self.page.get_by_text(item, exact=True)).click()

    def travel(self, script, argument=None):
        """Run a script that changes the address, and wait until the page has followed."""
        moved = "new Promise(done => addEventListener('popstate', () => done(), {once: true}))"
        self.page.evaluate(f"argument => {{ const moved = {moved}; {script}; return moved; }}", argument)
        self.settle()

    def follow(self, address):
        self.travel("location.hash = argument", address)

    def column(self, name):
        """One column of the table of outcomes, by outcome."""
        cells = f"row => [row.dataset.column, row.querySelector('.{name}').textContent]"
        return dict(self.page.eval_on_selector_all("#outcomes tr[data-column]", f"rows => rows.map({cells})"))
