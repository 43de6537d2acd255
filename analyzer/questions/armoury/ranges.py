"""How firm each price is: the whole prices around it at which the item passes, while the others stay as they are."""

import math
from typing import NamedTuple

from analyzer.model.prices import MEASURES
from analyzer.questions.armoury.values import LINE, Measured, Restriction
from analyzer.questions.search import first_change
from analyzer.study.runner import Runner

_FIRST_STRIDE = 2


class FairRange(NamedTuple):
    lowest: int
    highest: int


def _passes(measured: Measured, item: int) -> bool:
    return all(measured.standing(measure)[item] >= LINE for measure in MEASURES)


def _passes_at(measured: Measured, item: int, price: int) -> bool:
    points = measured.points.copy()
    points[item] = price
    if price < 0 or not measured.armoury.can_buy_anything(points):
        return False
    return _passes(measured.again(points, [Restriction(measure, item) for measure in MEASURES]), item)


def _whole_price_that_passes(measured: Measured, item: int) -> int | None:
    """Return the item's own price or, if that is a fraction, a whole price next to it."""
    own = float(measured.points[item])
    if not _passes(measured, item):
        return None
    if own.is_integer():
        return int(own)
    return next((price for price in (math.floor(own), math.ceil(own)) if _passes_at(measured, item, price)), None)


def _fair_range(measured: Measured, item: int) -> FairRange | None:
    start = _whole_price_that_passes(measured, item)
    if start is None:
        return None
    fails_below = first_change(lambda steps: not _passes_at(measured, item, start - steps), stride=_FIRST_STRIDE)
    fails_above = first_change(lambda steps: not _passes_at(measured, item, start + steps), stride=_FIRST_STRIDE)
    return FairRange(start - fails_below + 1, start + fails_above - 1)


def fair_ranges(measured: Measured, runner: Runner) -> list[FairRange | None]:
    """Return each item's range, or None if it does not pass at its own price."""
    ranges = []
    with runner, runner.steps("Trying prices", measured.points.size) as advance:
        for item in range(measured.points.size):
            ranges.append(_fair_range(measured, item))
            advance(1)
    return ranges
