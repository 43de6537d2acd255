"""A state with its game read: as much of it as is sound, and the library's word on the rest."""

from dataclasses import replace
from functools import cached_property

from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME, GANG
from analyzer.laboratory import source
from analyzer.laboratory.notes import gathering, noted
from analyzer.laboratory.source import Source
from analyzer.laboratory.state import FROM_DISK, State
from analyzer.settings import paths
from analyzer.settings.catalogue import why_no_gangs
from analyzer.settings.paths import SIDES, Place
from analyzer.settings.rulebook import Rulebook
from analyzer.study.effort import Effort, whole
from analyzer.study.sweep import Sweep

MOST_TRIALS = 1_000_000_000
_MOST_SEED = 2**63 - 1


def playable(game_source: Source) -> list[str]:
    """Return the games of a text, without gang fights if its steps rule them out."""
    games = list(game_source.books)
    if why_no_gangs(game_source.books[DEFAULT_GAME]):
        games.remove(GANG)
    return games


class Setup:
    """`problems` holds errors by the key of their field. While there is one, there is no `sweep`."""

    def __init__(self, state: State, game_source: Source, as_opened: Source) -> None:
        self.state, self.source, self.as_opened = state, game_source, as_opened
        self.config = game_source.config
        self.problems: dict[str, InputError] = {}
        self.game = self.config.game(DEFAULT_GAME)
        with noted(self.problems, "game"):
            self.game = self.config.game(state.game)
        self.showcase = self.game.showcase
        self.book = Rulebook.open(self.game, self.config)
        self.terms = self.book.terms
        self.effort = self._effort()
        self.story_seed = self.effort.seed
        with noted(self.problems, "story"):
            self.story_seed = whole("story", state.story or self.effort.seed, 0, _MOST_SEED)
        self.notes: list[str] = []
        """The library's warnings about the sides' texts."""
        with gathering(self.notes):
            self.sweep = self._sweep()

    def _effort(self) -> Effort:
        effort = Effort(trials=self.showcase.trials)
        with noted(self.problems, "trials"):
            effort = replace(effort, trials=whole("trials", self.state.trials or effort.trials, 1, MOST_TRIALS))
        with noted(self.problems, "seed"):
            effort = replace(effort, seed=whole("seed", self.state.seed or 0, 0, _MOST_SEED))
        return effort

    def _sweep(self) -> Sweep | None:
        for side in SIDES:
            with noted(self.problems, side):
                self.book.side(self.book.character(self.state.text_of(side), side), side, self.terms)
        return None if self.problems else Sweep.of(self.book, self.state.a, self.state.b)

    def place_of(self, path: str) -> Place:
        """Return the place of a path in this game, or else in another game of the same text."""
        return paths.find(self.game, path) or paths.anywhere(path, self.config.games)

    def with_state(self, state: State) -> "Setup":
        """Return the setup of another state, which has the same text."""
        return Setup(state, self.source, self.as_opened)

    def with_sides(self, a: str, b: str) -> "Setup":
        return self.with_state(replace(self.state, a=a, b=b))

    def with_text(self, text: str) -> "Setup":
        """Return the setup with another text for the game, or raise BadText."""
        is_a_file = self.state.opened == FROM_DISK
        if text == self.as_opened.text:
            state = replace(self.state, toml=text if is_a_file else "", as_opened="")
            return Setup(state, self.as_opened, self.as_opened)
        state = replace(self.state, toml=text, as_opened=self.as_opened.text if is_a_file else "")
        return Setup(state, source.read(text), self.as_opened)

    @cached_property
    def unedited(self) -> "Setup":
        """The same sides in the game as it was opened."""
        return self.with_text(self.as_opened.text)
