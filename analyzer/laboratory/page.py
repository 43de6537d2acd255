"""Building the lab's one file: its scripts, this package, the designer's game and the first finding."""

import base64
import gzip
import html
import io
import json
import re
import tarfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from string import Template

from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME
from analyzer.laboratory import payload, runtime, texts
from analyzer.laboratory.controls import View
from analyzer.laboratory.session import EXPORT, Session
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.state import OWN_KEYS, State
from analyzer.laboratory.teams import TeamText
from analyzer.settings import paths
from analyzer.settings.config import Config
from analyzer.settings.fighters import Spec
from analyzer.settings.paths import SIDES, Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.study.sweep import Sweep
from analyzer.version import __version__

_PACKAGE = Path(__file__).parents[1]
_WEB = Path(__file__).parent / "web"
_ENGINE = (
    "dice",
    "markov",
    "model",
    "mechanics",
    "games",
    "settings",
    "study",
    "questions",
    "wording",
    "files",
    "laboratory",
)
_CARRIED = "*.py", "files/starters/examples/*.toml", *(f"{name}/**/*.py" for name in _ENGINE)
_NOT_CARRIED = "questions/armoury/*.py", "questions/brawl/*.py", "wording/armoury*.py", "wording/tactics.py"
"""These answer questions that the page does not ask."""
_PATIENCE = 3.0
"""After so many seconds, the rest of the first heatmap is left for the page to draw."""


def _sources(patterns: Sequence[str]) -> set[Path]:
    return {source for pattern in patterns for source in _PACKAGE.glob(pattern)}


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
        playable = Setup(config, State.first(DEFAULT_GAME, config)).playable
        game = next((name for name in playable if name in config.rosters), None)
    chosen = config.game(DEFAULT_GAME if game is None else game)
    book = Rulebook.all_of(config, settings)[chosen.name]
    first = State.first(chosen.name, config)
    if a is None or b is None:
        a, b = first.a, first.b
    _ = Sweep.of(book, a, b).expanded
    edits = {}
    for path, value in paths.flatten(settings).items():
        name = paths.anywhere(path, config.games).path
        # A designer's stat may be named like a key of the address.
        for each in [f"{side}.{name}" for side in SIDES] if name in OWN_KEYS else [name]:
            edits[each] = payload.as_text(path, value, config)
    setup = Setup(config, replace(first, edits=edits))
    return replace(setup.state, a=_text(setup, a, "a"), b=_text(setup, b, "b"))


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _package(packed: str) -> str:
    """Return an archive of the modules that run in the page, with the payload. The same input gives the same bytes."""
    sources = sorted(_sources(_CARRIED) - _sources(_NOT_CARRIED))
    files = {f"analyzer/{source.relative_to(_PACKAGE).as_posix()}": source.read_text("utf-8") for source in sources}
    files["analyzer/__init__.py"] = ""  # The page uses none of the public names, and has no lazy_loader.
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:bz2") as archive:
        for name, text in {**files, **payload.libraries(), "payload.json": packed}.items():
            content, member = text.encode(), tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return _base64(data.getvalue())


def _import_map() -> dict[str, object]:
    """Each script stays a module of its own. One at a data: address cannot import by a relative path, so by a name."""
    imports = {}
    for source in sorted(_WEB.glob("*.js")):
        text = re.sub(r'(from )"\./', r'\1"lab/', source.read_text("utf-8"))
        imports[f"lab/{source.name}"] = f"data:text/javascript;base64,{_base64(text.encode())}"
    return {"imports": imports}


def _first_view(session: Session) -> View:
    view: View = {"map": None}
    for part in session.parts("", [(EXPORT, "")], patience=_PATIENCE):
        view |= part
    if "odds" not in view:
        raise InputError("; ".join(view["problems"].values()))
    return view


def page(config: Config, state: State, runtime_url: str | None = None) -> str:
    """The text of the lab's HTML file."""
    pyodide, packed = runtime.at(runtime_url), payload.packed(config, state)
    session = Session(packed)
    view = _first_view(session)
    data = {
        "runtime": pyodide._asdict(),
        "worker": (_WEB / "worker" / "worker.js").read_text("utf-8"),
        "gallery": session.library.listing(),
        "sources": [Path(source).name for source in config.sources],
        "version": __version__,
        "view": view,
    }
    style = "\n".join(source.read_text("utf-8") for source in sorted(_WEB.glob("*.css")))
    imports, start = json.dumps(_import_map()), 'import "lab/main.js";'
    return Template((_WEB / "page.html").read_text("utf-8")).substitute(
        policy=html.escape(runtime.policy(pyodide, [imports, start], style)),
        style=f"<style>{style}</style>",
        verdict=html.escape(view["odds"]["verdict"]),
        scripts=f'<script type="importmap">{imports}</script><script type="module">{start}</script>',
        data=_base64(gzip.compress(json.dumps(data, allow_nan=False).encode(), mtime=0)),
        package=_package(packed),
    )
