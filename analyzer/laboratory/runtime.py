"""The Pyodide that the page fetches, and the policy which lets it fetch nothing else."""

import base64
import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote as escaped
from urllib.parse import urlsplit

from analyzer.errors import InputError, quote

PYODIDE = "314.0.8"
LOCK = "pyodide-lock.json"
HASHES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    LOCK: "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
"""The SHA-256 of the files of Pyodide's npm package. The lock file has that of numpy's wheel."""


class Runtime(NamedTuple):
    """A copy of Pyodide. Its folders are web addresses, or paths from the page."""

    core: str
    wheels: str
    hashes: dict[str, str]
    """By the name of a file in `core`. An empty one is not checked."""


_CDN = Runtime(
    f"https://cdn.jsdelivr.net/npm/pyodide@{PYODIDE}/", f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/", HASHES
)


def at(url: str | None) -> Runtime:
    """Return the copy at this address, or else the CDN's. One's own may have another numpy, so its lock is trusted."""
    if url is None:
        return _CDN
    try:
        parts = urlsplit(url.strip())
        on_the_web = parts.scheme in ("http", "https") and bool(parts.hostname)
        beside_the_page = bool(parts.path) and not parts.scheme
        sound = (on_the_web or beside_the_page) and not parts.query and not parts.fragment
    except ValueError:
        sound = False
    if not sound:
        raise InputError(f"runtime must be the http or https address of a folder of Pyodide, not {quote(url)}")
    folder = url.strip().removesuffix("pyodide.mjs").removesuffix("pyodide.js").rstrip("/") + "/"
    return Runtime(folder, folder, HASHES | {LOCK: ""})


def _allowed(folder: str) -> str:
    """Return a folder as a content security policy names it."""
    parts = urlsplit(folder)
    if not parts.netloc:
        return "'self'"
    if not re.fullmatch(r"[a-zA-Z0-9.-]+(:[0-9]+)?", parts.netloc):  # A policy cannot name an IPv6 address.
        return f"{parts.scheme or 'https'}:"
    scheme = f"{parts.scheme}://" if parts.scheme else ""
    return scheme + parts.netloc + escaped(parts.path, "/@%")


def _hashed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def policy(runtime: Runtime, scripts: Iterable[str], style: str) -> str:
    """Return the content security policy of a page with these inline scripts and this style."""
    return "; ".join(
        [
            "default-src 'none'",
            f"connect-src {' '.join(dict.fromkeys(map(_allowed, (runtime.core, runtime.wheels))))}",
            f"script-src {' '.join(map(_hashed, scripts))} data: 'wasm-unsafe-eval'",
            "worker-src blob: data:",
            f"style-src {_hashed(style)}",
            "img-src data:",
            "base-uri 'none'",
            "form-action 'none'",
        ]
    )
