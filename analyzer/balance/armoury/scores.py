"""The score of each build against each other, solved only when it is needed. Prices do not change it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.games.protocol import Game
from analyzer.markov.graph import Mask, Numbering
from analyzer.model.matchups import AnyTerms, Batch
from analyzer.study import finding
from analyzer.study.runner import Runner

Numbers = NDArray[np.intp]
"""Some builds, by their numbers."""
Values = NDArray[np.float64]

_SAME = 1e-12


class Scores:
    """A build is *known* once he has met every other. Either may be A, so his score and his foe's add up to 1.

    Builds who bring the same numbers to a fight are of one *kind*, and are solved once.
    """

    def __init__(self, game: Game, situations: Mapping[AnyTerms, float], sides: Sequence[Any], runner: Runner) -> None:
        self._game, self._situations, self._runner = game, situations, runner
        kinds = Numbering[Any]()
        self._kind, self._sides = kinds.of(sides), kinds.states
        self._rows: dict[int, Values] = defaultdict(lambda: np.full(len(kinds), np.nan))
        """By kind and foe's kind. NaN is not yet solved."""
        self.known = np.zeros(len(sides), bool)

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

    def learn(self, wanted: Iterable[tuple[Numbers, Mask]]) -> None:
        """Solve, all together, what is lacking for some builds to have met some foes."""
        lacking: dict[int, Mask] = {}
        for builds, foes in wanted:
            if (strangers := self._kind[builds[~self.known[builds]]]).size:
                met = np.bincount(self._kind[foes], minlength=len(self._sides)) > 0
                for kind in strangers.tolist():
                    lacking[kind] = lacking.get(kind, False) | (met & np.isnan(self._rows[kind]))
        foes_of = {kind: np.flatnonzero(lacking[kind]) for kind in sorted(lacking)}
        if not sum(sizes := [own.size for own in foes_of.values()]):
            return
        scores = self._duels(np.repeat(list(foes_of), sizes), np.concatenate(list(foes_of.values())))
        for (kind, own), found in zip(foes_of.items(), np.split(scores, np.cumsum(sizes)), strict=False):
            self._rows[kind][own] = found
        self.known |= np.isin(self._kind, [kind for kind in foes_of if not np.isnan(self._rows[kind]).any()])

    def table(self, builds: Numbers, foes: Numbers) -> Values:
        """Shape (builds, foes), of those that have met."""
        kinds = self._kind[foes]
        return np.array([self._rows[kind][kinds] for kind in self._kind[builds].tolist()])

    def of_a_list(self, builds: Numbers, shares: Values) -> Values:
        """The score of this mix against each build. It is NaN for one whom some of them have not met."""
        total: Values = shares @ np.array([self._rows[kind] for kind in self._kind[builds].tolist()])
        return total[self._kind]
