"""The best lists that two players can write, and the value of that game.

Best lists are short, so they are grown by best replies: the double oracle of McMahan, Gordon and Blum (2003).

1. Solve the game over a few builds for each player, as one linear program.
2. Its dual values say what a point of budget is worth to each. So weigh every other build against the foe's list.
3. If some would do better, add the best of them and go back to 1. If none would, the lists are best among all builds.

Step 2 needs few of its duels. Say that a build has met nine tenths of the foe's list, and would not be worth his price
even if he always beat the last tenth. Then those last duels are never solved.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from analyzer import progress
from analyzer.markov.graph import Index, Mask
from analyzer.questions.armoury import programs
from analyzer.questions.armoury.programs import Program, Solved
from analyzer.questions.market.scores import Meetings, Scores
from analyzer.study.finding import Values

Key = TypeVar("Key")

FORCED_SHARE = 0.1
_ROUNDING = 1e-9
_LIKELY_REPLIES = 200
"""A build who joins a list meets so many of the foe's builds at once, which mostly shows the foe's next reply."""
_KNOWN_AT_ONCE = 12
_STRANGERS_AT_ONCE = 2
"""How many better replies are added in one go. A stranger must first fight many duels, so fewer of those are."""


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


class _Gains(NamedTuple):
    """By build, the least and the most that a player would gain by him. They differ while some duels are unsolved.

    Both are minus infinity for a build that he may not take.
    """

    least: Values
    most: Values

    def likeliest(self) -> Index:
        """Return the builds who surely do best. Later replies are mostly among them."""
        allowed = np.flatnonzero(np.isfinite(self.least))
        if allowed.size <= _LIKELY_REPLIES:
            return allowed
        gains = self.least[allowed].round(12)
        likeliest: Index = allowed[gains >= np.partition(gains, -_LIKELY_REPLIES)[-_LIKELY_REPLIES]]
        return likeliest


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
        self.duels_wanted: list[Meetings] = []
        """Those that must be solved before the next `program`."""
        is_small = prices.size <= _LIKELY_REPLIES
        replies = np.arange(prices.size if is_small else 0)
        self._want_duels_of_the_tried(replies, replies)

    def _first_tried(self, shopper: Shopper) -> Mask:
        """Return a few builds from which he can write some list."""
        tried = np.zeros(self._prices.size, bool)
        if self._match.likely is not None:
            tried[self._match.likely] = shopper.allowed[self._match.likely]
        tried[_cheapest(shopper.allowed, self._prices)] = True
        if not shopper._replace(allowed=tried).can_afford(self._prices, self._match.budget):
            tried[_cheapest(shopper.required, self._prices)] = True
        return tried

    def _want_duels_of_the_tried(self, replies_a: Index, replies_b: Index) -> None:
        """Ask for any duels that the next `program` needs. A build who needs some meets the likely replies as well."""
        tried_a, tried_b = np.flatnonzero(self._tried_a), np.flatnonzero(self._tried_b)
        unsolved = np.isnan(self._scores.table(tried_a, tried_b))
        if unsolved.any():
            self.duels_wanted = [
                Meetings(tried_a[unsolved.any(axis=1)], np.append(tried_b, replies_b)),
                Meetings(tried_b[unsolved.any(axis=0)], np.append(tried_a, replies_a)),
            ]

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
        """Take the solution of `program`, and do steps 2 and 3. Return the game's solution, if that is it."""
        optimum = self._optimum(solved)
        gains_a, gains_b = self._gains_of_both(optimum)
        if self._add_better_replies(gains_a, gains_b):
            self._want_duels_of_the_tried(gains_a.likeliest(), gains_b.likeliest())
            return None
        # No build surely gains, so the lists are best unless an unsolved duel says otherwise.
        for gains, foe in ((gains_a, optimum.solution.b), (gains_b, optimum.solution.a)):
            in_doubt = np.flatnonzero(gains.most > _ROUNDING)
            if in_doubt.size:
                self.duels_wanted.append(Meetings(foe.builds, in_doubt))
        return None if self.duels_wanted else optimum.solution

    def _gains(self, foe: BestList, point_worth: float, allowed: Mask, tried: Mask) -> _Gains:
        """Return how much better each build does against the foe's list, for his price, than the best one tried."""
        foes_least, foes_most = self._scores.bounds_of_a_list(foe.builds, foe.shares)
        cost = np.where(allowed, point_worth * self._prices, np.inf)
        least_merit, most_merit = 1 - foes_most - cost, 1 - foes_least - cost
        best_tried = most_merit[allowed & tried].max()
        return _Gains(least_merit - best_tried, most_merit - best_tried)

    def _gains_of_both(self, optimum: _Optimum) -> tuple[_Gains, _Gains]:
        a, b, solution = self._match.a, self._match.b, optimum.solution
        gains_a = self._gains(solution.b, optimum.worth_to_the_rest, a.allowed, self._tried_a)
        if a.forced is not None:
            in_the_tenth = self._gains(solution.b, optimum.worth_to_the_tenth, a.required, self._tried_a)
            gains_a = _Gains(*np.maximum(gains_a, in_the_tenth))
        return gains_a, self._gains(solution.a, optimum.worth_to_b, b.allowed, self._tried_b)

    def _add_better_replies(self, gains_a: _Gains, gains_b: _Gains) -> bool:
        """Add the best of the builds who surely gain, and return whether there were any."""
        # One who has fought before needs few more duels, so strangers are tried only when none of those would do.
        known = self._scores.has_fought
        for among, most in ((known, _KNOWN_AT_ONCE), (~known, _STRANGERS_AT_ONCE)):
            new_a = _greatest(gains_a.least, among, most)
            new_b = _greatest(gains_b.least, among, most)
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
    matches: Mapping[Key, Match],
    scores: Scores,
    prices: Values,
    advance: progress.Advance = lambda amount: None,
    *,
    prices_vary: bool = False,
) -> dict[Key, Solution]:
    """Return the solution of each match in which both players can meet the budget.

    The matches go in step, since duels and programs are both solved far sooner in batches. `advance` hears of each
    match that ends.

    If `prices_vary` from call to call, the duels that one call skips are needed by the next. Then a build who needs any
    meets every foe at once, which costs far less than to come back for a few at a time.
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
        ready = {key: game for key, game in unsolved.items() if not game.duels_wanted}
        if not ready:
            wanted = [meetings for game in unsolved.values() for meetings in game.duels_wanted]
            if prices_vary:
                everyone = np.arange(prices.size)
                wanted = [Meetings(builds, everyone) for builds, _ in wanted]
            scores.learn(wanted)
            for game in unsolved.values():
                game.duels_wanted = []
            ready = dict(unsolved)
        for key, solved in zip(ready, programs.solve_all([game.program() for game in ready.values()]), strict=True):
            solution = ready[key].grow(solved)
            if solution:
                solutions[key] = solution
                del unsolved[key]
                advance(1)
    return {key: solutions[key] for key in matches if key in solutions}
