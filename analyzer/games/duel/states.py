"""Every state that some duels can reach, as a Markov chain."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar, cast

import numpy as np

from analyzer import budget
from analyzer.dice.arrays import Wholes, grouped
from analyzer.dice.pool import Chances
from analyzer.errors import TooBig
from analyzer.games.duel.rules import Schedule
from analyzer.games.length import most_exchanges
from analyzer.markov.chain import Chain
from analyzer.markov.graph import Index, Numbering, runs, starts_of
from analyzer.mechanics.protocol import Exchange, Fault, Outcomes
from analyzer.model.matchups import A, B

MOST_STATES = 250_000
MOST_VALUES = 200
"""That any one number of the state takes, besides wounds."""
MOST_CHANCES = 30_000_000
"""Of all the ways from one state to another, in all the duels that are solved together."""
_STATES_AT_ONCE = 2_000
"""It bounds the memory, and the work that is done before a limit is seen to be passed."""
_FEW_WOUNDS = 3
"""With no more than these, a fighter can mostly fall in any exchange."""

Name = TypeVar("Name")
Means = Literal["none", "opening", "all"]
"""For which exchanges the chances of events are wanted."""
Rest = tuple[int, ...]
"""All of a state but its wounds, after the place of its round in the schedule. It is empty once the fight is over."""
_OVER = 0
"""The number of the empty rest."""


class Explored(NamedTuple):
    chain: Chain
    """It starts in state 0. Each step is an exchange."""
    wounds: Wholes
    """Shape (states, sides)."""
    rests: list[Rest]
    rest: Index
    """By state, the number of its rest."""
    opening: Outcomes
    """The outcomes of the first exchange."""
    means: dict[str, Chances]
    faults: dict[Fault, Chances]
    """As in Outcomes, for every state."""
    rest_after: Wholes
    """By row of the chain's chances: the rest that the outcome leads to, even if it ends the fight."""


class _Step(NamedTuple):
    """The edges from some states."""

    states: Index
    views: Index
    """By state."""
    source: Index
    target: Index
    outcome: Index
    """These three are by edge."""


class _Solved(NamedTuple):
    """One call to the mechanic."""

    views: Index
    source: Index
    """By view, the state of the call that stands for it."""
    found: Outcomes


def _narrowed(index: Index) -> Index:
    """Return the same in half the memory, which serves as well to index with. There may be millions of edges."""
    return cast(Index, index.astype(np.int32))


def _numbers(known: Numbering[int], codes: Wholes) -> Index:
    """Return the number of each code, of which many are alike."""
    distinct = grouped([codes], codes.size)
    return known.of(codes[distinct.sample].tolist()).take(distinct.which)


