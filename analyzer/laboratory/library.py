"""The games that the page can open, and what opening or rewriting one does to the state."""

from dataclasses import replace
from functools import cached_property

from analyzer.errors import quote, unknown
from analyzer.files.examples import examples
from analyzer.games import DEFAULT_GAME
from analyzer.laboratory import source
from analyzer.laboratory.controls import View
from analyzer.laboratory.heatmap import Heatmap
from analyzer.laboratory.payload import Payload
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.source import Source
from analyzer.laboratory.state import State
from analyzer.settings import paths
from analyzer.settings.config import Config
from analyzer.settings.paths import SIDES
from analyzer.settings.phrasing import sentence_case
from analyzer.settings.rulebook import Rulebook

FROM_DISK = "file"


def _as_written(config: Config, path: str) -> str | None:
    """None if the config has no such setting."""
    for book in Rulebook.all_of(config).values():
        place = paths.find(book.game, path)
        if place and (place.part != "gear" or place.owner in book.names[place.section]):
            return place.shown(book.value(place))
    return None


def _title(name: str) -> str:
    return "From a file" if name == FROM_DISK else sentence_case(name.replace("-", " "))


class Library:
    def __init__(self, payload: Payload) -> None:
        self._gallery, self._payload = examples(), payload

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {"": self._payload.text} | {name: one.file.read_text("utf-8") for name, one in self._gallery.items()}

    def listing(self) -> list[View]:
        own = {"value": "", "label": "This page's own game", "about": "The one that the page was made with."}
        return [
            own,
            *({"value": name, "label": _title(name), "about": one.about} for name, one in self._gallery.items()),
        ]

    def title(self, state: State) -> str:
        """Empty for the page's own game as it came."""
        if not state.opened:
            return "Rewritten" * bool(state.toml)
        return _title(state.opened) + ", rewritten" * bool(state.toml and state.opened != FROM_DISK)

    def source(self, opened: str, toml: str = "") -> Source:
        if not toml and opened not in self._texts:
            raise unknown("game of the gallery", opened, self._gallery)
        if not toml and not opened:
            return source.read(self._payload.text, tuple(self._payload.opening.edits.items()))
        return source.read(toml or self._texts[opened])

    def setup(self, state: State) -> Setup:
        return Setup(self.source(state.opened, state.toml).config, state)

    def unchanged(self, state: State) -> State:
        """As the game was opened: with no edits, and with the text that it had."""
        return replace(state, edits={}, toml="" if state.opened in self._texts else state.toml)

    def first(self, opened: str, toml: str = "", game: str = "") -> State:
        """The matchup that a game opens on. With no `game`, it is of the first that the text is about."""
        config, opening = self.source(opened, toml).config, self._payload.opening
        if not opened and not toml and game in ("", opening.game):
            return opening
        designed = (name for name, book in Rulebook.all_of(config).items() if book.is_designed)
        playable = Setup(config, State.first(DEFAULT_GAME, config)).playable
        game = game or next((name for name in playable if name in config.rosters), next(designed, DEFAULT_GAME))
        return replace(State.first(game, config), opened=opened, toml=toml)

    def rewritten(self, old: Setup, text: str, told: list[str]) -> State:
        """With a new text. Whatever else no longer fits gives way, and `told` says so."""
        config = source.read(text).config
        state = replace(old.state, toml="" if text == self._texts.get(old.state.opened) else text)
        # What is typed last wins, so an edit in the forms must not hide a change of the same setting in the text.
        state = state.without_edits(
            *(path for path in state.edits if _as_written(old.designed, path) != _as_written(config, path))
        )
        state = state.without_edits(*Setup(config, state).unknown_paths)
        if state.game not in Setup(config, state).playable:
            told.append("These rules have no gang fights, so this is a duel.")
            return replace(self.first(state.opened, state.toml, DEFAULT_GAME), edits=state.edits)
        before, first = State.first(state.game, old.designed), State.first(state.game, config)
        if (state.a, state.b) == (before.a, before.b):
            state = replace(state, a=first.a, b=first.b)
        for side in SIDES:
            if side in Setup(config, state).problems and state.text_of(side) != first.text_of(side):
                told.append(f"These rules have no {quote(state.text_of(side))}, so {side.upper()} is somebody else.")
                state = state.with_own({side: first.text_of(side)})
        if Heatmap(Setup(config, state)).problems:
            state = replace(state, x="", xs="", y="", ys="", show="")
        return state
