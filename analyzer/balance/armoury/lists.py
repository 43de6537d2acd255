"""The best lists that two players can write, and the value of that game.

Best lists are short, so they are grown by best replies: the double oracle of McMahan, Gordon and Blum (2003).

1. Solve the game over a few builds for each player, as one linear program.
2. Its dual values say what a point of budget is worth to each. So weigh every other build against the foe's list.
3. If some would do better, add the best of them and go back to 1. If none would, the lists are best among all builds.
"""

from collections.abc import Generator, Mapping
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from analyzer import progress
from analyzer.balance.armoury.scores import Numbers, Scores, Values

Mask = NDArray[np.bool_]
"""One truth for each build."""

Key = TypeVar("Key")

FORCED_SHARE = 0.1
_ROUNDING = 1e-9
_KNOWN_AT_ONCE, _STRANGERS_AT_ONCE = 12, 2


class Shopper(NamedTuple):
    """What one player may put in his list."""

    allowed: Mask
    forced: Mask | None = None
    """At least FORCED_SHARE of his list is of these."""

    @property
    def required(self) -> Mask:
        """His list must have one of these."""
        return self.allowed if self.forced is None else self.allowed & self.forced

    def may_write(self, best: "BestList") -> bool:
        return bool(self.allowed[best.builds].all() and (self.forced is None or best.mean(self.forced) >= FORCED_SHARE))


class BestList(NamedTuple):
    builds: Numbers
    shares: Values
    point_worth: float
    """The score that one more point of budget would bring him."""

    def mean(self, by_build: NDArray[np.float64] | Mask) -> Values:
        mean: Values = self.shares @ by_build[self.builds]
        return mean


class Solution(NamedTuple):
    value: float
    """A's score."""
    a: BestList
    b: BestList


def _cheapest(among: Mask, prices: Values) -> int:
    return int(np.flatnonzero(among)[prices[among].argmin()])


def cheapest_list(shopper: Shopper, prices: Values) -> BestList:
    builds, shares = [_cheapest(shopper.allowed, prices)], [1.0]
    if shopper.forced is not None:
        builds.append(_cheapest(shopper.required, prices))
        shares = [1 - FORCED_SHARE, FORCED_SHARE]
    return BestList(np.array(builds), np.array(shares), 0.0)


def can_afford(shopper: Shopper, prices: Values, budget: float) -> bool:
    return bool(shopper.required.any() and cheapest_list(shopper, prices).mean(prices) <= budget * (1 + 1e-12))


def _listed(builds: Numbers, shares: Values, point_worth: float) -> BestList:
    taken = shares > _ROUNDING
    return BestList(builds[taken], shares[taken] / shares[taken].sum(), max(point_worth, 0.0))


def _solve_among(
    builds: Numbers, foes: Numbers, forced: Mask | None, scores: Scores, costs: Values
) -> tuple[Solution, float]:
    """Step 1. It also gives what A would pay, in score, for a fighter who counts towards his forced share.

    `costs` are prices in budgets, less 1, so a list is within the budget if its mean cost is at most 0. A chooses his
    shares x and the greatest v for which, with some t >= 0, x . scores[:, foe] + t costs[foe] >= v against every foe.
    The dual values of those rows are B's shares, and t is what a budget is worth to B.
    """
    from scipy.optimize import linprog

    against_each_foe = np.column_stack([-scores.table(builds, foes).T, np.ones(foes.size), -costs[foes]])
    rows, limits = [against_each_foe, np.r_[costs[builds], 0, 0]], [0.0] * (foes.size + 1)
    if forced is not None:
        rows.append(np.r_[-forced[builds].astype(float), 0, 0])
        limits.append(-FORCED_SHARE)
    result = linprog(
        np.r_[np.zeros(builds.size), -1, 0],
        A_ub=np.vstack(rows),
        b_ub=limits,
        A_eq=[np.r_[np.ones(builds.size), 0, 0]],
        b_eq=[1],
        method="highs-ds",
        options={"presolve": False},
    )
    if result.x is None or not result.success:
        raise ArithmeticError(f"a game of lists could not be solved: {result.message}")
    shares, (value, worth_to_b) = result.x[: builds.size], result.x[builds.size :]
    duals = -result.ineqlin.marginals
    a, b = _listed(builds, shares, duals[foes.size]), _listed(foes, duals[: foes.size], worth_to_b)
    return Solution(float(value), a, b), 0.0 if forced is None else float(duals[-1])


