"""The lab in Chromium, on a Pyodide that is served from this machine. `make test` installs its parts."""

import hashlib
import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

MODULES = Path(__file__).parents[2] / "node_modules"
# Every name but the loopback's fails to resolve, also for a worker and for Chromium's own errands.
STAY_HERE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-quic"]
PATIENCE = 60_000


def numpy_wheel():
    return next(MODULES.glob(".numpy/numpy-*.whl"), None)


def _lock():
    """The npm package has Pyodide's list of packages, but none of them. So numpy's entry is pointed at PyPI's wheel."""
    lock, wheel = json.loads((MODULES / "pyodide" / "pyodide-lock.json").read_text()), numpy_wheel()
    ours = {"file_name": wheel.name, "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest()}
    lock["packages"] = {"numpy": lock["packages"]["numpy"] | ours}
    return json.dumps(lock).encode()


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = {".mjs": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012 - as in the base class.

    def translate_path(self, path):
        return str(numpy_wheel()) if path.endswith(".whl") else super().translate_path(path)

    def do_GET(self):
        if not self.path.endswith("pyodide-lock.json"):
            super().do_GET()
            return
        self.send_response(200)
        self.end_headers()
        self.wfile.write(_lock())

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def served_runtime():
    """Yields the address to pass as `runtime`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=MODULES / "pyodide")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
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
        page.on("dialog", lambda dialog: self.trouble.append(dialog.message) or dialog.dismiss())
        page.on("request", lambda request: request.url.startswith(own) or self.trouble.append(request.url))

    def settle(self):
        self.page.wait_for_selector("main[data-status=live][data-working=false]")

    def field(self, key):
        return self.page.locator(f'[id="field-{key.replace(" ", "_")}"]')

    def message(self, key):
        return self.page.locator(f'[id="field-{key.replace(" ", "_")}-message"]')

    def type(self, key, text, *, wait=True):
        self.field(key).fill(text)
        self.field(key).press("Enter")
        if wait:
            self.settle()

    def choose(self, key, value, *, wait=True):
        self.field(key).select_option(value)
        if wait:
            self.settle()

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()
        self.settle()

    def unfold(self, item):
        self.page.locator(".item-head", has=self.page.get_by_text(item, exact=True)).click()

    def travel(self, script, argument=None):
        """Run a script that changes the address, and wait until the page has followed."""
        moved = "new Promise(done => addEventListener('hashchange', () => done(), {once: true}))"
        self.page.evaluate(f"argument => {{ const moved = {moved}; {script}; return moved; }}", argument)
        self.settle()

    def follow(self, address):
        self.travel("location.hash = argument", address)

    def column(self, name):
        """One column of the table of outcomes, by outcome."""
        cells = f"row => [row.dataset.column, row.querySelector('.{name}').textContent]"
        return dict(self.page.eval_on_selector_all("#outcomes tr[data-column]", f"rows => rows.map({cells})"))
