"""The best lists that two players can write, and the value of that game.

Best lists are short, so they are grown by best replies: the double oracle of McMahan, Gordon and Blum (2003).

1. Solve the game over a few builds for each player, as one linear program.
2. Its dual values say what a point of budget is worth to each. So weigh every other build against the foe's list.
3. If some would do better, add the best of them and go back to 1. If none would, the lists are best among all builds.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from analyzer import progress
from analyzer.markov.graph import Index, Mask
from analyzer.questions.armoury import programs
from analyzer.questions.armoury.programs import Program, Solved
from analyzer.questions.market.scores import Scores
from analyzer.study.finding import Values

Key = TypeVar("Key")

FORCED_SHARE = 0.1
_ROUNDING = 1e-9
_KNOWN_AT_ONCE = 12
_STRANGERS_AT_ONCE = 2
"""How many better replies are added in one go. A stranger must first duel every build, so fewer of those are."""


class BestList(NamedTuple):
    """A mix of builds. Each array has one entry for each line of the list."""

    builds: Index
    shares: Values
    point_worths: Values
    """What one point is worth, in score, to the part of the list that this line is in."""

    def mean(self, by_build: Values | Mask) -> Values:
        """Return the list's mean of something that each build has, such as his price."""
        mean: Values = self.shares @ by_build[self.builds]
        return mean

    def cost_of_a_rise(self, carried: Values) -> Values:
        """Return, by item, the score that this list's writer would lose if the item cost one point more."""
        loss: Values = (self.shares * self.point_worths) @ carried[self.builds]
        return loss


class Shopper(NamedTuple):
    """What one player may put in his list."""

    allowed: Mask
    forced: Mask | None = None
    """If given, a tenth of his list is of these builds."""
    pools_savings: bool = False
    """Whether the rest of his list may spend what that tenth saves."""

    @property
    def required(self) -> Mask:
        """Return the builds of which his list must have at least one."""
        return self.allowed if self.forced is None else self.allowed & self.forced

    def can_afford(self, prices: Values, budget: float) -> bool:
        """Return whether he can write any list at all."""
        if not self.required.any():
            return False
        cheapest_list = FORCED_SHARE * prices[self.required].min() + (1 - FORCED_SHARE) * prices[self.allowed].min()
        return bool(cheapest_list <= budget * (1 + 1e-12))

    def may_write(self, best: BestList, prices: Values, budget: float) -> bool:
        """Return whether he may write this list, which is within the budget as a whole."""
        if not self.allowed[best.builds].all():
            return False
        if self.forced is None:
            return True
        if self.pools_savings:
            return bool(best.mean(self.forced) >= FORCED_SHARE)
        # The rest is cheapest if the tenth is made up of the dearest builds that count towards it.
        lacking, spent_on_the_tenth = FORCED_SHARE, 0.0
        for line in np.argsort(-prices[best.builds]):
            if self.forced[best.builds[line]]:
                taken = min(best.shares[line], lacking)
                spent_on_the_tenth += taken * prices[best.builds[line]]
                lacking -= taken
        mean_of_the_rest = (best.mean(prices) - spent_on_the_tenth) / (1 - FORCED_SHARE)
        return bool(lacking == 0 and mean_of_the_rest <= budget * (1 + 1e-12))


class Match(NamedTuple):
    """A game of lists. Only A may be forced to take anything."""

    a: Shopper
    b: Shopper
    budget: float
    likely: Index | None = None
    """Builds to try first. They change the work, and never the value."""


class Solution(NamedTuple):
    value: float
    """A's score."""
    a: BestList
    b: BestList


class _Optimum(NamedTuple):
    """The solution of the game among the builds tried so far, and what its dual values say of any other build."""

    solution: Solution
    worth_to_the_tenth: float
    worth_to_the_rest: float
    """The score that one point is worth to each part of A's list. If he is not forced, all of it is the rest."""
    worth_to_b: float


def _cheapest(among: Mask, prices: Values) -> int:
    return int(np.flatnonzero(among)[prices[among].argmin()])


