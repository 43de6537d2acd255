"""Fitting prices to warbands.

A forecast proposes some prices, a rough search measures them, and the next forecast takes that in. The best prices that
were measured get the whole appraisal, with the draws that they would get if they were the designer's.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from analyzer import progress
from analyzer.markov.graph import Mask
from analyzer.model.prices import POINTS
from analyzer.model.warbands import FIGHTERS, WARBAND
from analyzer.questions.warband import uses
from analyzer.questions.warband.appraisal import Appraisal, Appraiser, Effort
from analyzer.questions.warband.forecast import Trial, forecast
from analyzer.questions.warband.pricing import A_VIABLE_SIZE, Pricing, fairness
from analyzer.questions.warband.restrictions import Restrictions
from analyzer.questions.warband.search import ROUGH
from analyzer.questions.warband.setup import Warbands
from analyzer.settings import paths
from analyzer.settings.paths import Place
from analyzer.study.finding import Values
from analyzer.study.runner import Runner

_REACHES = 0.15, 0.12, 0.08, 0.06, 0.05, 0.05, 0.04
"""For each trial, the share by which a recruit's price may move from the fairest so far."""
_MANY, _FAR_OFF, _FURTHER = 0.2, 0.33, 2.5
"""If this share of the values is under that one, prices are far out, and may move so many times as far."""
_FEWEST_TRIALS, _GOOD_ENOUGH = 4, 0.465
"""After so many, the search ends once the worst value is this high."""
_NOISY_ABOVE = 0.46
"""If warbands are too many to list, a rough search cannot tell higher values apart, so no price moves for them."""
_REAL_GAIN = 0.01
_MOST_APPRAISED, _LUCK = 2, 0.015
"""If the whole appraisal finds the fairest trial worse by more than this, the next gets one too."""


class Charge(NamedTuple):
    """A price before and after. Its name is a ware's, or a path such as `prices.base`."""

    name: str
    old_points: float
    points: float
    was_searched: bool


@dataclass(frozen=True, eq=False)
class Fitted:
    appraisal: Appraisal
    """At the fitted prices, which are the designer's own unless it is `improved`."""
    before: Appraisal
    charges: Sequence[Charge]

    @property
    def improved(self) -> bool:
        return self.appraisal is not self.before


class _Fit:
    def __init__(self, asked: Warbands, appraiser: Appraiser, restrictions: Restrictions) -> None:
        self._asked, self._appraiser, legal = asked, appraiser, asked.legal
        idle, wares = uses.idle_wares(asked), len(asked.recruits.wares)
        counts = np.array([asked.is_on_sale(ware) and not idle[ware] for ware in range(wares)], bool)
        can_be_banned = np.array(
            [legal.cheapest(legal.size, ~barred) is not None for barred in restrictions.barred.T], bool
        )
        self._of_wares = np.concatenate([restrictions.forced[counts], restrictions.banned[counts & can_be_banned]])
        self._first_size = 1 + 2 * wares
        self.is_searched: Mask = np.pad(counts, (0, asked.charges.size - wares), constant_values=True)
        self._highest_told_apart = _NOISY_ABOVE if legal.every_band is None else 0.5
        self._pricing = Pricing(asked, self.is_searched)

    def _fairness(self, values: Values) -> float:
        return fairness(values[self._of_wares], values[self._first_size :])

    def fairness(self, trial: Trial) -> float:
        return self._fairness(trial.values)

    def worst(self, trial: Trial) -> float:
        return float(trial.values[self._of_wares].min(initial=0.5))

    def _foreseen(self, trials: Sequence[Trial], charges: Values) -> float:
        """Return the fairness that is forecast for some prices. It is no use to try any twice."""
        if any((trial.asked.charges == charges).all() for trial in trials):
            return -np.inf
        return self._fairness(np.minimum(forecast(trials, charges), self._highest_told_apart))

    def _is_far_off(self, trial: Trial) -> bool:
        """Say whether many wares have low values, or most sizes do."""
        of_wares, of_sizes = trial.values[self._of_wares], trial.values[self._first_size :]
        if of_wares.size and np.quantile(of_wares, _MANY) < _FAR_OFF:
            return True
        return bool(np.median(of_sizes[of_sizes > 0]) < _FAR_OFF)

    def _measured(self, asked: Warbands, nearby: Trial) -> Trial:
        _, field, replies = nearby.settled
        search = self._appraiser.search(asked, self._appraiser.restrictions(asked), replies.strengths)
        search.begin_with(replies.front_runners(5))
        return Trial(asked, search.field(ROUGH, field))

    def ranked(self, trials: Sequence[Trial]) -> list[Trial]:
        """Return them with the fairest first."""
        return sorted(trials, key=lambda trial: -self.fairness(trial))

    def trials(self, first: Trial, rounds: int) -> list[Trial]:
        """Try some other prices, each near the fairest so far, and return all the trials."""
        reaches, trials, rng = np.repeat(_REACHES, rounds).tolist(), [first], self._appraiser.arena.rng
        with progress.task("Fitting prices", len(reaches)) as advance:
            for reach in reaches:
                fairest = self.ranked(trials)[0]
                if len(trials) > _FEWEST_TRIALS * rounds and self.worst(fairest) >= _GOOD_ENOUGH:
                    break
                share = _FURTHER * reach if self._is_far_off(fairest) else reach
                charges = self._pricing.best(fairest.asked.charges, partial(self._foreseen, trials), share, rng)
                asked = self._asked.at(charges)
                if asked.has_a_warband and (charges != fairest.asked.charges).any():
                    trials.append(self._measured(asked, fairest))
                advance(1)
        return trials


