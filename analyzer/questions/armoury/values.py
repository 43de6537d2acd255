"""Each item's two values, by restricted play.

Player A is forced to take the item, or banned from it, and B buys as he likes. Without the restriction A would score
50%, so what he loses is the item's doing. The idea is from Jaffe and others, "Evaluating Competitive Game Balance with
Restricted Play" (2012).
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analyzer import progress
from analyzer.markov.graph import Index
from analyzer.model.prices import BANNED, FORCED, MEASURES
from analyzer.questions.armoury import lists
from analyzer.questions.armoury.lists import FORCED_SHARE, BestList, Match, Shopper, Solution
from analyzer.questions.armoury.setup import Armoury
from analyzer.questions.market.duels import Duels
from analyzer.study.finding import Values
from analyzer.study.runner import Runner

EVEN = 0.5
LINE = 0.45
"""An item passes if neither of its values is under this."""
FAIR, TRAP, MUST_HAVE, NOT_MEASURED = "fair", "trap", "must-have", "not measured"
FAULTS = {FORCED: TRAP, BANNED: MUST_HAVE}
"""What an item is, if that value of it is under the LINE."""
AS_MAIN_WEAPON, STAT = "as main weapon", "stat"
"""Two more measures like FORCED: of a weapon that must do more than fill a hand, and of one value of a stat."""

_ROUNDING = 1e-9
_MOST_KEPT = 16


class Restriction(NamedTuple):
    """What A must take, or may not."""

    measure: str
    subject: int
    """The item's number or, under STAT, the number of the value in `stat_values`."""


def stat_values(armoury: Armoury) -> list[tuple[str, float]]:
    return [(stat, value) for stat, values in armoury.market.stats.items() for value in values]


def loss_weight(measure: str) -> float:
    """Return how many times A's loss counts. A forced player's is put down to the forced tenth of his list."""
    return 1 if measure == BANNED else 1 / FORCED_SHARE


def mean_where_given(values: Values) -> Values:
    """Return the mean of each row without its NaN, or NaN if it has nothing else."""
    counts = np.count_nonzero(~np.isnan(values), axis=1)
    means: Values = np.nansum(values, axis=1) / np.where(counts, counts, np.nan)
    return means


@dataclass(frozen=True, eq=False)
class Measured:
    """The solved games of an armoury whose items cost these `points`."""

    armoury: Armoury
    duels: Duels
    points: Values
    best_lists: dict[float, BestList]
    """By budget, a best list for a free player."""
    games: dict[tuple[Restriction, float], Solution]
    """By restriction and budget. There is none where A cannot afford it, or for an idle item."""

    def again(self, points: Values, restrictions: Iterable[Restriction] | None = None) -> "Measured":
        """Return the same armoury at other prices, or under other restrictions. This one's lists shorten the work."""
        return _measure(self.armoury, self.duels, points, restrictions, near=self)

    def unbounded(self, measure: str) -> Values:
        """Return the values by (subject, budget), or NaN where empty. A bad trap's `forced` may be below 0 here."""
        budgets = self.armoury.budgets
        subjects = stat_values(self.armoury) if measure == STAT else self.armoury.market.items
        values = np.full((len(subjects), len(budgets)), np.nan)
        for (restriction, budget), game in self.games.items():
            if restriction.measure == measure:
                loss = max(EVEN - game.value, 0) * loss_weight(measure)
                values[restriction.subject, budgets.index(budget)] = round(EVEN - loss, 10)
        return values

    def by_budget(self, measure: str) -> Values:
        return np.maximum(self.unbounded(measure), 0)

    def headline(self, measure: str) -> Values:
        """Return, by subject, the mean over the budgets at which the value is not empty."""
        return mean_where_given(self.by_budget(measure))

    def standing(self, measure: str) -> Values:
        """Return, by item, the headline as it is judged: 0 if no budget can meet the restriction, and NaN if idle."""
        return np.where(self.duels.idle.items, np.nan, np.nan_to_num(self.headline(measure)))

    def worst(self) -> float:
        return float(np.nanmin([self.standing(measure) for measure in MEASURES], initial=EVEN))

    @cached_property
    def verdicts(self) -> list[str]:
        """By item. One that is under the line on both counts is named after the lower."""
        idle, verdicts = self.duels.idle, []
        for item, (forced, banned) in enumerate(zip(self.standing(FORCED), self.standing(BANNED), strict=True)):
            has_an_untried_rule = bool(idle.rules[item]) and not self.duels.situations.chosen
            if min(forced, banned) < LINE:
                verdicts.append(TRAP if forced <= banned else MUST_HAVE)
            elif idle.items[item] or has_an_untried_rule:
                verdicts.append(NOT_MEASURED)
            else:
                verdicts.append(FAIR)
        return verdicts

    @cached_property
    def loose_budgets(self) -> list[float]:
        """The budgets that buy the best of everything: a best list within them loses to no build at any price."""
        if np.ptp(self.armoury.market.prices(self.points)) == 0:
            return []
        return [
            budget
            for budget, best in self.best_lists.items()
            if self.duels.scores.of_a_list(best.builds, best.shares).min() > EVEN - _ROUNDING
        ]