def _best_list(builds: Index, shares: Values, point_worths: Values) -> BestList:
    """Return the list of those builds that have a share."""
    taken = shares > _ROUNDING
    return BestList(builds[taken], shares[taken] / shares[taken].sum(), point_worths[taken])


def _greatest(gains: Values, among: Mask, most: int) -> Index:
    """Return the builds that gain most, of those that gain anything."""
    better = np.flatnonzero(among & (gains > _ROUNDING))
    return better[np.argsort(-gains[better].round(12), kind="stable")[:most]]


class _GrowingGame:
    """One match, with the builds that each player has tried so far."""

    def __init__(self, match: Match, scores: Scores, prices: Values) -> None:
        self._match, self._scores, self._prices = match, scores, prices
        self._unit = match.budget or 1.0
        """The program counts prices in budgets, so that the solver's tolerances suit any scale of prices."""
        self._tried_a = self._first_tried(match.a)
        self._tried_b = self._first_tried(match.b)

    def _first_tried(self, shopper: Shopper) -> Mask:
        """Return a few builds from which he can write some list."""
        tried = np.zeros(self._prices.size, bool)
        if self._match.likely is not None:
            tried[self._match.likely] = shopper.allowed[self._match.likely]
        tried[_cheapest(shopper.allowed, self._prices)] = True
        if not shopper._replace(allowed=tried).can_afford(self._prices, self._match.budget):
            tried[_cheapest(shopper.required, self._prices)] = True
        return tried

    def duels_needed(self) -> tuple[Index, Mask]:
        """Return the builds who must have met some foes before the next `program`, and those foes."""
        return np.flatnonzero(self._tried_a | self._tried_b), self._match.a.allowed | self._match.b.allowed

    @property
    def needs_duels(self) -> bool:
        return not self._scores.known[self._tried_a | self._tried_b].all()

    def _lines_of_a(self) -> tuple[Index, Mask]:
        """Return the builds that A's list may have, and whether each is in the tenth. Some stand in both parts."""
        forced, rest = self._match.a.forced, np.flatnonzero(self._tried_a)
        tenth = rest[:0] if forced is None else rest[forced[rest]]
        return np.concatenate([tenth, rest]), np.arange(tenth.size + rest.size) < tenth.size

    def program(self) -> Program:
        """Return the linear program of step 1.

        A build's *excess* is how far his price is over the budget, so a list is within it if its mean excess is at
        most 0. A chooses his shares x, the greatest value v, and a t >= 0, such that against every foe

            x . scores[:, foe] + t excess[foe] >= v

        Here t is what a budget is worth to B, and the dual values of these rows are B's shares.
        """
        builds, in_the_tenth = self._lines_of_a()
        foes = np.flatnonzero(self._tried_b)
        excess = (self._prices[builds] - self._match.budget) / self._unit
        excess_of_foes = (self._prices[foes] - self._match.budget) / self._unit

        # The columns are x, v and t.
        against_each_foe = np.column_stack([-self._scores.table(builds, foes).T, np.ones(foes.size), -excess_of_foes])
        whole_in_budget = np.append(excess, [0, 0])
        has_its_own_limit = ~in_the_tenth & (not self._match.a.pools_savings)
        rest_in_budget = np.append(np.where(has_its_own_limit, excess, 0), [0, 0])
        share_of_the_tenth = 0 if self._match.a.forced is None else FORCED_SHARE
        return Program(
            gains=np.append(np.zeros(builds.size), [1, 0]),
            limited=np.vstack([against_each_foe, whole_in_budget, rest_in_budget]),
            limits=np.zeros(foes.size + 2),
            sums=np.array([np.append(in_the_tenth, [0, 0]), np.append(~in_the_tenth, [0, 0])]),
            totals=np.array([share_of_the_tenth, 1 - share_of_the_tenth]),
        )

    def _optimum(self, solved: Solved) -> _Optimum:
        """Read the solution of `program`."""
        builds, in_the_tenth = self._lines_of_a()
        foes = np.flatnonzero(self._tried_b)
        shares, (value, budgets_worth_to_b) = solved.x[:-2], solved.x[-2:]
        shares_of_b, (worth_of_the_whole_limit, worth_of_the_rests_limit) = solved.duals[:-2], solved.duals[-2:]

        worth_to_the_tenth = worth_of_the_whole_limit / self._unit
        worth_to_the_rest = (worth_of_the_whole_limit + worth_of_the_rests_limit) / self._unit
        worth_to_b = budgets_worth_to_b / self._unit
        list_a = _best_list(builds, shares, np.where(in_the_tenth, worth_to_the_tenth, worth_to_the_rest))
        list_b = _best_list(foes, shares_of_b, np.full(foes.size, worth_to_b))
        return _Optimum(Solution(float(value), list_a, list_b), worth_to_the_tenth, worth_to_the_rest, worth_to_b)

    def grow(self, solved: Solved) -> Solution | None:
        """Take the solution of `program`. Return the game's solution, or None if better replies were added."""
        optimum = self._optimum(solved)
        return None if self._add_better_replies(optimum) else optimum.solution

    def _gains(self, foe: BestList, point_worth: float, tried: Mask) -> Values:
        """Return how much better each build does against the foe's list, for his price, than the best one tried."""
        score = 1 - self._scores.of_a_list(foe.builds, foe.shares)
        merit = score - point_worth * self._prices
        gains: Values = merit - merit[tried].max()
        return gains

    def _add_better_replies(self, optimum: _Optimum) -> bool:
        """Do steps 2 and 3, and return whether any build was added."""
        a, b = self._match.a, self._match.b
        gains_a = self._gains(optimum.solution.b, optimum.worth_to_the_rest, self._tried_a)
        if a.forced is not None:
            in_the_tenth = self._gains(optimum.solution.b, optimum.worth_to_the_tenth, self._tried_a & a.forced)
            gains_a = np.where(a.forced, np.maximum(gains_a, in_the_tenth), gains_a)
        gains_b = self._gains(optimum.solution.a, optimum.worth_to_b, self._tried_b)

        # A known build costs no duels, so strangers are tried only when no known one would do better.
        known = self._scores.known
        for among, most in ((known, _KNOWN_AT_ONCE), (~known, _STRANGERS_AT_ONCE)):
            new_a = _greatest(gains_a, among & a.allowed, most)
            new_b = _greatest(gains_b, among & b.allowed, most)
            if new_a.size or new_b.size:
                self._tried_a[new_a] = True
                self._tried_b[new_b] = True
                return True
        return False


