"""Rock-paper-scissors between warbands: what one gains against another by its style, beyond what their strengths say.

A *style* is a few numbers: the main ways in which good warbands differ, in size and in what they buy. The gain in
log-odds is `style @ interplay @ foe's style`. What one gains the other loses, so that matrix is antisymmetric.
"""

from dataclasses import dataclass

import numpy as np

from analyzer.questions.warband.arena import Arena
from analyzer.questions.warband.legal import Bands, totals, with_nobody
from analyzer.questions.warband.setup import Warbands
from analyzer.questions.warband.strength import log_odds_of
from analyzer.study.finding import Values

_WAYS = 6
_FIGHTS = 120_000
_RIDGE = 30
"""It shrinks each gain as so many more pairs that show none would."""


def _makeup(paid_for: Values, bands: Bands) -> Values:
    """Return, by warband, the share of its cost that goes on each ware, and the logarithm of its size."""
    summed = totals(paid_for, bands)
    sizes = np.count_nonzero(bands != len(paid_for) - 1, axis=1)
    return np.column_stack([summed[:, 1:] / summed[:, :1], np.log(sizes)])


@dataclass(frozen=True, eq=False)
class Styles:
    paid_for: Values
    """By recruit `with_nobody`: his price, and then that again for each ware that he has."""
    middle: Values
    ways: Values
    interplay: Values

    @classmethod
    def measured(cls, asked: Warbands, arena: Arena, bands: Bands, foes: Bands) -> "Styles":
        """Play each of some warbands against each foe, and return the styles. The mean of the foes' is 0."""
        prices = asked.legal.prices[:, None]
        paid_for = with_nobody(np.hstack([prices, prices * asked.recruits.has]))
        of_foes = _makeup(paid_for, foes)
        middle = of_foes.mean(axis=0)
        of_bands = _makeup(paid_for, bands) - middle
        _, spreads, directions = np.linalg.svd(of_bands, full_matrices=False)
        ways = directions[:_WAYS].T / np.maximum(spreads[:_WAYS] / len(bands) ** 0.5, 0.05)

        fights = np.full((len(bands), len(foes)), min(_FIGHTS // (len(bands) * len(foes)), 400) + 1)
        points = arena.against_each(arena.gangs(bands), arena.gangs(foes), fights)
        log_odds = log_odds_of((points + 0.5) / (fights + 1))
        gains = log_odds - log_odds.mean(axis=0) - log_odds.mean(axis=1, keepdims=True) + log_odds.mean()

        own, other = of_bands @ ways, (of_foes - middle) @ ways
        products = np.einsum("bi,fj->bfij", own - own.mean(axis=0), other).reshape(gains.size, len(ways.T), -1)
        first, second = np.triu_indices(len(ways.T), 1)
        terms = products[:, first, second] - products[:, second, first]
        interplay = np.zeros(products.shape[1:])
        interplay[first, second] = np.linalg.solve(
            terms.T @ terms + _RIDGE * np.eye(first.size), terms.T @ gains.ravel()
        )
        return cls(paid_for, middle, ways, interplay - interplay.T)

    def of(self, bands: Bands) -> Values:
        styles: Values = (_makeup(self.paid_for, bands) - self.middle) @ self.ways
        return styles
