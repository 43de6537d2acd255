"""The score of each build against each other, solved only when it is needed. Prices do not change it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.games.protocol import Game
from analyzer.markov.graph import Numbering
from analyzer.model.matchups import AnyTerms, Batch
from analyzer.study import finding
from analyzer.study.runner import Runner

Numbers = NDArray[np.intp]
"""Some builds, by their numbers."""
Values = NDArray[np.float64]

_FIGHTS_WORTH_A_CALL = 12_000
_SAME = 1e-12


class Scores:
    """A build is *known* once he has met every other. Either may be A, so his score and his foe's add up to 1.

    Builds who bring the same numbers to a fight are of one *kind*, and are solved once.
    """

    def __init__(self, game: Game, situations: Mapping[AnyTerms, float], sides: Sequence[Any], runner: Runner) -> None:
        self._game, self._situations, self._runner = game, situations, runner
        kinds = Numbering[Any]()
        self._kind, self._sides = kinds.of(sides), kinds.states
        self._rows: dict[int, Values] = {}
        self.known = np.zeros(len(sides), bool)

    @property
    def at_once(self) -> int:
        """How many builds are worth getting to know together."""
        return max(1, _FIGHTS_WORTH_A_CALL // len(self._sides))

    def among(self, builds: Numbers) -> "Scores":
        """For just these builds, numbered afresh."""
        return Scores(self._game, self._situations, [self._sides[kind] for kind in self._kind[builds]], self._runner)

    def _duels(self, kinds: Numbers, foes: Numbers) -> Values:
        """By pair."""
        batches, weights = [], []
        for terms, chance in self._situations.items():
            ways = [(kinds, foes)] if self._game.even_handed(terms) else [(kinds, foes), (foes, kinds)]
            batches.append(Batch(terms, self._sides, *np.concatenate(ways, axis=1)))
            weights += [chance] if len(ways) == 1 else [chance / 2, -chance / 2]
        won, lost, _ = finding.find(self._game, batches, finding.EXACTLY, self._runner, verdict_only=True).verdicts
        scores: Values = 0.5 + np.array(weights) @ (won - lost).reshape(len(weights), -1) / 2
        return scores

    def alike(self, builds: Numbers, others: Numbers, foes: Numbers) -> NDArray[np.bool_]:
        """For each build and the other beside him, whether they fare the same against each of the foes."""
        alike, pairs = np.ones(builds.size, bool), self._kind[np.array([builds, others])]
        for some in np.split(self._kind[foes], [1, 4]):  # The first few foes tell most pairs apart.
            if (open_ := np.flatnonzero(alike & (pairs[0] != pairs[1]))).size and some.size:
                kinds, place = np.unique(pairs[:, open_], return_inverse=True)
                rows = self._duels(kinds.repeat(some.size), np.tile(some, kinds.size)).reshape(kinds.size, -1)
                one, other = rows[place.reshape(2, -1)]
                alike[open_] = np.abs(one - other).max(1) < _SAME
        return alike

    def learn(self, builds: Numbers) -> None:
        new = np.unique(self._kind[builds[~self.known[builds]]])
        if not new.size:
            return
        everyone = np.arange(len(self._sides))
        rows = self._duels(new.repeat(everyone.size), np.tile(everyone, new.size)).reshape(new.size, -1)
        self._rows.update(zip(new.tolist(), rows[:, self._kind], strict=True))
        self.known |= np.isin(self._kind, new)

    def table(self, builds: Numbers, foes: Numbers) -> Values:
        """Shape (builds, foes)."""
        self.learn(builds)
        return np.array([self._rows[kind][foes] for kind in self._kind[builds].tolist()])

    def of_a_list(self, builds: Numbers, shares: Values) -> Values:
        """The score of this mix against each build."""
        self.learn(builds)
        total: Values = shares @ np.array([self._rows[kind] for kind in self._kind[builds].tolist()])
        return total
