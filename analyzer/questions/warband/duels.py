"""How every recruit fares in exact duels with the fighters of some warbands.

No score comes from these. They tell the search which recruits are worth trying, since a duel shows what a list of stats
and kit does not: that two items work well together, or that one is the answer to this very foe.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analyzer.errors import TooBig
from analyzer.games.gang.bouts import EMPTY, Gangs
from analyzer.markov.graph import Index
from analyzer.mechanics.protocol import FAIR, OUTNUMBER, Armed
from analyzer.model.matchups import Batch
from analyzer.questions.warband.setup import Warbands
from analyzer.study import finding
from analyzer.study.finding import Values
from analyzer.study.runner import Runner

LENGTH, ALONE, OUTNUMBERING, OUTNUMBERED = MEASURES = range(4)
"""The logarithm of the rounds in a fair duel, and the log-odds of his score in each of three situations."""
_POWERS_OF_SIZE = 0, 0, -3, 3
"""By measure, how a gang's size counts in the mean. He outnumbers the small ones, and the large ones outnumber him."""
_MOST_FOES = 10
_CASES_FOR_A_FOE = 10_000_000
"""The most work that one foe's duels with all the recruits may take. It is about a second."""
_LEAST_CHANCE = 0.01
"""It is added to both sides of the odds, so that one hopeless duel does not outweigh all the others."""
_MOST_ROUNDS = 100


def _log_odds(scores: Values) -> Values:
    log_odds: Values = np.log((scores + _LEAST_CHANCE) / (1 - scores + _LEAST_CHANCE))
    return log_odds


class Duels:
    def __init__(self, asked: Warbands, kinds: Sequence[Armed], kind_of_recruit: Index, runner: Runner) -> None:
        self._game, self._terms, self._runner = asked.book.game, asked.terms, runner
        self._kinds, self._kind_of_recruit = kinds, kind_of_recruit
        self._by_foe: dict[int, Values] = {}
        """By the kind of the foe, and then by (recruit, measure)."""
        self.are_quick = True
        self._meet(kind_of_recruit[-1:])  # This tells whether they are.

    def _solved(self, foes: Index) -> Values:
        """Return the measures by (foe, recruit, measure), or raise TooBig."""
        own = np.tile(self._kind_of_recruit, foes.size)
        other = foes.repeat(self._kind_of_recruit.size)
        fair, ganging_up = (replace(self._terms, start=start) for start in (FAIR, OUTNUMBER))
        batches = [
            Batch(fair, self._kinds, own, other),
            Batch(ganging_up, self._kinds, np.append(own, other), np.append(other, own)),
        ]
        found = finding.all_solved_within(self._game, batches, _CASES_FOR_A_FOE * foes.size, self._runner)

        a_victory, _, undecided = found.verdicts
        alone, outnumbering, of_the_foe = np.split(a_victory + undecided / 2, 3)
        rounds = np.fmin(found.column("rounds").value[: own.size], _MOST_ROUNDS)
        measures = np.log(rounds), _log_odds(alone), _log_odds(outnumbering), -_log_odds(of_the_foe)
        return np.column_stack(measures).reshape(foes.size, -1, len(MEASURES))

    def _meet(self, foes: Index) -> None:
        new = np.setdiff1d(foes, list(self._by_foe))
        if new.size and self.are_quick:
            try:
                self._by_foe |= zip(new.tolist(), self._solved(new), strict=True)
            except TooBig:
                self.are_quick = False

    def against(self, gangs: Gangs, shares: Values) -> Values:
        """Return the mean measures against a mix of gangs, by (recruit, measure). They are 0 if duels are too slow."""
        gang, place = np.nonzero(gangs.lines != EMPTY)
        weights = []  # By measure, and the kind of the foe.
        for power in _POWERS_OF_SIZE:
            of_a_fighter = shares * gangs.sizes.astype(float) ** power / gangs.sizes
            by_kind = np.bincount(gangs.lines[gang, place], of_a_fighter[gang])
            weights.append(by_kind / by_kind.sum())
        most_weight = np.max(weights, axis=0)
        foes = np.argsort(-most_weight, kind="stable")[: min(np.count_nonzero(most_weight), _MOST_FOES)]
        self._meet(foes)

        measures = np.zeros((self._kind_of_recruit.size, len(MEASURES)))
        if self.are_quick:
            by_foe = np.array([self._by_foe[foe] for foe in foes.tolist()])
            for measure, own in zip(MEASURES, weights, strict=True):
                measures[:, measure] = np.average(by_foe[..., measure], axis=0, weights=own[foes])
        return measures
