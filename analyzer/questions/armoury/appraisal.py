"""The armoury's whole result, at the designer's prices or at fitted ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from analyzer.errors import InputError
from analyzer.model.prices import ARMOURY
from analyzer.questions.armoury.findings import Finding, findings
from analyzer.questions.armoury.fit import fit
from analyzer.questions.armoury.pairs import Pairs, each_against_each
from analyzer.questions.armoury.ranges import FairRange, fair_ranges
from analyzer.questions.armoury.setup import Armoury
from analyzer.questions.armoury.values import (
    AS_MAIN_WEAPON,
    FAIR,
    LINE,
    STAT,
    Measured,
    Restriction,
    as_priced,
    stat_values,
)
from analyzer.questions.market.goods import traits_that_no_build_has
from analyzer.questions.where_best import WhereBest, where_best
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner

SECOND_WEAPON = "second weapon only"
"""The verdict on the cheapest one-handed weapon, if it passes only because it may fill a hand."""


class StatValue(NamedTuple):
    stat: str
    value: float
    forced: float
    """It is NaN if no budget can pay for it."""

    @property
    def is_a_trap(self) -> bool:
        return not self.forced >= LINE


class ListLine(NamedTuple):
    """One line of the best list at a budget."""

    budget: float
    build: str
    points: float
    share: float


@dataclass(frozen=True, eq=False)
class Appraisal:
    items: Sequence[Finding]
    worst: float
    """The lowest value of any item."""
    stats: Sequence[StatValue]
    builds: int
    budgets: Sequence[float]
    loose_budgets: Sequence[float]
    """Those that buy the best of everything."""
    situations: Mapping[str, float]
    """With their chances."""
    left_out: Sequence[str]
    """The situations in which one side can never win."""
    set_aside: Mapping[str, str]
    traits_not_for_sale: Sequence[str]
    lists: Sequence[ListLine]
    pairs: Pairs
    where_best: WhereBest
    fair_ranges: Callable[[], Sequence[FairRange | None]]
    """Finding them takes longer than all the rest, so it waits until they are asked for."""

    def named(self, verdict: str) -> list[Finding]:
        """Return the items that have this verdict."""
        return [item for item in self.items if item.verdict == verdict]


@dataclass(frozen=True, eq=False)
class Fitted:
    appraisal: Appraisal
    """At the fitted prices, which are the designer's own unless it is `improved`."""
    improved: bool
    old_points: Sequence[float]
    old_worst: float
    repriced: Sequence[int]
    """The numbers of the items whose prices were searched for: all but the idle."""
    hopeless: Sequence[str]
    """The items that are traps even when free."""


def _best_lists(measured: Measured) -> list[ListLine]:
    market = measured.armoury.market
    prices, lines = market.prices(measured.points), []
    for budget, best in measured.best_lists.items():
        for line in np.argsort(-best.shares.round(9), kind="stable"):
            build = best.builds[line]
            name = market.builds.fighter(build).name
            lines.append(ListLine(budget, name, float(prices[build]), float(best.shares[line])))
    return lines


def _appraisal(measured: Measured, runner: Runner, fallback: Fallback) -> Appraisal:
    """Return the whole result for an armoury whose items are `measured` already.

    Two more things are measured here, by forcing A to take them: each value of a stat, and the cheapest one-handed
    weapon as his main one. That weapon may have passed only because it fills a second hand. A score under the LINE
    fails.
    """
    armoury, market = measured.armoury, measured.armoury.market
    pairs = each_against_each(measured)

    stats = stat_values(armoury)
    cheapest = market.cheapest_in_one_hand(measured.points)
    more_restrictions = [Restriction(STAT, number) for number in range(len(stats))]
    if cheapest is not None:
        more_restrictions.append(Restriction(AS_MAIN_WEAPON, cheapest))
    more = measured.again(measured.points, more_restrictions)

    items = findings(measured)
    if cheapest is not None and items[cheapest].verdict == FAIR and more.standing(AS_MAIN_WEAPON)[cheapest] < LINE:
        items[cheapest] = replace(items[cheapest], verdict=SECOND_WEAPON)
    forced = more.headline(STAT).tolist()
    return Appraisal(
        items=items,
        worst=measured.worst(),
        stats=[StatValue(stat, value, forced[number]) for number, (stat, value) in enumerate(stats)],
        builds=len(market.builds),
        budgets=armoury.budgets,
        loose_budgets=measured.loose_budgets,
        situations=measured.duels.situations.chances,
        left_out=measured.duels.left_out,
        set_aside=market.set_aside,
        traits_not_for_sale=traits_that_no_build_has(market.book.terms),
        lists=_best_lists(measured),
        pairs=pairs,
        where_best=where_best(market.book, runner, fallback),
        fair_ranges=partial(fair_ranges, measured, runner),
    )


def appraise(armoury: Armoury, runner: Runner, fallback: Fallback) -> Appraisal:
    """Return the result at the designer's prices. Only `where_best` may need the fallback."""
    return _appraisal(as_priced(armoury, runner), runner, fallback)


def fit_prices(armoury: Armoury, runner: Runner, fallback: Fallback) -> Fitted:
    """Return the result at the fairest whole prices that a search finds."""
    market = armoury.market
    if market.book.terms.rules_in(ARMOURY).budgets is None:
        raise InputError(f'prices are fitted to {ARMOURY}.budgets, so give those, as in budgets = "60,80"')
    before = as_priced(armoury, runner)
    after, hopeless = fit(before, runner)
    return Fitted(
        _appraisal(after, runner, fallback),
        improved=after is not before,
        old_points=before.points.tolist(),
        old_worst=before.worst(),
        repriced=[item for item, is_idle in enumerate(before.duels.idle.items) if not is_idle],
        hopeless=[market.items[item].name for item in hopeless],
    )
