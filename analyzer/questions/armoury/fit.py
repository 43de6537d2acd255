"""Fitting whole prices: where to start climbing, what to do about hopeless items, and when to change nothing."""

from typing import NamedTuple

import numpy as np

from analyzer.model.prices import FORCED, MEASURES
from analyzer.questions.armoury.climb import FIRST_STRIDE, Climber
from analyzer.questions.armoury.values import FAIR, LINE, Measured, Restriction
from analyzer.study.finding import Values
from analyzer.study.runner import Runner

_WORTH_A_CHANGE = 0.005
"""If the worst value would gain less, and no more items would pass, the designer's prices stand."""
_MOST_REFITS = 4


class Fit(NamedTuple):
    measured: Measured
    hopeless: list[int]
    """The items that are traps even when free."""


def _affordable_start(own: Measured) -> Values:
    """Return the designer's prices, made whole. If no budget can meet some restriction, the dearest are cut."""
    idle = np.array(own.duels.idle.items)
    points = np.where(idle, own.points, np.floor(own.points))
    if any(np.isnan(own.headline(measure)[~idle]).any() for measure in MEASURES):
        left_for_kit = own.armoury.budgets[0] - own.armoury.market.stat_prices.min()
        points[~idle] = np.minimum(points[~idle], left_for_kit // 2)
    return points


def _tightened(points: Values, own: Measured) -> Values:
    """Return prices at which some budget is tight, since while all are loose no price has a slope.

    The items of the best list are made dearer, until that list costs a little more than the lowest budget.
    """
    armoury, market, measured = own.armoury, own.armoury.market, own
    budget = armoury.budgets[0]
    for _ in market.items:
        if len(measured.loose_budgets) < len(armoury.budgets):
            break
        best = measured.best_lists[budget]
        carried = best.mean(market.carried)
        rise = (1 + FIRST_STRIDE) * budget - float(best.mean(market.prices(points)))
        dearer = points + np.where(carried > 0, np.ceil(rise / carried.sum()), 0)
        if not armoury.can_buy_anything(dearer):
            break
        points, measured = dearer, measured.again(dearer)
    return points


def _traps_when_free(measured: Measured) -> list[int]:
    hopeless = []
    for item in np.flatnonzero(measured.standing(FORCED) < LINE).tolist():
        points = measured.points.copy()
        points[item] = 0
        if measured.again(points, [Restriction(FORCED, item)]).standing(FORCED)[item] < LINE:
            hopeless.append(item)
    return hopeless


def _fairness(measured: Measured) -> tuple[int, float]:
    return measured.verdicts.count(FAIR), round(measured.worst(), 3)


def _best_found(own: Measured, runner: Runner) -> Measured:
    """Climb. A hopeless item can drag others under the line, so they are fitted again without regard to it."""
    start = _tightened(_affordable_start(own), own)
    with_all = Climber(own, runner).best_from(start, own)
    hopeless = _traps_when_free(with_all)
    if not hopeless:
        return with_all

    start = start.copy()
    start[hopeless] = 0
    without = Climber(own, runner, kept_free=hopeless).best_from(start, own)
    if _fairness(without) <= _fairness(with_all):
        return with_all
    if set(hopeless) <= set(_traps_when_free(without)):
        return without
    # Some item was a trap only at the others' earlier prices, so it is worth minding again.
    return max(without, Climber(own, runner).best_from(without.points, without), key=_fairness)


def _is_worth_a_change(own: Measured, found: Measured) -> bool:
    return (
        found.verdicts.count(FAIR) > own.verdicts.count(FAIR)
        or found.worst() >= own.worst() + _WORTH_A_CHANGE
        or len(found.loose_budgets) < len(own.loose_budgets)
    )


def fit(own: Measured, runner: Runner) -> Fit:
    """Return the armoury at the fitted prices, or `own` itself if the designer's stand.

    Fitted prices are fitted again as if they were the designer's, so that pasting them in leaves nothing to fit.
    """
    present = own
    for _ in range(1 + _MOST_REFITS):
        found = _best_found(present, runner)
        if not _is_worth_a_change(present, found):
            break
        present = found
    return Fit(present, _traps_when_free(present))
