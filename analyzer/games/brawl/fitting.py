"""Fitting a short plan to best play.

Seeded fights under best play supply the choices that really come up, and the solver says what each other move would
have cost there. A plan then grows entry by entry, each time by the one that saves the most. This only proposes
plans; what they really lose is worked out exactly afterwards.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.games.brawl import best, plans
from analyzer.games.brawl.graph import Graph
from analyzer.games.brawl.levels import solvable
from analyzer.games.brawl.plans import Condition, Entry, View
from analyzer.games.brawl.rules import END, Fight
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index, runs
from analyzer.model.matchups import A

MOST_ENTRIES = 10
_FIGHTS, _LONGEST, _STATES = 6000, 400, 15_000
_EXPLORATION = 0.1
"""A plan must also cope where best play never goes, since a foe who knows it will steer there."""
_TIE_COST = 1e-7
"""Charged for a move that ties with best play's, so that waiting never passes for finishing."""


class _Choices(NamedTuple):
    view: View
    """Of arrays, one value for each state that A chose in."""
    costs: Values
    """Shape (actions and then ending the turn, states), weighted by visits. NaN where the action is not open."""
    used: dict[str, float]


def _visits(graph: Graph, exploration: float) -> tuple[Index, Index, Index, Index]:
    """The situation and both hit points of each state that A chooses in, and how often, from the most often down.

    A share `exploration` of all moves is picked at random.
    """
    rng, branches, first_move = np.random.default_rng(0), graph.branches, graph.first_move
    running, shape = np.append(0, np.cumsum(branches.chance)), (graph.size, *np.add(graph.hp, 1))
    chooses = (graph.turn == A) & (np.diff(first_move) > 1)
    situation = graph.starts[(rng.random(_FIGHTS) >= graph.start_chances[A]).astype(int)]
    hp, visited = np.repeat(np.array(graph.hp)[:, None], _FIGHTS, axis=1), list[Index]()
    while situation.size and len(visited) < _LONGEST:
        visited.append(np.ravel_multi_index((situation, *hp), shape)[chooses[situation]])
        move = graph.move_taken(situation, *hp)
        anything = rng.integers(first_move[situation], first_move[situation + 1])
        move = np.where(rng.random(move.size) < exploration, anything, move)
        first, last = branches.first[move], branches.first[move + 1] - 1
        branch = (running.searchsorted(running[first] + rng.random(move.size), side="right") - 1).clip(first, last)
        hp[branches.victim[branch], np.arange(move.size)] -= branches.damage[branch]
        going = (hp > 0).all(0)
        situation, hp = branches.after[branch][going], hp[:, going]
    states, first_seen, times = np.unique(np.concatenate(visited), return_index=True, return_counts=True)
    order = np.lexsort((first_seen, -times))
    situation, hp_a, hp_b = np.unravel_index(states[order], shape)
    return situation, hp_a, hp_b, times[order]


def _choices(fight: Fight) -> _Choices | None:
    graph, _, leads = best.solve(solvable(fight), keep_leads=True)
    names, branches, policy = [*fight.a.techniques, END], graph.branches, graph.policy
    action_of = np.array([names.index(name) if name in names else -1 for own in graph.actions for name in own])
    situation, hp, foe_hp, times = _visits(graph, 0)
    used = np.bincount(action_of[graph.move_taken(situation, hp, foe_hp)], times, len(names))[:-1]

    situation, hp, foe_hp, times = (field[:_STATES] for field in _visits(graph, _EXPLORATION))
    if not situation.size:
        return None
    state, move = runs(graph.first_move[situation], np.diff(graph.first_move)[situation])
    choice, branch = branches.of(move)
    left = (foe_hp[state[choice]] - branches.damage[branch]).clip(0)
    outcomes = np.where(left > 0, leads[*policy.bands_of(hp[state[choice]], left), branches.after[branch]], 1)
    worths = np.full((len(names), situation.size), np.nan)
    worths[action_of[move], state] = np.bincount(choice, branches.chance[branch] * outcomes)
    others = np.arange(len(names))[:, None] != action_of[graph.move_taken(situation, hp, foe_hp)]
    costs = times * (np.nanmax(worths, axis=0) - worths + _TIE_COST * others) / _FIGHTS

    views = View(*np.array([now.view(0, 0) for now in graph.situations])[situation].T)._replace(hp=hp, foe_hp=foe_hp)
    return _Choices(views, costs, dict(zip(names, (used / (used.sum() or 1)).tolist(), strict=False)))


Conditions = tuple[Condition, ...]


def _flag_tests() -> list[Conditions]:
    alone = [(Condition(flag, "==", value),) for flag in plans.FLAGS for value in (1, 0)]
    free = Condition("foe_held", "==", 0)
    return [
        (),
        *alone,
        *((free, Condition(flag, "==", value)) for flag in ("foe_prone", "foe_winded") for value in (1, 0)),
    ]


def _number_tests(view: View) -> list[Conditions]:
    tests: list[Conditions] = [()]
    for subject, comparisons in (("ap", ("<=", ">=", "==")), ("foe_hp", ("<=", ">")), ("hp", ("<=", ">"))):
        values = np.unique(getattr(view, subject))
        limits = np.unique(np.quantile(values, np.linspace(0, 1, 16), method="lower")).tolist()
        tests += [(Condition(subject, comparison, limit),) for comparison in comparisons for limit in limits]
    return tests