def best_reply(shopper: Shopper, foe: BestList, scores: Scores, prices: Values, budget: float) -> Index:
    """Return the one build, of those that he must take, who looks best against a free player's list.

    The array is empty if there is no such build.
    """
    among = np.flatnonzero(shopper.required)
    wastes_savings = shopper.forced is not None and not shopper.pools_savings
    charged = np.maximum(prices, budget) if wastes_savings else prices
    losses = scores.of_a_list(foe.builds, foe.shares) + foe.point_worths[0] * charged
    return among[np.argsort(losses[among].round(12), kind="stable")[:1]]


def solve(
    matches: Mapping[Key, Match], scores: Scores, prices: Values, advance: progress.Advance = lambda amount: None
) -> dict[Key, Solution]:
    """Return the solution of each match in which both players can meet the budget.

    The matches go in step, since duels and programs are both solved far sooner in batches. `advance` hears of each
    match that ends.
    """
    unsolved = {
        key: _GrowingGame(match, scores, prices)
        for key, match in matches.items()
        if match.a.can_afford(prices, match.budget) and match.b.can_afford(prices, match.budget)
    }
    advance(len(matches) - len(unsolved))
    solutions = {}
    while unsolved:
        # Those that wait for duels go on only once all do, so that the duels are solved in as few batches as may be.
        ready = {key: game for key, game in unsolved.items() if not game.needs_duels}
        if not ready:
            scores.learn(game.duels_needed() for game in unsolved.values())
            ready = dict(unsolved)
        for key, solved in zip(ready, programs.solve_all([game.program() for game in ready.values()]), strict=True):
            solution = ready[key].grow(solved)
            if solution:
                solutions[key] = solution
                del unsolved[key]
                advance(1)
    return {key: solutions[key] for key in matches if key in solutions}