def _usual_restrictions(duels: Duels) -> list[Restriction]:
    counting = [item for item, is_idle in enumerate(duels.idle.items) if not is_idle]
    return [Restriction(measure, item) for item in counting for measure in MEASURES]


def _shopper(armoury: Armoury, duels: Duels, points: Values, restriction: Restriction) -> Shopper:
    market, subject = armoury.market, restriction.subject
    if restriction.measure == BANNED:
        return Shopper(allowed=market.carried[:, market.items[subject].twins].sum(axis=1) == 0)
    everything = np.ones(len(market.builds), bool)
    if restriction.measure == STAT:
        # To save points is the whole use of a low stat, so here the savings count.
        stat, value = stat_values(armoury)[subject]
        return Shopper(everything, forced=market.builds.having(stat, value), pools_savings=True)
    if restriction.measure == FORCED and subject == market.cheapest_in_one_hand(points):
        return Shopper(everything, forced=market.carried[:, subject] > 0)  # For this one, to fill a hand is a use.
    return Shopper(everything, forced=duels.used[:, subject])


def _builds_in(games: Sequence[Solution]) -> Index:
    return np.concatenate([best.builds for game in games for best in (game.a, game.b)])


def _free_games(
    armoury: Armoury, duels: Duels, prices: Values, near: Measured | None, *, prices_vary: bool
) -> dict[float, Solution]:
    """Return, by budget, the game between two players who buy as they like."""
    free = Shopper(np.ones(prices.size, bool))
    matches = {
        budget: Match(free, free, budget, likely=near.best_lists[budget].builds if near else None)
        for budget in armoury.budgets
    }
    return lists.solve(matches, duels.scores, prices, prices_vary=prices_vary)


def _measure(
    armoury: Armoury,
    duels: Duels,
    points: Values,
    restrictions: Iterable[Restriction] | None = None,
    near: Measured | None = None,
    advance: progress.Advance = lambda amount: None,
) -> Measured:
    """Solve the game of each restriction at each budget. By default each item is once forced and once banned.

    `points` are by item, and `prices` by build. A shopper is what a player may put in his list of builds. The lists of
    an earlier measurement, if one is `near`, only say which builds to try first.
    """
    prices = armoury.market.prices(points)
    if restrictions is None:
        restrictions = _usual_restrictions(duels)
    shoppers = {restriction: _shopper(armoury, duels, points, restriction) for restriction in restrictions}
    prices_vary = near is not None and not np.array_equal(points, near.points)
    free_games = _free_games(armoury, duels, prices, near, prices_vary=prices_vary)
    free = Shopper(np.ones(prices.size, bool))

    games, matches = {}, {}
    for budget, free_game in free_games.items():
        best = free_game.a
        for restriction, shopper in shoppers.items():
            key = restriction, budget
            if shopper.may_write(best, prices, budget):  # Then the restriction costs him nothing.
                games[key] = Solution(EVEN, best, best)
                continue
            similar = [free_game, near.games[key]] if near and key in near.games else [free_game]
            likely = np.append(_builds_in(similar), lists.best_reply(shopper, best, duels.scores, prices, budget))
            matches[key] = Match(shopper, free, budget, likely)
    advance(len(games))
    games |= lists.solve(matches, duels.scores, prices, advance, prices_vary=prices_vary)
    return Measured(armoury, duels, points, {budget: game.a for budget, game in free_games.items()}, games)


def as_priced(armoury: Armoury, runner: Runner) -> Measured:
    """Return the armoury measured at the designer's prices. One runner does so once, however many ask for it."""
    done: dict[Hashable, Measured] = runner.kept.setdefault(__name__, {})
    key = armoury.key
    if key not in done:
        if len(done) == _MOST_KEPT:
            del done[next(iter(done))]
        duels = Duels.of(armoury.market, armoury.situations, runner)
        games = len(_usual_restrictions(duels)) * len(armoury.budgets)
        with runner.steps("Shopping", games) as advance:
            done[key] = _measure(armoury, duels, armoury.market.points, advance=advance)
    return replace(done[key], armoury=armoury)