def _merit(found: Appraisal) -> float:
    return found.worst + A_VIABLE_SIZE * len(found.viable_sizes)


def fit_prices(asked: Warbands, effort: Effort, runner: Runner) -> Fitted:
    """Return the result at the fairest whole prices that a search finds, or at the designer's if none is fairer."""
    appraiser = Appraiser(asked, effort, runner)
    settled = appraiser.settled(asked)
    before, first = appraiser.appraisal(asked, settled), Trial(asked, settled)
    fit = _Fit(asked, appraiser, settled.restrictions)
    trials = fit.trials(first, math.ceil(effort.search**0.5)) if fit.is_searched.any() else [first]

    after, fitted, to_beat = before, asked, _merit(before) + _REAL_GAIN
    for trial in fit.ranked(trials)[:_MOST_APPRAISED]:
        if trial is first:
            break
        found = appraiser.appraisal(trial.asked, appraiser.settled(trial.asked))
        if _merit(found) >= to_beat and found.worst >= before.worst - effort.precision:
            after, fitted, to_beat = found, trial.asked, _merit(found)
        if found.worst >= fit.worst(trial) - _LUCK:  # The rough search was right, so the next best is no better.
            break
    prices = asked.charges.tolist(), fitted.charges.tolist(), fit.is_searched.tolist()
    return Fitted(after, before, list(map(Charge, asked.recruits.charges, *prices)))


def price_changes(fitted: Fitted, asked: Warbands) -> list[tuple[Place, float]]:
    """Return what a config must say to have the fitted prices."""
    book, wares, changes = asked.book, asked.recruits.wares, []
    for number, charge in enumerate(fitted.charges):
        if number >= len(wares):
            place = paths.locate(book.game, charge.name)
        elif wares[number].section == FIGHTERS:
            place = paths.price_of_a_fighter(book.game, charge.name)
        else:
            place = paths.locate(book.game, f"{wares[number].section}.{charge.name}.{POINTS}")
        if charge.was_searched:
            changes.append((place, charge.points))
    # They were fitted to these points, which would otherwise follow the prices, or be lost with the command line.
    of_a_warband = paths.locate(book.game, f"{WARBAND}.{POINTS}")
    if book.config.settings.get(of_a_warband.path) != asked.points:
        changes.append((of_a_warband, asked.points))
    return changes
