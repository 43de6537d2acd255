"""Fitting a short plan to best play.

Seeded fights under best play supply the choices that really come up, and the solver says what each other move would
have cost there. A plan then grows entry by entry, each time by the one that saves the most. This only proposes
plans; what they really lose is worked out exactly afterwards.

A *situation* is all of a fight but the hit points, and a *state* is a situation with both fighters' hit points. A
*move* is an action in a situation, and a *branch* is one way that it can go. A's *lead* is his chance of victory less
B's.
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
    """By action, its share of those that best play takes."""


class _Visits(NamedTuple):
    """The states in which A chose, the most common first."""

    situation: Index
    hp: Index
    foe_hp: Index
    times: Index


def _states_chosen_in(graph: Graph, exploration: float, shape: tuple[int, ...]) -> Index:
    """Play seeded fights, all a move at a time. Return each state in which A chose, as its place in that `shape`."""
    rng, branches, first_move = np.random.default_rng(0), graph.branches, graph.first_move
    chance_before = np.append(0, np.cumsum(branches.chance))  # By branch: that of all earlier branches, of any move.
    a_chooses = (graph.turn == A) & (np.diff(first_move) > 1)  # By situation.
    b_is_first = rng.random(_FIGHTS) >= graph.start_chances[A]
    situation = graph.starts[b_is_first.astype(int)]  # By fight, of those that are still going.
    hp = np.repeat(np.array(graph.hp)[:, None], _FIGHTS, axis=1)  # By (fighter, fight).
    visited: list[Index] = []
    while situation.size and len(visited) < _LONGEST:
        visited.append(np.ravel_multi_index((situation, *hp), shape)[a_chooses[situation]])
        any_move = rng.integers(first_move[situation], first_move[situation + 1])
        move = np.where(rng.random(situation.size) < exploration, any_move, graph.move_taken(situation, *hp))

        # A move's branches add up to 1, so a roll from 0 to 1 falls in one of them, unless rounding takes it outside.
        first, last = branches.first[move], branches.first[move + 1] - 1
        rolled = chance_before[first] + rng.random(move.size)
        branch = (chance_before.searchsorted(rolled, side="right") - 1).clip(first, last)

        hp[branches.victim[branch], np.arange(move.size)] -= branches.damage[branch]
        going = (hp > 0).all(0)
        situation, hp = branches.after[branch][going], hp[:, going]
    return np.concatenate(visited)


def _visits(graph: Graph, *, exploration: float) -> _Visits:
    """Count the states that A chooses in under best play, with a share `exploration` of all moves picked at random."""
    most_hp_a, most_hp_b = graph.hp
    shape = graph.size, most_hp_a + 1, most_hp_b + 1
    visited = _states_chosen_in(graph, exploration, shape)
    states, first_seen, times = np.unique(visited, return_index=True, return_counts=True)
    order = np.lexsort((first_seen, -times))
    situation, hp_a, hp_b = np.unravel_index(states[order], shape)
    return _Visits(situation, hp_a, hp_b, times[order])


def _leads_after(solved: best.BestPlay, visits: _Visits) -> tuple[Index, Index, Values]:
    """Return, for each move that is open in each visited state: the state, the move, and A's lead if he takes it."""
    graph, branches = solved.graph, solved.graph.branches
    state, move = runs(graph.first_move[visits.situation], np.diff(graph.first_move)[visits.situation])
    option, branch = branches.of(move)
    foe_left = (visits.foe_hp[state[option]] - branches.damage[branch]).clip(0)
    bands = graph.policy.bands_of(visits.hp[state[option]], foe_left)
    by_branch = np.where(foe_left > 0, solved.leads[*bands, branches.after[branch]], 1)
    return state, move, np.bincount(option, branches.chance[branch] * by_branch).astype(float)


def _actions_taken(graph: Graph, action_of_move: Index, visits: _Visits) -> Index:
    """Return the number of the action that best play takes in each visited state."""
    actions: Index = action_of_move[graph.move_taken(visits.situation, visits.hp, visits.foe_hp)]
    return actions


def _shares_of_best_play(graph: Graph, action_of_move: Index, actions: list[str]) -> dict[str, float]:
    """Return each action's share of those that A takes under best play. To end his turn does not count as one."""
    visits = _visits(graph, exploration=0)
    uses = np.bincount(_actions_taken(graph, action_of_move, visits), visits.times, len(actions))[: len(actions)]
    return dict(zip(actions, (uses / (uses.sum() or 1)).tolist(), strict=True))


