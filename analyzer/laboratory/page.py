"""Building the lab's one file: its scripts, this package, the designer's game and the first finding."""

import base64
import gzip
import html
import io
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

from analyzer.errors import InputError, quote
from analyzer.games import DEFAULT_GAME
from analyzer.laboratory import payload, texts
from analyzer.laboratory.controls import View
from analyzer.laboratory.session import Session
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.state import State
from analyzer.laboratory.teams import TeamText
from analyzer.settings import paths
from analyzer.settings.config import Config
from analyzer.settings.fighters import Spec
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.study.sweep import Sweep
from analyzer.version import __version__

PYODIDE = "314.0.8"
RUNTIME = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"

_PACKAGE = Path(__file__).parents[1]
_WEB = Path(__file__).parent / "web"
_ENGINE = "dice", "markov", "model", "mechanics", "games", "settings", "study", "files", "present", "laboratory"
_CARRIED = "*.py", *(f"{name}/**/*.py" for name in _ENGINE)
_PATIENCE = 6.0
"""A first heatmap that would take more seconds than this is left for the page to draw."""


def _runtime(url: str | None) -> str:
    """The folder that holds pyodide.mjs: a web address, or a path from the page."""
    if url is None:
        return RUNTIME
    try:
        parts = urlsplit(url.strip())
        on_the_web = parts.scheme in ("http", "https") and bool(parts.hostname)
        sound = (on_the_web or bool(parts.path and not parts.scheme)) and not (parts.query or parts.fragment)
    except ValueError:
        sound = False
    if not sound:
        raise InputError(f"runtime must be the http or https address of a folder of Pyodide, not {quote(url)}")
    return url.strip().removesuffix("pyodide.mjs").removesuffix("pyodide.js").rstrip("/") + "/"


def _text(setup: Setup, spec: Spec, side: str) -> str:
    if setup.book.members and not isinstance(spec, str):
        return TeamText(setup, side, spec).text
    return texts.of_spec(setup.book, spec, side)


def opening(
    config: Config, settings: Settings | None, game: str | None = None, a: Spec | None = None, b: Spec | None = None
) -> State:
    """With no sides given, they are the first two of the roster, or else the game's own example."""
    if (a is None) != (b is None):
        raise InputError("give both sides, or neither")
    if game is None and a is None:
        game = next((name for name in config.games if name in config.rosters), None)
    chosen = config.game(DEFAULT_GAME if game is None else game)
    book = Rulebook.all_of(config, settings)[chosen.name]
    first = State.first(chosen.name, config)
    if a is None or b is None:
        a, b = first.a, first.b
    _ = Sweep.of(book, a, b).expanded
    edits = {
        paths.anywhere(path, config.games).path: payload.as_text(path, value, config)
        for path, value in paths.flatten(settings).items()
    }
    setup = Setup(config, replace(first, edits=edits))
    return replace(setup.state, a=_text(setup, a, "a"), b=_text(setup, b, "b"))


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _package(packed: str) -> str:
    """A zip of the modules that run in the page, with the payload. The same input gives the same bytes."""
    sources = sorted(source for pattern in _CARRIED for source in _PACKAGE.glob(pattern))
    files = {f"analyzer/{source.relative_to(_PACKAGE).as_posix()}": source.read_text("utf-8") for source in sources}
    files["analyzer/__init__.py"] = ""  # The page uses none of the public names, and has no lazy_loader.
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in {**files, **payload.libraries(), "payload.json": packed}.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return _base64(data.getvalue())


def _import_map() -> dict[str, object]:
    """Each script stays a module of its own. One at a data: address cannot import by a relative path, so by a name."""
    imports = {}
    for source in sorted(_WEB.glob("*.js")):
        text = re.sub(r'(from )"\./', r'\1"lab/', source.read_text("utf-8"))
        imports[f"lab/{source.name}"] = f"data:text/javascript;base64,{_base64(text.encode())}"
    return {"imports": imports}


def _first_view(packed: str) -> View:
    view: View = {"map": None}
    for part in Session(packed).parts("", patience=_PATIENCE):
        view |= part
    if "odds" not in view:
        raise InputError("; ".join(view["problems"].values()))
    return view


def page(config: Config, state: State, runtime: str | None = None) -> str:
    """The text of the lab's HTML file."""
    address, packed = _runtime(runtime), payload.packed(config, state)
    view = _first_view(packed)
    data = {
        "runtime": address,
        "worker": (_WEB / "worker" / "worker.js").read_text("utf-8"),
        "sources": [Path(source).name for source in config.sources],
        "version": __version__,
        "view": view,
    }
    return Template((_WEB / "page.html").read_text("utf-8")).substitute(
        style="\n".join(source.read_text("utf-8") for source in sorted(_WEB.glob("*.css"))),
        verdict=html.escape(view["odds"]["verdict"]),
        imports=json.dumps(_import_map()),
        data=_base64(gzip.compress(json.dumps(data, allow_nan=False).encode(), mtime=0)),
        package=_package(packed),
    )
