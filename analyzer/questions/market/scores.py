"""The score of each build against each other, solved only when it is needed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from analyzer.markov.graph import Index, Mask
from analyzer.study.finding import Values

_SAME = 1e-12
_FOES_IN_STAGES = (1, 4)
"""The first foe tells most pairs of builds apart, and the next three nearly all the others."""


class Meetings(NamedTuple):
    """Each of some builds against each of some foes."""

    builds: Index
    foes: Index


class Scores:
    """A table of scores that fills up as it is used. Either build may be A, so a score and the foe's add up to 1.

    Builds who bring the same numbers to a fight are of one *kind*, and are solved once.
    """

    def __init__(self, kind_of_build: Index, solve: Callable[[Index, Index], Values]) -> None:
        """`solve` takes some kinds and a foe's kind for each, and returns their scores."""
        self._kind, self._solve = kind_of_build, solve
        self._kinds = int(kind_of_build.max()) + 1
        self._rows: dict[int, Values] = {}
        """By kind, his score against each kind. NaN is not yet solved."""
        self.has_fought: Mask = np.zeros(kind_of_build.size, bool)
        """By build, whether he has a row of scores, and is not only a foe in the rows of others."""

    def _row(self, kind: int) -> Values:
        if kind not in self._rows:
            row = np.full(self._kinds, np.nan)
            row[list(self._rows)] = [1 - foes_row[kind] for foes_row in self._rows.values()]
            self._rows[kind] = row
            self.has_fought |= self._kind == kind
        return self._rows[kind]

    def _lacking(self, wanted: Iterable[Meetings]) -> dict[int, Index]:
        """Return, by kind, the kinds that he is wanted to have met, and has not."""
        to_meet: dict[int, Mask] = defaultdict(lambda: np.zeros(self._kinds, bool))
        for builds, foes in wanted:
            for kind in self._kind[builds].tolist():
                to_meet[kind][self._kind[foes]] = True
        lacking = {kind: np.flatnonzero(to_meet[kind] & np.isnan(self._row(kind))) for kind in sorted(to_meet)}
        return {kind: foes for kind, foes in lacking.items() if foes.size}

    def learn(self, wanted: Iterable[Meetings]) -> None:
        """Solve, all together, those of these meetings that are not yet solved."""
        lacking = self._lacking(wanted)
        if not lacking:
            return
        sizes = [foes.size for foes in lacking.values()]
        scores = self._solve(np.repeat(list(lacking), sizes), np.concatenate(list(lacking.values())))
        for (kind, foes), own_scores in zip(lacking.items(), np.split(scores, np.cumsum(sizes)[:-1]), strict=True):
            self._rows[kind][foes] = own_scores
        self._mirror(list(lacking))

    def _mirror(self, kinds: Sequence[int]) -> None:
        """Copy what these kinds have scored against those who have rows into the rows of those."""
        theirs = np.array([self._rows[kind][list(self._rows)] for kind in kinds])
        for row, against_him in zip(self._rows.values(), theirs.T, strict=True):
            row[kinds] = np.where(np.isnan(row[kinds]), 1 - against_him, row[kinds])

    def table(self, builds: Index, foes: Index) -> Values:
        """Return the scores by (build, foe). They are NaN for those who have not met."""
        kinds_of_foes = self._kind[foes]
        return np.array([self._row(kind)[kinds_of_foes] for kind in self._kind[builds].tolist()])

    def bounds_of_a_list(self, builds: Index, shares: Values) -> tuple[Values, Values]:
        """Return the least and the most that this mix can score against each build, by the duels solved so far."""
        rows = np.array([self._row(kind) for kind in self._kind[builds].tolist()])
        unsolved = np.isnan(rows)
        if not unsolved.any():
            score = (shares @ rows)[self._kind]
            return score, score
        least = shares @ np.where(unsolved, 0, rows)
        most = least + shares @ unsolved
        return least[self._kind], most[self._kind]

    def of_a_list(self, builds: Index, shares: Values) -> Values:
        """Return the score of this mix against each build."""
        self.learn([Meetings(builds, np.arange(self._kind.size))])
        score, _ = self.bounds_of_a_list(builds, shares)
        return score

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
