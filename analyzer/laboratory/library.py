"""The games that the page can open, and what opening one, or rewriting its text, does to the sides."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from analyzer.errors import unknown
from analyzer.files.examples import examples
from analyzer.games import DEFAULT_GAME
from analyzer.laboratory import changes, source
from analyzer.laboratory.controls import View
from analyzer.laboratory.payload import Payload
from analyzer.laboratory.setup import Setup, playable
from analyzer.laboratory.source import Source
from analyzer.laboratory.state import FROM_DISK, State
from analyzer.settings import paths
from analyzer.settings.phrasing import sentence_case

_EARLIER = Path(__file__).parent / "earlier"
"""NAME.RELEASE.toml is a game of the gallery as a release had it. Links name such a game, and do not hold its text."""


def _title(name: str) -> str:
    return "From a file" if name == FROM_DISK else sentence_case(name.replace("-", " "))


def _main_game(game_source: Source) -> str:
    """Return the first game that a text has a roster for, or else the first that it has rules for."""
    with_a_roster = [game for game in playable(game_source) if game in game_source.config.rosters]
    designed = [game for game, book in game_source.books.items() if book.is_designed]
    return [*with_a_roster, *designed, DEFAULT_GAME][0]


class Library:
    """The page's own game, whose name is empty, and those of the gallery."""

    def __init__(self, payload: Payload) -> None:
        self._gallery, self._payload = examples(), payload

    def listing(self) -> list[View]:
        own: View = {"value": "", "label": "This page's own game", "about": "The one that the page was made with."}
        others: list[View] = [
            {"value": name, "label": _title(name), "about": example.about} for name, example in self._gallery.items()
        ]
        return [own, *others]

    def has(self, name: str) -> bool:
        return not name or name in self._gallery

    def earlier_text(self, name: str, digest: str) -> str:
        """Return the text that a game of the gallery had when a link was made, if it has changed since."""
        if name not in self._gallery:
            return ""
        texts = (file.read_text("utf-8") for file in sorted(_EARLIER.glob(f"{name}.*.toml")))
        return next((text for text in texts if source.read(text).digest == digest), "")

    def title(self, state: State) -> str:
        """Return the name of the state's game, which is empty for the page's own as it came."""
        is_edited = bool(state.as_opened if state.opened == FROM_DISK else state.toml)
        if not state.opened:
            return "Edited" if is_edited else ""
        return f"{_title(state.opened)}, edited" if is_edited else _title(state.opened)

    @cached_property
    def _own(self) -> Source:
        return source.read(self._payload.text, tuple(self._payload.settings.items()))

    def _as_opened(self, state: State) -> Source:
        if state.opened == FROM_DISK:
            return source.read(state.as_opened or state.toml)
        if not state.opened:
            return self._own
        if state.opened not in self._gallery:
            raise unknown("game of the gallery", state.opened, self._gallery)
        return source.read(self._gallery[state.opened].file.read_text("utf-8"))

    def source(self, state: State) -> Source:
        return source.read(state.toml) if state.toml else self._as_opened(state)

    def setup(self, state: State) -> Setup:
        return Setup(state, self.source(state), self._as_opened(state))

    @cached_property
    def opening(self) -> Setup:
        """What the page opens on: its own game, with the settings that it was made with written in."""
        setup = self.setup(self._payload.opening)
        for_this_game = paths.for_game(setup.game, self._payload.settings, setup.config.games)
        settings = {
            path: raw
            for path, raw in self._payload.settings.items()
            if path in for_this_game or not changes.is_of_a_side(setup, path)
        }
        return changes.with_settings(setup, settings)

    def first(self, opened: str, file: str = "", game: str = "") -> Setup:
        """Return the matchup that a game of the library opens on, or that the text of a `file` does."""
        if not opened and game in ("", self._payload.opening.game):
            return self.opening
        text = State(game, "", "", opened=opened, toml=file)
        game_source = self.source(text)
        return self.setup(State.first(game or _main_game(game_source), game_source.config).with_text_of(text))


def rewritten(setup: Setup, text: str) -> Setup:
    """Return the setup with a text that was typed, or raise BadText.

    Sides that the reader chose stay, even if the text has no room for them now: he may be halfway through a word.
    """
    after, state = setup.with_text(text), setup.state
    old_first, new_first = State.first(state.game, setup.config), State.first(state.game, after.config)
    if (state.a, state.b) == (old_first.a, old_first.b):
        return after.with_state(replace(after.state, a=new_first.a, b=new_first.b))
    return after
