"""A state under the designer's config: as much of it as is sound, and the library's word on the rest."""

from dataclasses import replace
from typing import Any

from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME, GANG
from analyzer.laboratory.notes import gathering, noted
from analyzer.laboratory.state import State
from analyzer.model.matchups import AnyTerms
from analyzer.settings import paths
from analyzer.settings.config import Config
from analyzer.settings.paths import SIDES, Place
from analyzer.settings.rulebook import Rulebook
from analyzer.study.effort import Effort, whole
from analyzer.study.sweep import Sweep

MOST_TRIALS = 1_000_000_000
_MOST_SEED = 2**63 - 1


class Setup:
    """`problems` holds errors by the key of their field. While there is one, there is no `sweep`."""

    def __init__(self, designed: Config, state: State) -> None:
        self.designed, self.state = designed, state
        self.problems: dict[str, InputError] = {}
        self.unknown_paths: list[str] = []
        self.terms: AnyTerms | None = None
        self.game = designed.game(DEFAULT_GAME)
        with noted(self.problems, "game"):
            self.game = designed.game(state.game)
        self.showcase = self.game.showcase
        self.unedited = Rulebook.open(self.game, designed)
        self.book = self._edited_book()
        self.effort = self._effort()
        self.story_seed = self.effort.seed
        with noted(self.problems, "story"):
            self.story_seed = whole("story", state.story or self.effort.seed, 0, _MOST_SEED)
        self.notes: list[str] = []
        """The library's warnings about the sides' texts."""
        with gathering(self.notes):
            self._check_matchup()
            self.sweep = None if self.problems else Sweep.of(self.book, state.a, state.b)

    def place_of(self, path: str) -> Place:
        """An edit may be for another game. It is then kept for that one."""
        return paths.find(self.game, path) or paths.anywhere(path, self.designed.games)

    def _edited_book(self) -> Rulebook:
        """Edits join the config, as in the copied TOML. Those of a side are settings, which win over its text."""
        filed: dict[str, Any] = {}
        given: dict[str, Any] = {}
        for path, raw in self.state.edits.items():
            self.unknown_paths.append(path)
            with noted(self.problems, path):
                place = self.place_of(path)
                self.unknown_paths.pop()
                (given if place.part == "fighter" else filed)[place.path] = place.parse(raw)
        config = replace(self.designed, settings={**self.designed.settings, **filed})
        return Rulebook.open(self.game, config, paths.for_game(self.game, given, config.games))

    def _effort(self) -> Effort:
        effort = Effort(trials=self.showcase.trials)
        with noted(self.problems, "trials"):
            effort = replace(effort, trials=whole("trials", self.state.trials or effort.trials, 1, MOST_TRIALS))
        with noted(self.problems, "seed"):
            effort = replace(effort, seed=whole("seed", self.state.seed or 0, 0, _MOST_SEED))
        return effort

    def _check_matchup(self) -> None:
        try:
            terms = self.book.terms
            if not all(paths.find(self.game, path) for path in self.state.edits if path not in self.problems):
                for game in self.designed.games.values():  # A config opens only if every game in it is sound.
                    _ = Rulebook.open(game, self.book.config).terms
        except InputError as error:
            self.problems.setdefault(self._blamed(error), error)
            return
        self.terms = terms
        for side in SIDES:
            with noted(self.problems, side):
                self.book.side(self.book.character(self.state.text_of(side), side), side, terms)

    def _blamed(self, error: InputError) -> str:
        """Return the field for settings that do not go together. The error has the path of one, or that of its gear."""
        path = error.path or "game"
        return next((edit for edit in self.state.edits if edit.startswith(f"{path}.")), path)

    @property
    def playable(self) -> list[str]:
        """The games, less gang fights if the steps rule them out."""
        games = list(self.designed.games)
        if self.designed.mechanic and not Rulebook.open(self.designed.game(DEFAULT_GAME), self.designed).allows_gangs:
            games.remove(GANG)
        return games

    @property
    def question(self) -> tuple[object, ...]:
        """Setups with the same question have the same odds."""
        return self.game.name, self.state.a, self.state.b, self.book.changed(), self.effort