class _Explorer:
    """Finds the states breadth first, so that those that are found together can be solved together.

    A state is coded as one whole number, from its rest and both fighters' wounds. Its *view* is what the exchange sees
    of it: the same, but with full wounds where those left make no difference. The mechanic solves each view once.
    """

    def __init__(self, exchange: Exchange, a: Index, b: Index, start: Wholes, means: Means) -> None:
        self._exchange, self._solver, self._means = exchange, exchange.solver(a, b), means
        self._moments = Schedule.of(exchange).moments
        self._a, self._b = a, b
        self._full_wounds, self._pairs = start[:2], a.size
        self._radix = int(start[A]) + 1, int(start[B]) + 1
        self._rests = Numbering[Rest]([(), (0, *start[2:].tolist())])
        self._states = Numbering([int(self._coded(np.array(1), self._full_wounds))])
        self._edge_count = 0

        self._views = Numbering[int]()
        self._first_outcome, self._outcome_count = np.zeros((2, 0), np.intp)
        """Both are by view."""
        self._most_lost = np.zeros((0, 2), np.int64)
        """By view and side, the most wounds that he can lose in its exchange."""
        self._outcomes = np.zeros((0, 3), np.int32)
        """By outcome: the next rest, the change in A's wounds, and the change in B's."""
        self._solved: list[_Solved] = []

    def _coded(self, rest: Wholes, wounds: Wholes) -> Wholes:
        code: Wholes = (rest * self._radix[A] + wounds[..., A]) * self._radix[B] + wounds[..., B]
        return code

    def _decoded(self, codes: Sequence[int]) -> tuple[Wholes, Wholes]:
        rest, wounds = np.divmod(np.array(codes, np.int64), self._radix[A] * self._radix[B])
        return rest, np.column_stack(np.divmod(wounds, self._radix[B]))

    def _solve_in_one_round(self, views: Index, before: Wholes, place: int) -> None:
        """Have the mechanic solve some views, whose states are `before`, at one place of the schedule."""
        with_means = self._means == "all" or (self._means == "opening" and not self._solved)
        alike = self._exchange.alike(self._a, self._b, before, self._moments[place])
        before = before[alike.sample]
        found = self._solver(before, self._moments[place], with_means)
        self._solved.append(_Solved(views, alike.which, found))

        next_place = min(place + 1, len(self._moments) - 1)
        distinct = grouped(found.after[:, 2:].T, found.source.size)
        distinct_rests = ((next_place, *own) for own in found.after[distinct.sample, 2:].tolist())
        next_rests = self._rests.of(distinct_rests)[distinct.which]
        wound_changes = found.after[:, :2] - before[:, :2].take(found.source, axis=0)
        wound_changes = np.maximum(wound_changes, -self._full_wounds)

        counts = np.bincount(found.source, minlength=len(before))
        self._outcome_count[views] = counts[alike.which]
        self._first_outcome[views] = len(self._outcomes) + starts_of(counts)[alike.which]
        self._most_lost[views] = -np.minimum.reduceat(wound_changes, starts_of(counts))[alike.which]
        self._outcomes = np.concatenate([self._outcomes, np.column_stack([next_rests, wound_changes])], dtype=np.int32)

    def _solve_new_views(self) -> None:
        known = self._first_outcome.size
        rest, wounds = self._decoded(self._views.states[known:])
        self._first_outcome = np.append(self._first_outcome, np.zeros(rest.size, np.intp))
        self._outcome_count = np.append(self._outcome_count, np.zeros(rest.size, np.intp))
        self._most_lost = np.concatenate([self._most_lost, np.zeros_like(wounds)])
        rests = np.array([self._rests.states[number] for number in rest.tolist()], np.int64)
        places, states = rests[:, 0], np.column_stack([wounds, rests[:, 1:]])
        for place in sorted(set(places.tolist())):
            here = np.flatnonzero(places == place)
            self._solve_in_one_round(known + here, states[here], place)

    def _seen(self, rest: Wholes, wounds: Wholes) -> Wholes:
        """Return the wounds of some states' views."""
        if not self._exchange.sees_wounds:
            return self._full_wounds
        if self._exchange.reads_wounds or self._full_wounds.max() <= _FEW_WOUNDS:
            return wounds
        # The exchange sees only who falls. One who has more wounds than it can take might as well be unhurt.
        unhurt = self._views_of(rest, self._full_wounds)
        return np.where(wounds > self._most_lost[unhurt], self._full_wounds, wounds)

    def _views_of(self, rest: Wholes, seen_wounds: Wholes) -> Index:
        views = _numbers(self._views, self._coded(rest, seen_wounds))
        if len(self._views) > self._first_outcome.size:
            self._solve_new_views()
        return views

    def _widest_stat(self) -> tuple[int, str]:
        """Return how many values the most varied number of the state takes, besides wounds, and its name."""
        names = [*self._exchange.own_state * 2, *self._exchange.shared_state]
        _places, *columns = zip(*self._rests.states[1:], strict=True)
        return max(((len(set(column)), name) for column, name in zip(columns, names, strict=True)), default=(1, ""))

    def _refuse_too_many(self) -> None:
        # Edges share the chances of their outcomes, unless they are followed round by round up to a limit.
        rows = self._edge_count if self._exchange.terms.max_rounds else len(self._outcomes)
        if max(self._edge_count, rows * self._pairs) > MOST_CHANCES:
            raise TooBig(f"its states lead to each other in over {MOST_CHANCES:,} ways, which is the limit")
        if len(self._rests) <= MOST_VALUES and len(self._states) <= MOST_STATES:
            return
        values, name = self._widest_stat()
        if values > MOST_VALUES:
            raise TooBig(f"{name} takes over {MOST_VALUES} values in it, which is the limit")
        if len(self._states) > MOST_STATES:
            name = name if values > 1 else "wounds"
            raise TooBig(f"it has over {MOST_STATES:,} states, which is the limit, as {name} takes so many values")

    def _step_from(self, states: Index, rest: Wholes, wounds: Wholes) -> _Step:
        """Follow one exchange from some states, and number the states that it leads to."""
        views = self._views_of(rest, self._seen(rest, wounds))
        new_edges = int(self._outcome_count[views].sum())
        self._edge_count += new_edges
        self._refuse_too_many()
        budget.spend(new_edges * self._pairs + states.size * budget.PYTHON_STEP)

        source, outcome = runs(self._first_outcome[views], self._outcome_count[views])
        outcomes = self._outcomes.take(outcome, axis=0)
        left = np.maximum(wounds.take(source, axis=0) + outcomes[:, 1:], 0)
        both_stand = np.minimum(left[:, A], left[:, B]) > 0
        next_rest = np.where(both_stand, outcomes[:, 0], _OVER).astype(np.int64)
        edges = states[source], _numbers(self._states, self._coded(next_rest, left)), outcome
        return _Step(states, views, *map(_narrowed, edges))

    def explore(self, most_steps: int | None) -> Explored:
        """Follow one exchange after another until no new state is found, or `most_steps` of them have been played.

        To follow some states adds those that they lead to at the end of `_states`, where the next pass finds them.
        """
        steps: list[_Step] = []
        explored = exchanges = 0
        while explored < len(self._states) and exchanges != most_steps:
            first, explored = explored, len(self._states)
            rest, wounds = self._decoded(self._states.states[first:])
            going = np.flatnonzero(rest != _OVER)
            for done in range(0, going.size, _STATES_AT_ONCE):
                some = going[done : done + _STATES_AT_ONCE]
                steps.append(self._step_from(first + some, rest[some], wounds[some]))
            exchanges += 1

        rest, wounds = self._decoded(self._states.states)
        whole = _Step(*map(np.concatenate, zip(*steps, strict=True)))
        chances = np.concatenate([solved.found.chance for solved in self._solved])
        start = np.zeros(rest.size)
        start[0] = 1
        chain = Chain(whole.source, whole.target, whole.outcome, chances, rest == _OVER, start)

        view_of = np.full(rest.size, -1)  # A state from which no exchange is played has no view.
        view_of[whole.states] = whole.views
        means = self._by_state(lambda found: found.means, view_of) if self._means == "all" else {}
        faults = self._by_state(lambda found: found.faults, view_of)
        opening = self._solved[0].found
        rest_after = self._outcomes[:, 0].astype(np.int64)
        return Explored(chain, wounds, self._rests.states, rest.astype(np.intp), opening, means, faults, rest_after)

    def _by_state(self, part: Callable[[Outcomes], Mapping[Name, Chances]], view_of: Index) -> dict[Name, Chances]:
        """Gather one part of the mechanic's outcomes for every state. A state with the view -1 gets zeros."""
        by_view: dict[Name, Chances] = defaultdict(lambda: np.zeros((len(self._views) + 1, self._pairs)))
        for views, source, found in self._solved:
            for name, values in part(found).items():
                by_view[name][views] = values[source]
        return {name: values[view_of] for name, values in by_view.items()}


def explore(exchange: Exchange, a: Index, b: Index, start: Wholes, means: Means = "none") -> Explored:
    """Explore duels that are of one family, and start in the same state. It goes no further than `max_rounds`."""
    return _Explorer(exchange, a, b, start, means).explore(most_exchanges(exchange.terms))