def _views(graph: Graph, visits: _Visits) -> View:
    """Return what a plan sees in the visited states, as arrays."""
    by_situation = np.array([now.view(hp=0, foe_hp=0) for now in graph.situations])
    return View(*by_situation[visits.situation].T)._replace(hp=visits.hp, foe_hp=visits.foe_hp)


def _choices(fight: Fight) -> _Choices | None:
    """Return the choices that come up for A, with what each action would cost there, or None if he has none."""
    solved = best.solve(solvable(fight), keep_leads=True)
    graph, actions = solved.graph, list(fight.a.techniques)
    names = [*actions, END]
    # A move that is none of these, such as an action that only B has, gets -1. No visited state has such a move.
    action_of_move = np.array([names.index(name) if name in names else -1 for own in graph.actions for name in own])

    visits = _Visits(*(field[:_STATES] for field in _visits(graph, exploration=_EXPLORATION)))
    if not visits.situation.size:
        return None
    state, move, leads = _leads_after(solved, visits)
    lead_after = np.full((len(names), visits.situation.size), np.nan)  # By (action, state), as are the next three.
    lead_after[action_of_move[move], state] = leads
    lead_lost = np.nanmax(lead_after, axis=0) - lead_after
    is_not_best_play = np.arange(len(names))[:, None] != _actions_taken(graph, action_of_move, visits)
    costs = visits.times * (lead_lost + _TIE_COST * is_not_best_play) / _FIGHTS
    return _Choices(_views(graph, visits), costs, _shares_of_best_play(graph, action_of_move, actions))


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
    holds = np.ones(np.size(view.ap), bool)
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
        view = View(*np.array(choices.view)[:, order])
        self._holds = cache(lambda conditions: _hold(conditions, view))

        flag_tests, number_tests = _flag_tests(), _number_tests(view)
        self._conditions = [flag + number for flag, number in product(flag_tests, number_tests)]
        self._brevity = 1 - 0.02 * np.array([len(conditions) for conditions in self._conditions])
        self._flags_hold = np.array([self._holds(test)[firsts] for test in flag_tests], float)
        self._numbers_hold = np.array([self._holds(test) for test in number_tests], float).T.copy()

    def played(self, plan: list[Entry]) -> tuple[Values, Index]:
        """Return, for each state, what the plan costs, and the number of the entry that it takes."""
        costs, taken = self._costs[-1], np.full(self._costs.shape[1], len(plan))
        for number, entry in reversed(list(enumerate(plan))):
            own = self._costs[self._actions.index(entry.action)]
            fires = self._holds(entry.conditions) & ~np.isnan(own)
            costs, taken = np.where(fires, own, costs), np.where(fires, number, taken)
        return costs, taken

    def cost(self, plan: list[Entry]) -> float:
        return float(self.played(plan)[0].sum())

    def grown(self, plan: list[Entry]) -> list[Entry]:
        """Return the plan with one more entry: that action, condition and place which save the most."""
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
                    continue
                swapped = self.grown(without)
                if self.cost(swapped) < self.cost(plan) - 1e-6:
                    plan = swapped
        return plan


def _written(plan: list[Entry]) -> str:
    """Write a plan without the entries that go without saying.

    A plan that does not name `escape` or `stand` has them put first, so leading ones can go. So can a plain `stand` in
    any place, since nothing else is legal when it is.
    """
    if Entry("stand") in plan:
        plan = [entry for entry in plan if entry.action != "stand"]
    while plan and plan[0] in (Entry("escape"), Entry("stand")):
        first, *rest = plan
        if any(entry.action == first.action for entry in rest):
            break
        plan = rest
    return plans.written(plan)


def _proposals(fitter: _Fitter, actions: list[str]) -> Iterator[str]:
    plan = [Entry(action) for action in ("escape", "stand") if action in actions]
    for _ in range(2 * MOST_ENTRIES):
        longer = fitter.improved(fitter.grown(plan))
        if _written(longer).count(",") >= MOST_ENTRIES or fitter.cost(longer) > fitter.cost(plan) - 1e-9:
            return
        plan = longer
        yield _written(plan)


def short_plans(fight: Fight) -> tuple[list[str], dict[str, float]]:
    """Return plans for A of growing length, and each action's share of those that best play takes."""
    choices = _choices(fight)
    if choices is None:
        return [], {}
    actions = list(fight.a.techniques)
    return [plan for plan in dict.fromkeys(_proposals(_Fitter(choices, actions), actions)) if plan], choices.used
