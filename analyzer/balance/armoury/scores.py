"""The score of each build against each other, solved only when it is needed. Prices do not change it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.games.protocol import Game
from analyzer.model.matchups import AnyTerms, Batch
from analyzer.study import solving
from analyzer.study.runner import Runner

Numbers = NDArray[np.intp]
"""Some builds, by their numbers."""
Values = NDArray[np.float64]

_FIGHTS_WORTH_A_CALL = 12_000


class Scores:
    """A build is *known* once he has met every other. From a fair start, his score and his foe's add up to 1."""

    def __init__(self, game: Game, terms: AnyTerms, sides: Sequence[Any], runner: Runner) -> None:
        self._game, self._terms, self.sides, self._runner = game, terms, sides, runner
        self.known = np.zeros(len(sides), bool)
        self._rows: dict[int, Values] = {}

    @property
    def at_once(self) -> int:
        """How many builds are worth getting to know together."""
        return max(1, _FIGHTS_WORTH_A_CALL // len(self.sides))

    def among(self, builds: Numbers) -> "Scores":
        """For just these builds, numbered afresh."""
        return Scores(self._game, self._terms, [self.sides[build] for build in builds], self._runner)

    def learn(self, builds: Numbers) -> None:
        new = np.unique(builds[~self.known[builds]])
        if not new.size:
            return
        everyone = np.arange(len(self.sides))
        batch = Batch(self._terms, self.sides, new.repeat(everyone.size), np.tile(everyone, new.size))
        solving.vet(self._game, [batch], exact=True, advise=False)
        won, _, undecided = solving.verdicts(
            self._game, solving.solve(self._game, [batch], self._runner, verdict_only=True)
        )
        self._rows.update(zip(new.tolist(), (won + undecided / 2).reshape(new.size, -1), strict=True))
        self.known[new] = True

    def table(self, builds: Numbers, foes: Numbers) -> Values:
        """Shape (builds, foes)."""
        self.learn(builds)
        return np.array([self._rows[build][foes] for build in builds.tolist()])

    def of_a_list(self, builds: Numbers, shares: Values) -> Values:
        """The score of this mix against each build."""
        self.learn(builds)
        total: Values = shares @ np.array([self._rows[build] for build in builds.tolist()])
        return total