def _best(gains: Values, among: Mask, most: int) -> Numbers:
    better = np.flatnonzero(among & (gains > _ROUNDING))
    return better[np.argsort(-gains[better].round(12), kind="stable")[:most]]


def best_reply(shopper: Shopper, foe: BestList, scores: Scores, prices: Values) -> Numbers:
    """The build, if any, that does best for its price against a free player's list, of those that he must take."""
    among = np.flatnonzero(shopper.required)
    losses = (scores.of_a_list(foe.builds, foe.shares) + foe.point_worth * prices)[among]
    return among[np.argsort(losses.round(12), kind="stable")[:1]]


class Match(NamedTuple):
    a: Shopper
    b: Shopper
    budget: float
    likely: Numbers | None = None
    """Only a place to start from."""


def _solving(match: Match, scores: Scores, prices: Values) -> Generator[tuple[Numbers, Mask], None, Solution | None]:
    """It pauses to say which builds must have met which foes before it can go on."""
    a, b, budget, likely = match
    if not (can_afford(a, prices, budget) and can_afford(b, prices, budget)):
        return None
    unit = budget or 1.0
    costs = (prices - budget) / unit
    tried_a, tried_b = np.zeros((2, prices.size), bool)
    for shopper, tried in ((a, tried_a), (b, tried_b)):
        tried[_cheapest(shopper.allowed, prices)] = True
        if likely is not None:
            tried[likely] |= shopper.allowed[likely]
        if not can_afford(shopper._replace(allowed=tried), prices, budget):
            tried[cheapest_list(shopper, prices).builds] = True

    while True:
        if not scores.known[tried_a | tried_b].all():
            yield np.flatnonzero(tried_a | tried_b), a.allowed | b.allowed
        found, bonus = _solve_among(np.flatnonzero(tried_a), np.flatnonzero(tried_b), a.forced, scores, costs)
        gains_a = 1 - scores.of_a_list(found.b.builds, found.b.shares) - found.a.point_worth * costs - found.value
        if a.forced is not None:
            gains_a += bonus * (a.forced - FORCED_SHARE)
        gains_b = found.value - scores.of_a_list(found.a.builds, found.a.shares) - found.b.point_worth * costs

        # A known build costs no duels, so strangers are tried only when no known one would do better.
        for among, most in ((scores.known, _KNOWN_AT_ONCE), (~scores.known, _STRANGERS_AT_ONCE)):
            new_a = _best(gains_a, among & a.allowed & ~tried_a, most)
            new_b = _best(gains_b, among & b.allowed & ~tried_b, most)
            if new_a.size or new_b.size:
                tried_a[new_a] = tried_b[new_b] = True
                break
        else:
            list_a, list_b = (one._replace(point_worth=one.point_worth / unit) for one in (found.a, found.b))
            return Solution(found.value, list_a, list_b)


def solve(
    matches: Mapping[Key, Match], scores: Scores, prices: Values, advance: progress.Advance = lambda amount: None
) -> dict[Key, Solution]:
    """Those in which both can meet the budget. They go in step, since duels are solved far sooner in large batches."""
    going = {key: _solving(match, scores, prices) for key, match in matches.items()}
    found: dict[Key, Solution | None] = dict.fromkeys(matches)
    while going:
        wanted = []
        for key, solving in list(going.items()):
            try:
                wanted.append(next(solving))
            except StopIteration as done:
                found[key] = done.value
                del going[key]
                advance(1)
        scores.learn(wanted)
    return {key: solution for key, solution in found.items() if solution}
