"""Fitting prices to warbands.

A forecast proposes the prices of fighters and stats, and a rough search then measures them and corrects the forecast.
Kit can be combined in too many ways for a forecast, so each item's price follows its own measured values. The best
prices that were measured get the whole appraisal, with the draws that they would get if they were the designer's.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from analyzer import progress
from analyzer.markov.graph import Mask
from analyzer.model.prices import POINTS
from analyzer.model.warbands import FIGHTERS, WARBAND
from analyzer.questions.warband import uses
from analyzer.questions.warband.appraisal import Appraisal, Appraiser, Effort
from analyzer.questions.warband.arena import Mix
from analyzer.questions.warband.forecast import A_VIABLE_SIZE, Forecast, Pricing, Yardstick, fairness
from analyzer.questions.warband.legal import totals, with_nobody
from analyzer.questions.warband.replies import Replies
from analyzer.questions.warband.restrictions import FREE, Restrictions
from analyzer.questions.warband.search import ROUGH, Settled
from analyzer.questions.warband.setup import Warbands
from analyzer.questions.warband.strength import Strengths, chance_of, log_odds_of
from analyzer.questions.warband.styles import Styles
from analyzer.settings import paths
from analyzer.settings.paths import Place
from analyzer.study.finding import Values
from analyzer.study.runner import Runner

_REACHES = 0.15, 0.12, 0.08, 0.06, 0.05, 0.04, 0.04
"""For each trial, the share by which one forecast may move a recruit's price."""
_MANY, _FAR_OFF = 0.2, 0.33
"""If this share of the values is under that one, loose forecasts come before the strict one."""
_GOOD_ENOUGH = 0.475
"""The search ends once the worst value is this high."""
_LOOSE_FORECASTS = 3
_SAMPLED, _MOST_FOES = 300, 16
_CHECKS, _CHECKED, _FIGHTS_IN_A_CHECK = 2, 3, 500
"""So often, so many of the warbands that a strict forecast relies on under each restriction get so many fights."""
_TRIALS_WITH_A_NEW_YARDSTICK = 2
_TRUSTED = 0.75
"""How much of the gap between the measured values and their forecasts is taken to hold at nearby prices."""
_WIDEST_GAP = 0.7
_SHARE_OF_THE_EDGE = 0.7
"""If a reply beats a rough field, this share of its edge is taken off every value."""
_KIT_AIMS_AT, _KIT_STEP = 0.485, 0.7
"""An item whose value is under the first has its price moved by this share of what would close the gap."""
_TRIALS_FOR_BUILDS = 4
_REAL_GAIN = 0.01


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


