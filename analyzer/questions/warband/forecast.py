"""What the values would be at other prices, going by the trials so far. No fight is played here.

A warband that becomes cheaper spends what it saves, and one that becomes dearer gives something up. If a twentieth more
points wins 58%, which is 0.3 in log-odds, then a warband whose cost falls by a tenth gains about 0.6.
"""

from collections.abc import Sequence

import numpy as np

from analyzer.questions.warband.breeding import best_under_each
from analyzer.questions.warband.legal import totals, with_nobody
from analyzer.questions.warband.restrictions import FREE
from analyzer.questions.warband.search import Settled
from analyzer.questions.warband.setup import Warbands
from analyzer.questions.warband.strength import chance_of, log_odds_of
from analyzer.study.finding import Values

_CONSIDERED = 100
"""For each restriction. Some of them have much of a ware, and would lead if it were cheaper."""
_LEAST_SLOPE, _MOST_SLOPE = 4, 12
_NONE_MEETS_IT = -50
"""As log-odds."""
_SHARE_OF_THE_EDGE = 0.7
"""If a reply beats a rough field, this share of its edge is taken off every value."""
_AS_NEAR_AS_ANY = 0.005
"""A trial counts for no more once its warbands' costs would change by less than this share."""


class Trial:
    """Some prices, and what a search found at them."""

    def __init__(self, asked: Warbands, settled: Settled) -> None:
        self.asked, self.settled = asked, settled
        restrictions, _, replies = settled
        scores, errors = replies.estimates()
        merits, degrees = log_odds_of(scores - errors / 2), restrictions.degrees(replies.bands)
        considered = np.array(best_under_each(degrees, merits, np.full(len(restrictions), _CONSIDERED)))
        kept, numbers = np.unique(considered, return_inverse=True)
        self._considered = numbers.reshape(considered.shape)
        """By restriction, the numbers of the warbands that meet it best."""
        self._meets = np.take_along_axis(restrictions.met(degrees), considered, axis=1)
        self._merits = merits[kept]
        self._bills = totals(with_nobody(asked.recruits.bills), replies.bands[kept]) / asked.points
        """By (warband, charge), the share of the points by which one more on that price makes it dearer."""
        self._slope = np.clip(replies.strengths.best_guess.for_numbers, _LEAST_SLOPE, _MOST_SLOPE)

        found = replies.values()
        edge = max(log_odds_of(found)[FREE], 0)
        self.values = np.where(found > 0, chance_of(log_odds_of(found) - _SHARE_OF_THE_EDGE * edge), 0)
        """By restriction. It is 0 where no warband meets it."""

    def at(self, charges: Values) -> tuple[Values, float]:
        """Return the log-odds of the values at other prices, and the usual share by which a warband's cost changes."""
        dearer = np.log((1 + self._bills @ (charges - self.asked.charges)).clip(0.01))
        merits = self._merits - self._slope * dearer
        best = merits[self._considered].max(axis=1, where=self._meets, initial=_NONE_MEETS_IT)
        return best - best[FREE], float(np.sqrt(dearer @ dearer / dearer.size))


def forecast(trials: Sequence[Trial], charges: Values) -> Values:
    """Return the values at some prices, by restriction. Each trial has its say, and the nearer ones have more.

    That is Shepard's weighting (1968). The restrictions on size are those of the last trial.
    """
    restrictions = trials[-1].values.size
    summed, weights = np.zeros(restrictions), np.zeros(restrictions)
    for trial in trials:
        log_odds, distance = trial.at(charges)
        weight, shared = 1 / (distance**2 + _AS_NEAR_AS_ANY**2), min(log_odds.size, restrictions)
        summed[:shared] += weight * chance_of(log_odds[:shared])
        weights[:shared] += weight
    return summed / weights
