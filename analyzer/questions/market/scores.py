"""The score of each build against each other, solved only when it is needed."""

from collections.abc import Callable, Iterable

import numpy as np

from analyzer.markov.graph import Index, Mask
from analyzer.study.finding import Values

_SAME = 1e-12
_FOES_IN_STAGES = (1, 4)
"""The first foe tells most pairs of builds apart, and the next three nearly all the others."""


class Scores:
    """A table of scores that fills up as it is used. Either build may be A, so a score and the foe's add up to 1.

    Builds who bring the same numbers to a fight are of one *kind*, and are solved once. A build is *known* once he has
    met every other.
    """

    def __init__(self, kind_of_build: Index, solve: Callable[[Index, Index], Values]) -> None:
        """`solve` takes some kinds and a foe's kind for each, and returns their scores."""
        self._kind, self._solve = kind_of_build, solve
        self._kinds = int(kind_of_build.max()) + 1
        self._rows: dict[int, Values] = {}
        """By kind, his score against each kind. NaN is not yet solved."""
        self.known: Mask = np.zeros(kind_of_build.size, bool)

    def _row(self, kind: int) -> Values:
        if kind not in self._rows:
            self._rows[kind] = np.full(self._kinds, np.nan)
        return self._rows[kind]

    def _lacking(self, wanted: Iterable[tuple[Index, Mask]]) -> dict[int, Index]:
        """Return, by kind, the kinds that he is wanted to have met, and has not."""
        to_meet: dict[int, Mask] = {}
        for builds, foes in wanted:
            strangers = builds[~self.known[builds]]
            if not strangers.size:
                continue
            kinds_of_foes = np.bincount(self._kind[foes], minlength=self._kinds) > 0
            for kind in self._kind[strangers].tolist():
                to_meet[kind] = kinds_of_foes | to_meet.get(kind, False)
        lacking = {kind: np.flatnonzero(to_meet[kind] & np.isnan(self._row(kind))) for kind in sorted(to_meet)}
        return {kind: foes for kind, foes in lacking.items() if foes.size}

    def learn(self, wanted: Iterable[tuple[Index, Mask]]) -> None:
        """Solve, all together, what is lacking for some builds to have met some foes."""
        lacking = self._lacking(wanted)
        if not lacking:
            return
        sizes = [foes.size for foes in lacking.values()]
        scores = self._solve(np.repeat(list(lacking), sizes), np.concatenate(list(lacking.values())))
        for (kind, foes), own_scores in zip(lacking.items(), np.split(scores, np.cumsum(sizes)[:-1]), strict=True):
            self._rows[kind][foes] = own_scores
        complete = [kind for kind in lacking if not np.isnan(self._rows[kind]).any()]
        self.known |= np.isin(self._kind, complete)

    def table(self, builds: Index, foes: Index) -> Values:
        """Return the scores by (build, foe), of some who have met."""
        kinds_of_foes = self._kind[foes]
        return np.array([self._rows[kind][kinds_of_foes] for kind in self._kind[builds].tolist()])

    def of_a_list(self, builds: Index, shares: Values) -> Values:
        """Return the score of this mix against each build. It is NaN against one whom some of them have not met."""
        by_kind: Values = shares @ np.array([self._rows[kind] for kind in self._kind[builds].tolist()])
        return by_kind[self._kind]

    def alike(self, builds: Index, others: Index, foes: Index) -> Mask:
        """Return, for each build and the other beside him, whether the two fare the same against each of the foes."""
        pairs = np.array([self._kind[builds], self._kind[others]])
        alike = np.ones(builds.size, bool)
        for some_foes in np.split(self._kind[foes], _FOES_IN_STAGES):
            in_doubt = np.flatnonzero(alike & (pairs[0] != pairs[1]))
            if not in_doubt.size or not some_foes.size:
                break
            kinds, row_of = np.unique(pairs[:, in_doubt], return_inverse=True)
            scores = self._solve(kinds.repeat(some_foes.size), np.tile(some_foes, kinds.size))
            of_builds, of_others = scores.reshape(kinds.size, -1)[row_of.reshape(2, -1)]
            alike[in_doubt] = np.abs(of_builds - of_others).max(axis=1) < _SAME
        return alike