def _hold(conditions: Conditions, view: View) -> NDArray[np.bool_]:
    holds = np.ones(view.ap.size, bool)
    for condition in conditions:
        holds &= condition.holds(view)
    return holds


class _Fitter:
    """An entry's condition is a test of flags and a test of one number, either of which may be empty."""

    def __init__(self, choices: _Choices, actions: list[str]) -> None:
        # States with the same flags are put together, so that each group's savings are added up only once.
        flags = np.array([getattr(choices.view, flag) for flag in plans.FLAGS])
        order = np.lexsort(flags)
        firsts = np.flatnonzero(np.diff(flags[:, order], prepend=-1).any(0))
        self._groups = [slice(*ends) for ends in pairwise([*firsts, order.size])]
        self._actions, self._costs = actions, choices.costs[:, order]
        view = View(*(field[order] for field in choices.view))
        self._holds = cache(lambda conditions: _hold(conditions, view))

        flag_tests, number_tests = _flag_tests(), _number_tests(view)
        self._conditions = [flag + number for flag, number in product(flag_tests, number_tests)]
        self._brevity = 1 - 0.02 * np.array([len(conditions) for conditions in self._conditions])
        self._flags_hold = np.array([self._holds(test)[firsts] for test in flag_tests], float)
        self._numbers_hold = np.array([self._holds(test) for test in number_tests], float).T.copy()

    def played(self, plan: list[Entry]) -> tuple[Values, Index]:
        """For each state: what the plan costs, and the number of the entry that it takes."""
        costs, taken = self._costs[-1], np.full(self._costs.shape[1], len(plan))
        for number, entry in reversed(list(enumerate(plan))):
            own = self._costs[self._actions.index(entry.action)]
            fires = self._holds(entry.conditions) & ~np.isnan(own)
            costs, taken = np.where(fires, own, costs), np.where(fires, number, taken)
        return costs, taken

    def cost(self, plan: list[Entry]) -> float:
        return float(self.played(plan)[0].sum())

    def grown(self, plan: list[Entry]) -> list[Entry]:
        costs, taken = self.played(plan)
        savings = np.where(np.isnan(self._costs[:-1]), 0, costs - self._costs[:-1]).T
        # By (group, the plan's entry from the last back, test of a number, action). A new entry in some place saves in
        # the states that come to that entry or a later one.
        by_entry = np.zeros((len(self._groups), len(plan) + 1, self._numbers_hold.shape[1], len(self._actions)))
        for own, group in zip(by_entry, self._groups, strict=True):
            for number in np.flatnonzero(np.bincount(taken[group])):
                states = group.start + np.flatnonzero(taken[group] == number)
                own[len(plan) - number] = self._numbers_hold[states].T @ savings[states]
        saved = np.tensordot(self._flags_hold, by_entry, 1).cumsum(1).swapaxes(1, 2)
        saved = saved.reshape(len(self._conditions), -1) * self._brevity[:, None]
        # Of those that differ only by rounding, the first.
        row, column = divmod(int((saved >= saved.max() - 1e-14).argmax()), saved.shape[1])
        back, action = divmod(column, len(self._actions))
        place = len(plan) - back
        return [*plan[:place], Entry(self._actions[action], self._conditions[row]), *plan[place:]]

    def improved(self, plan: list[Entry]) -> list[Entry]:
        """Try each entry's removal, and its replacement by the best other one."""
        for entry in plan:
            if entry in plan:
                without = [other for other in plan if other != entry]
                if self.cost(without) <= self.cost(plan) + 1e-12:
                    plan = without
                elif self.cost(swapped := self.grown(without)) < self.cost(plan) - 1e-6:
                    plan = swapped
        return plan


def _written(plan: list[Entry]) -> str:
    """A plan that does not name `escape` or `stand` has them put first, so leading ones go without saying.

    So does a plain `stand` in any place, since nothing else is legal when it is.
    """
    if Entry("stand") in plan:
        plan = [entry for entry in plan if entry.action != "stand"]
    while plan and plan[0] in (Entry("escape"), Entry("stand")) and plan[0].action not in [e.action for e in plan[1:]]:
        plan = plan[1:]
    return plans.written(plan)


def _proposals(fitter: _Fitter, actions: list[str]) -> Iterator[str]:
    plan = [Entry(action) for action in ("escape", "stand") if action in actions]
    for _ in range(2 * MOST_ENTRIES):
        longer = fitter.improved(fitter.grown(plan))
        if _written(longer).count(",") >= MOST_ENTRIES or fitter.cost(longer) > fitter.cost(plan) - 1e-9:
            return
        yield _written(plan := longer)


def short_plans(fight: Fight) -> tuple[list[str], dict[str, float]]:
    """Plans for A of growing length, and each action's share of those that best play takes."""
    choices = _choices(fight)
    if choices is None:
        return [], {}
    actions = list(fight.a.techniques)
    return [plan for plan in dict.fromkeys(_proposals(_Fitter(choices, actions), actions)) if plan], choices.used
