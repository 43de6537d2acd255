"""Each item's two values, by restricted play: after Jaffe and others, "Evaluating Competitive Game Balance with
Restricted Play" (2012). A is forced to take the item, or banned from it, and B is always free.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from analyzer import progress
from analyzer.balance.armoury import lists
from analyzer.balance.armoury.lists import FORCED_SHARE, BestList, Match, Shopper, Solution
from analyzer.balance.armoury.market import Duels, Market
from analyzer.balance.armoury.scores import Numbers, Values
from analyzer.model.prices import BANNED, FORCED, MEASURES
from analyzer.study.runner import Runner

FAIR, TRAP, MUST_HAVE, NOT_MEASURED = "fair", "trap", "must-have", "not measured"
SECOND_WEAPON = "second weapon only"
FAULTS = {FORCED: TRAP, BANNED: MUST_HAVE}
"""What an item is, if that value of it is under the LINE."""
EVEN, LINE = 0.5, 0.45
MAIN, STAT = "main", "stat"
"""Two more measures like `forced`: of a weapon that must do more than fill a hand, and of one value of a stat."""

_ROUNDING = 1e-9
_MOST_KEPT = 16


class Restriction(NamedTuple):
    measure: str
    item: int
    """Under STAT, the number of the value in `Shop.stats`."""
    budget: float


@dataclass(frozen=True, eq=False)
class Measured:
    """The armoury with its items at these `points`."""

    market: Market
    points: Values
    best_lists: dict[float, BestList]
    """Of a free player, by budget."""
    games: dict[Restriction, Solution]
    """All that A can afford, but none for an idle item."""
    loose_budgets: list[float]
    """Those that buy the best of everything: the best list within them loses to no build at any price."""

    @staticmethod
    def loss_counts(measure: str) -> float:
        """A forced player's loss is put down to the forced part of his list."""
        return 1 if measure == BANNED else 1 / FORCED_SHARE

    def unbounded(self, measure: str) -> Values:
        """Shape (items, budgets), NaN where it is empty. A bad trap's `forced` may be below 0 here."""
        shop = self.market.shop
        values = np.full((len(shop.stats if measure == STAT else shop.items), len(shop.budgets)), np.nan)
        for restriction, game in self.games.items():
            if restriction.measure == measure:
                loss = max(EVEN - game.value, 0) * self.loss_counts(measure)
                values[restriction.item, shop.budgets.index(restriction.budget)] = round(EVEN - loss, 10)
        return values

    def by_budget(self, measure: str) -> Values:
        return np.maximum(self.unbounded(measure), 0)

    def headline(self, measure: str) -> Values:
        """By item, the mean over the budgets at which it is not empty."""
        return mean_where_given(self.by_budget(measure))

    def standing(self, measure: str) -> Values:
        """The headline, with a meaning for empty: 0 if no budget lets A meet the restriction, and NaN only if idle."""
        idle = [item.idle for item in self.market.shop.items]
        return np.where(idle, np.nan, np.nan_to_num(self.headline(measure)))

    def worst(self) -> float:
        return float(np.nanmin([self.standing(measure) for measure in MEASURES], initial=EVEN))

    @cached_property
    def verdicts(self) -> list[str]:
        """An item that is under the line on both counts is named after the lower."""
        verdicts, shop = [], self.market.shop
        for item, forced, banned in zip(shop.items, self.standing(FORCED), self.standing(BANNED), strict=True):
            if min(forced, banned) < LINE:
                verdicts.append(TRAP if forced <= banned else MUST_HAVE)
            else:
                verdicts.append(NOT_MEASURED if item.idle or (item.idle_traits and not shop.chosen) else FAIR)
        return verdicts


def mean_where_given(values: Values) -> Values:
    """Of each row, without its NaN."""
    counts = np.count_nonzero(~np.isnan(values), axis=1)
    means: Values = np.nansum(values, axis=1) / np.where(counts, counts, np.nan)
    return means


def _builds_in(*games: Solution | None) -> Numbers:
    return np.concatenate([np.empty(0, np.intp), *(best.builds for game in games if game for best in (game.a, game.b))])


def _shopper(market: Market, points: Values, duels: Duels, measure: str, item: int) -> Shopper:
    shop = market.shop
    if measure == BANNED:
        return Shopper(shop.carried[:, shop.items[item].twins].sum(axis=1) == 0)
    everything = np.ones(len(shop.builds), bool)
    if measure == STAT:
        return Shopper(everything, list(shop.stats.values())[item])
    may_fill_a_hand = measure == FORCED and item == market.cheapest_in_one_hand(points)
    return Shopper(everything, shop.carried[:, item] > 0 if may_fill_a_hand else duels.used[:, item])


def measure(
    market: Market,
    points: Values,
    duels: Duels,
    near: Measured | None = None,
    wanted: Iterable[tuple[str, int]] | None = None,
    advance: progress.Advance = lambda amount: None,
) -> Measured:
    """The `wanted` measures of some items, or else both of every item.

    The lists of a measurement `near` these points shorten the work. `advance` hears of each game of lists.
    """
    shop, prices, scores = market.shop, market.prices(points), duels.scores
    if wanted is None:
        wanted = ((name, number) for number, item in enumerate(shop.items) if not item.idle for name in MEASURES)
    shoppers = {pair: _shopper(market, points, duels, *pair) for pair in wanted}
    free_player = Shopper(np.ones(prices.size, bool))
    starts = {budget: near.best_lists[budget].builds if near else None for budget in shop.budgets}
    free = lists.solve({key: Match(free_player, free_player, key, own) for key, own in starts.items()}, scores, prices)
    best_lists, games, matches = {budget: game.a for budget, game in free.items()}, {}, {}
    for (budget, best), (pair, shopper) in product(best_lists.items(), shoppers.items()):
        restriction = Restriction(*pair, budget)
        if shopper.may_write(best, prices, budget):
            games[restriction] = Solution(EVEN, best, best)
        else:
            likely = _builds_in(free[budget], near.games.get(restriction) if near else None)
            likely = np.append(likely, lists.best_reply(shopper, best, scores, prices, budget))
            matches[restriction] = Match(shopper, free_player, budget, likely)
    advance(len(games))
    games |= lists.solve(matches, scores, prices, advance)
    is_priced = np.ptp(prices) > 0
    loose = [
        budget
        for budget, best in best_lists.items()
        if is_priced and scores.of_a_list(best.builds, best.shares).min() > EVEN - _ROUNDING
    ]
    return Measured(market, points, best_lists, games, loose)


def as_priced(market: Market, runner: Runner) -> Measured:
    """At the designer's prices. One runner measures an armoury once, however many claims and answers ask for it."""
    done: dict[Hashable, Measured] = runner.kept.setdefault(__name__, {})
    if market.question not in done:
        if len(done) == _MOST_KEPT:
            del done[next(iter(done))]
        games = len(MEASURES) * len(market.shop.budgets) * sum(not item.idle for item in market.shop.items)
        runner.announce(market.seconds, pieces=1)
        with progress.task("Shopping", games) as advance:
            done[market.question] = measure(market, market.points, market.duels(runner), advance=advance)
    return replace(done[market.question], market=market)