class _Trial(NamedTuple):
    """Some prices, and what a search found at them."""

    asked: Warbands
    settled: Settled
    values: Values
    """By restriction. It is 0 where no warband meets it."""

    @classmethod
    def of(cls, asked: Warbands, settled: Settled) -> "_Trial":
        leaders, (scores, _) = settled.replies.leaders(), settled.replies.estimates()
        log_odds = log_odds_of(scores[leaders])
        return cls(
            asked, settled, np.where(leaders >= 0, chance_of(log_odds - max(log_odds[FREE], 0) * _SHARE_OF_THE_EDGE), 0)
        )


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
        is_kit = np.array([ware.section != FIGHTERS for ware in asked.recruits.wares], bool)
        self._kit = np.flatnonzero(counts & is_kit).tolist()
        fighters = counts & ~is_kit
        self._of_fighters = np.append(restrictions.forced[fighters], restrictions.banned[fighters & can_be_banned])
        self._can_be_banned = can_be_banned
        is_forecast = self.is_searched & ~np.isin(np.arange(asked.charges.size), self._kit)
        self._pricing = Pricing(asked, is_forecast)
        self._ample = replace(legal, points=2 * legal.points)
        """It has places for the warbands of any prices that are tried."""
        self._gaps: list[Values] = []

    def _worst(self, trial: _Trial) -> float:
        return float(trial.values[self._of_wares].min(initial=0.5))

    def fairness(self, values: Values) -> float:
        return fairness(values[self._of_wares], values[self._first_size :])

    def _foreseen(self, forecast: Forecast, correction: Values, charges: Values) -> float:
        values = chance_of(np.minimum(forecast.log_odds(charges) + correction, 0))
        return fairness(values[self._of_fighters], values[self._first_size :])

    def _change_of_an_item(self, trial: _Trial, item: int) -> float:
        """Return how far to move its price: by what its best warband lacks in points, shared among its copies."""
        asked, (restrictions, field, replies) = trial.asked, trial.settled
        forced, banned = trial.values[restrictions.forced[item]], trial.values[restrictions.banned[item]]
        copies = with_nobody(asked.recruits.bought[:, item])
        if self._can_be_banned[item] and banned < min(forced, _KIT_AIMS_AT):
            value, sign, how_many = banned, 1, totals(copies, field.bands) @ field.shares
        elif 0 < forced < _KIT_AIMS_AT:
            value, sign, how_many = (
                forced,
                -1,
                copies[replies.bands[replies.leaders()[restrictions.forced[item]]]].sum(),
            )
        else:
            return 0 if forced else -asked.charges[item] / 2
        gap = np.diff(log_odds_of(np.array([max(value, 0.1), _KIT_AIMS_AT])))[0]
        lacking_points = asked.points * gap / np.clip(replies.strengths.best_guess.for_numbers, 4, 12)
        # Once it is cheaper, every fighter of a warband may take it.
        return float(sign * _KIT_STEP * lacking_points / max(how_many, asked.legal.sizes(field.bands) @ field.shares))

    def _with_kit_moved(self, asked: Warbands, trial: _Trial, share: float) -> Warbands:
        changes = np.array([share * self._change_of_an_item(trial, item) for item in self._kit])
        for part in (1, 0.5, 0.25):
            charges = asked.charges.copy()
            charges[self._kit] = np.maximum((charges[self._kit] + part * changes).round(), 0)
            if self._pricing.keeps_the_level(charges) and asked.at(charges).has_a_warband:
                return asked.at(charges)
        return asked

    def _new_yardstick(self, trial: _Trial, strengths: Strengths) -> Yardstick:
        """Return one whose mix is the best warbands of all sorts, as fair prices have a field that is like those."""
        arena, replies = self._appraiser.arena, trial.settled.replies
        leaders = replies.leaders()
        is_good = trial.values >= np.quantile(trial.values[leaders >= 0], 0.15)
        foes = replies.bands[arena.rng.permutation(np.unique(leaders[is_good & (leaders >= 0)]))[:_MOST_FOES]]
        mix = Mix(arena.gangs(foes), np.full(len(foes), 1 / len(foes)))
        to_the_mix = Replies(Restrictions.none(self._ample), arena, mix, strengths, effort=1)
        to_the_mix.enter(self._ample.resized(replies.front_runners(10)))
        self._gaps = []
        return Yardstick(to_the_mix, Styles.measured(trial.asked, arena, replies.front_runners(3), foes))

    def _roughly_right(self, asked: Warbands, yardstick: Yardstick, reach: float) -> Warbands:
        """Return the question at prices that a few loose forecasts lead to."""
        rng = self._appraiser.arena.rng
        for _ in range(_LOOSE_FORECASTS):
            forecast = Forecast(asked, self._appraiser.restrictions(asked), yardstick, rng, loose=True)
            yardstick.replies.enter(self._ample.resized(forecast.sample(_SAMPLED, rng)))
            forecast.renew()
            charges = self._pricing.best(asked.charges, partial(self._foreseen, forecast, np.zeros(1)), reach, rng)
            if asked.at(charges).has_a_warband:
                asked = asked.at(charges)
        return asked

    def _correction(self, forecast: Forecast, trial: _Trial) -> Values:
        """Return, by restriction, how much better the trials found its best warband to do than was forecast."""
        gaps = np.zeros(self._first_size + self._ample.places + len(forecast))
        measured = np.flatnonzero(trial.values)
        gaps[measured] = log_odds_of(trial.values[measured]) - forecast.log_odds(trial.asked.charges)[measured]
        self._gaps.append(gaps[: self._first_size + self._ample.places].clip(-_WIDEST_GAP, _WIDEST_GAP))
        mean = (np.mean(self._gaps, axis=0) + self._gaps[-1]) / 2
        correction: Values = _TRUSTED * np.pad(mean, (0, len(forecast)))[: len(forecast)]
        return correction

    def _is_far_off(self, trial: _Trial) -> bool:
        """Say whether many values are low: those of the fighters or, among builds, those of the sizes."""
        if self._of_fighters.size:
            return bool(np.quantile(trial.values[self._of_fighters], _MANY) < _FAR_OFF)
        of_sizes = trial.values[self._first_size :]
        return bool(np.median(of_sizes[of_sizes > 0]) < _FAR_OFF)

    def _proposed(self, trial: _Trial, yardstick: Yardstick, reach: float) -> Warbands:
        asked, rng = trial.asked, self._appraiser.arena.rng
        is_far_off = self._is_far_off(trial)
        if is_far_off:
            asked = self._roughly_right(asked, yardstick, reach)
        forecast = Forecast(asked, self._appraiser.restrictions(asked), yardstick, rng, loose=False)
        yardstick.replies.enter(self._ample.resized(forecast.sample(_SAMPLED, rng)))
        charges, correction = asked.charges, np.zeros(1)
        for check in range(_CHECKS):
            yardstick.replies.test(self._ample.resized(forecast.front_runners(charges, _CHECKED)), _FIGHTS_IN_A_CHECK)
            forecast.renew()
            if not check and not is_far_off:
                correction = self._correction(forecast, trial)
            charges = self._pricing.best(asked.charges, partial(self._foreseen, forecast, correction), reach, rng)
        return asked.at(charges) if asked.at(charges).has_a_warband else asked

    def _measured(self, asked: Warbands, last: _Trial) -> _Trial:
        search = self._appraiser.search(asked, self._appraiser.restrictions(asked), last.settled.replies.strengths)
        search.begin_with(last.settled.replies.front_runners(5))
        return _Trial.of(asked, search.field(ROUGH, last.settled.field))

    def _fairest(self, trials: Sequence[_Trial]) -> _Trial:
        return max(trials, key=lambda trial: self.fairness(trial.values))

    def best(self, first: _Trial, rounds: int) -> Warbands:
        """Return the question at the fairest prices of those that were tried."""
        has_fighters = bool(self._of_fighters.size)
        reaches = np.repeat(_REACHES if has_fighters else _REACHES[:_TRIALS_FOR_BUILDS], rounds).tolist()
        trials, yardstick = [first], None
        with progress.task("Fitting prices", len(reaches)) as advance:
            for number, reach in enumerate(reaches):
                last = trials[-1] if has_fighters else self._fairest(trials)
                failures = [trial is last for trial in reversed(trials)].index(True)
                share = 0.5**failures  # Each step from it that failed halves the next.
                asked = last.asked
                if has_fighters or self._is_far_off(last):
                    if yardstick is None or number < _TRIALS_WITH_A_NEW_YARDSTICK:
                        yardstick = self._new_yardstick(last, (yardstick or first.settled).replies.strengths)
                    asked = self._proposed(last, yardstick, reach)
                if self._kit:  # Where other prices move too, they do part of the work.
                    asked = self._with_kit_moved(asked, last, share if asked is last.asked else share / 2)
                if asked is last.asked and not has_fighters:
                    break
                trials.append(self._measured(asked, last))
                advance(1)
                if self._worst(trials[-1]) >= _GOOD_ENOUGH and not self._is_far_off(trials[-1]):
                    break
        return self._fairest(trials).asked


def _merit(found: Appraisal) -> float:
    return found.worst + A_VIABLE_SIZE * len(found.viable_sizes)


def fit_prices(asked: Warbands, effort: Effort, runner: Runner) -> Fitted:
    """Return the result at the fairest whole prices that a search finds, or at the designer's if none is fairer."""
    appraiser = Appraiser(asked, effort, runner)
    settled = appraiser.settled(asked)
    before = after = appraiser.appraisal(asked, settled)
    fit = _Fit(asked, appraiser, settled.restrictions)
    fitted = fit.best(_Trial.of(asked, settled), math.ceil(effort.search**0.5)) if fit.is_searched.any() else asked
    if (fitted.charges != asked.charges).any():
        after = appraiser.appraisal(fitted, appraiser.settled(fitted))
    if _merit(after) < _merit(before) + _REAL_GAIN or after.worst < before.worst - effort.precision:
        after, fitted = before, asked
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
