"""How firm each price is: the whole prices around it at which the item passes, while the others stay as they are."""

import math
from functools import cache, partial

from analyzer import progress
from analyzer.balance.armoury.market import Duels
from analyzer.balance.armoury.values import LINE, Measured, measure
from analyzer.model.prices import MEASURES


def _passes(measured: Measured, item: int) -> bool:
    return all(measured.standing(name)[item] >= LINE for name in MEASURES)


def _passes_at(measured: Measured, duels: Duels, item: int, price: int) -> bool:
    points = measured.points.copy()
    points[item] = price
    if price < 0 or not measured.market.can_buy_anything(points):
        return False
    return _passes(measure(measured.market, points, duels, measured, [(name, item) for name in MEASURES]), item)


def _range(measured: Measured, duels: Duels, item: int) -> tuple[int, int] | None:
    own, passes = measured.points[item], cache(partial(_passes_at, measured, duels, item))
    start = next(filter(passes, (math.floor(own), math.ceil(own))), None) if _passes(measured, item) else None
    if start is None:
        return None

    def end(way: int) -> int:
        """Strides grow until one fails, and are then halved."""
        near, far = 0, None
        while far is None or far - near > 1:
            steps = near + 2 + near // 2 if far is None else (near + far) // 2
            near, far = (steps, far) if passes(start + way * steps) else (near, steps)
        return int(start + way * near)

    return end(-1), end(1)


def fair_ranges(measured: Measured, duels: Duels) -> list[tuple[int, int] | None]:
    """By item. None if it does not pass at its own price."""
    found = []
    with progress.task("Trying prices", len(measured.points)) as advance:
        for item in range(len(measured.points)):
            found.append(_range(measured, duels, item))
            advance(1)
    return found
