"""Building the lab's one file: its scripts, this package, the designer's game and the first finding."""

import base64
import gzip
import html
import io
import json
import re
import tarfile
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from string import Template
from typing import NamedTuple
from urllib.parse import urlencode

from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME
from analyzer.laboratory import payload, runtime, texts
from analyzer.laboratory.controls import View
from analyzer.laboratory.session import Question, Session
from analyzer.laboratory.setup import Setup, playable
from analyzer.laboratory.source import Source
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
_NOT_CARRIED = ("api", "cli", "plots", "reporting")
"""The packages that the page has no use for."""
_LIBRARIES = ("tomli", "tomli_w", "tomlkit")
"""They are pure Python, and ride in the page. Pyodide brings numpy."""
_PATIENCE = 3.0
"""After so many seconds, the rest of the first heatmap is left for the page to draw."""


class Opening(NamedTuple):
    state: State
    settings: dict[str, str]

    @property
    def address(self) -> str:
        """A link with no seal, whose values the report may change."""
        pairs = {}
        for path, raw in self.settings.items():
            is_a_stat_named_like_a_key = path in OWN_KEYS
            for key in [f"{side}.{path}" for side in SIDES] if is_a_stat_named_like_a_key else [path]:
                pairs[key] = raw
        return "&".join(filter(None, [self.state.address, urlencode(pairs, safe=",:")]))


def _text(setup: Setup, spec: Spec, side: str) -> str:
    """Return the text of a side, which may have come as a Python object."""
    if setup.book.members and not isinstance(spec, str):
        return TeamText(setup, side, spec).text
    return texts.of_spec(setup.book, spec, side)


def opening(
    config: Config, settings: Settings | None, game: str | None = None, a: Spec | None = None, b: Spec | None = None
) -> Opening:
    """Return what the page opens on. With no sides given, it is the first two of the roster, or else an example."""
    if (a is None) != (b is None):
        raise InputError("give both sides, or neither")
    if game is None and a is None:
        game = next((name for name in playable(Source("", config)) if name in config.rosters), None)
    first = State.first(config.game(DEFAULT_GAME if game is None else game).name, config)
    if a is None or b is None:
        a, b = first.a, first.b
    _ = Sweep.of(Rulebook.all_of(config, settings)[first.game], a, b).expanded  # It refuses any bad input.

    typed = payload.as_typed(paths.flatten(settings), config)
    of_gear = {path: raw for path, raw in typed.items() if paths.anywhere(path, config.games).part == "gear"}
    with_that_gear = Source("", replace(config, settings={**config.settings, **of_gear}))
    setup = Setup(first, with_that_gear, with_that_gear)
    return Opening(replace(first, a=_text(setup, a, "a"), b=_text(setup, b, "b")), typed)


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _modules() -> dict[str, str]:
    """Return the files that run in the page, and the libraries' licences, by their names there."""
    files = {}
    patterns = "**/*.py", "files/starters/examples/*.toml", "laboratory/earlier/*.toml"
    for source in sorted(file for pattern in patterns for file in _PACKAGE.glob(pattern)):
        name = source.relative_to(_PACKAGE)
        if name.parts[0] not in _NOT_CARRIED:
            files[f"analyzer/{name.as_posix()}"] = source.read_text("utf-8")
    files["analyzer/__init__.py"] = ""  # The page uses none of the public names, and has no lazy_loader.
    for library in _LIBRARIES:
        for file in sorted(metadata.files(library) or ()):
            if file.suffix == ".py" or file.name == "LICENSE":
                files[f"{library}/{file.name}"] = file.read_text("utf-8")
    return files


def _archive(packed: str) -> str:
    """Return the modules and the payload as one archive. The same input gives the same bytes."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:bz2") as archive:
        for name, text in {**_modules(), "payload.json": packed}.items():
            content, member = text.encode(), tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return _base64(data.getvalue())


def _import_map() -> dict[str, object]:
    """Return each script as a module of its own. One at a data: address cannot import by a path, but can by a name."""
    imports = {}
    for source in sorted(_WEB.glob("*.js")):
        text = re.sub(r'(from )"\./', r'\1"lab/', source.read_text("utf-8"))
        imports[f"lab/{source.name}"] = f"data:text/javascript;base64,{_base64(text.encode())}"
    return {"imports": imports}


def _first_view(session: Session) -> tuple[View, str]:
    """Return all that the page shows before its engine has loaded, and its verdict."""
    view: View = {"map": None}
    for part in session.parts(Question(""), _PATIENCE):
        view |= part
    odds, problems = view.get("odds"), view["problems"]
    if not isinstance(odds, dict):
        assert isinstance(problems, dict)
        raise InputError("; ".join(message["text"] for messages in problems.values() for message in messages))
    return view, odds["verdict"]


def page(config: Config, first: Opening, runtime_url: str | None = None) -> str:
    """Return the text of the lab's HTML file."""
    pyodide, packed = runtime.at(runtime_url), payload.packed(config, first.state, first.settings)
    session = Session(packed)
    view, verdict = _first_view(session)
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
        verdict=html.escape(verdict),
        scripts=f'<script type="importmap">{imports}</script><script type="module">{start}</script>',
        data=_base64(gzip.compress(json.dumps(data, allow_nan=False).encode(), mtime=0)),
        package=_archive(packed),
    )
