"""Every state that some duels can reach, as a Markov chain."""

from collections import defaultdict
from typing import Literal, NamedTuple

import numpy as np

from analyzer import budget
from analyzer.dice.arrays import Wholes, grouped
from analyzer.dice.pool import Chances
from analyzer.errors import TooBig
from analyzer.games.duel.rules import Schedule
from analyzer.markov.chain import Chain
from analyzer.markov.graph import Index, Numbering, runs
from analyzer.mechanics.protocol import Exchange, Outcomes, first_round

MOST_STATES = 250_000
MOST_VALUES = 200
"""That any one number of the state takes, besides wounds."""
MOST_CHANCES = 30_000_000
"""Of all the ways from one state to another, in all the duels that are solved together."""

Means = Literal["none", "opening", "all"]
"""For which exchanges the chances of events are wanted."""
Rest = tuple[int, ...]
"""A state without its wounds, after the place of its situation in the schedule. It is empty once the fight is over."""


class Explored(NamedTuple):
    chain: Chain
    """It starts in state 0. Each step is an exchange."""
    wounds: Wholes
    """Shape (states, sides)."""
    rests: list[Rest]
    rest: Index
    """By state."""
    opening: Outcomes
    """Of the first exchange."""
    means: dict[str, Chances]
    faults: dict[str, Chances]
    """As in Outcomes, for every state."""
    rest_after: Wholes
    """By row of the chain's chances: the rest that the outcome leads to, even if it ends the fight."""


class _Explorer:
    """A state is one whole number. Its *view* is the same without the wounds, if the exchange does not see them."""

    def __init__(self, exchange: Exchange, a: Index, b: Index, start: Wholes, means: Means) -> None:
        self._exchange, self._solver, self._means = exchange, exchange.solver(a, b), means
        self._situations, self._start, self._pairs = Schedule.of(exchange).situations, start, a.size
        self._radix = int(start[0]) + 1, int(start[1]) + 1
        self.rests = Numbering[Rest]([(), (0, *start[2:].tolist())])
        self.states = Numbering([int(self._code(np.array(1), start[:2]))])
        self._views = Numbering[int]()
        # By view: where its outcomes start, and how many it has.
        self._firsts, self._sizes = np.zeros((2, 0), np.intp)
        # By outcome: the next rest, and the change in A's wounds and in B's.
        self._outcomes = np.zeros((0, 3), np.int64)
        self._solved: list[tuple[Index, Outcomes]] = []

    def _code(self, rest: Wholes, wounds: Wholes) -> Wholes:
        code: Wholes = (rest * self._radix[0] + wounds[..., 0]) * self._radix[1] + wounds[..., 1]
        return code

    def _decoded(self, codes: Wholes) -> tuple[Wholes, Wholes]:
        rest, wounds = np.divmod(codes, self._radix[0] * self._radix[1])
        return rest, np.column_stack(np.divmod(wounds, self._radix[1]))

    def _solve_views(self) -> None:
        """Those that are new."""
        known = self._firsts.size
        rest, wounds = self._decoded(np.array(self._views.states[known:], np.int64))
        rests = np.array([self.rests.states[number] for number in rest.tolist()], np.int64)
        self._firsts, self._sizes = (
            np.append(old, np.zeros(rest.size, np.intp)) for old in (self._firsts, self._sizes)
        )
        for place in sorted(set(rests[:, 0].tolist())):
            (some,) = (rests[:, 0] == place).nonzero()
            before = np.column_stack([wounds[some], rests[some, 1:]])
            found = self._solver(
                before, self._situations[place], self._means == "all" or (self._means == "opening" and not known)
            )
            next_place = min(place + 1, len(self._situations) - 1)
            sample, which = grouped(found.after[:, 2:].T, found.source.size)
            next_rests = self.rests.of((next_place, *own) for own in found.after[sample, 2:].tolist())[which]
            self._sizes[known + some] = sizes = np.bincount(found.source, minlength=some.size)
            self._firsts[known + some] = len(self._outcomes) + np.cumsum(sizes) - sizes
            change = found.after[:, :2] - before[found.source, :2]
            self._outcomes = np.concatenate([self._outcomes, np.column_stack([next_rests, change])])
            self._solved.append((known + some, found))

    def _views_of(self, rest: Wholes, wounds: Wholes) -> Index:
        views = self._views.of_array(self._code(rest, wounds if self._exchange.sees_wounds else self._start[:2]))
        if len(self._views) > self._firsts.size:
            self._solve_views()
        return views

    def _refuse_too_many(self, edges: int) -> None:
        if edges * self._pairs > MOST_CHANCES:
            raise TooBig(f"its states lead to each other in over {MOST_CHANCES:,} ways, which is the limit")
        if len(self.rests) <= MOST_VALUES and len(self.states) <= MOST_STATES:
            return
        names = [*self._exchange.own_state * 2, *self._exchange.shared_state]
        values = [len(set(column)) for column in zip(*self.rests.states[1:], strict=True)][1:]
        most, name = max(zip(values, names, strict=True), default=(1, ""))
        if most > MOST_VALUES:
            raise TooBig(f"{name} takes over {MOST_VALUES} values in it, which is the limit")
        if len(self.states) > MOST_STATES:
            name = name if most > 1 else "wounds"
            raise TooBig(f"it has over {MOST_STATES:,} states, which is the limit, as {name} takes so many values")

    def explore(self, most_exchanges: int | None) -> Explored:
        """Breadth first, so that the states that are found together can be solved together."""
        edges, viewed, done, total = list[tuple[Index, Index, Index]](), [], 0, 0
        while done < len(self.states) and len(edges) != most_exchanges:
            rest, wounds = self._decoded(np.array(self.states.states[done:], np.int64))
            (going,), first, done = rest.nonzero(), done, len(self.states)
            if not going.size:
                break
            views = self._views_of(rest[going], wounds[going])
            new_edges = int(self._sizes[views].sum())
            total += new_edges
            self._refuse_too_many(total)
            budget.spend(new_edges * self._pairs + going.size * budget.PYTHON_STEP)
            source, row = runs(self._firsts[views], self._sizes[views])
            outcomes = self._outcomes.take(row, axis=0)
            left = np.maximum(wounds[going].take(source, axis=0) + outcomes[:, 1:], 0)
            next_rest = outcomes[:, 0] * (np.minimum(left[:, 0], left[:, 1]) > 0)
            edges.append((first + going[source], self.states.of_array(self._code(next_rest, left)), row))
            viewed.append((first + going, views))

        rest, wounds = self._decoded(np.array(self.states.states, np.int64))
        source, target, row = map(np.concatenate, zip(*edges, strict=True))
        chances = np.concatenate([found.chance for _, found in self._solved])
        chain = Chain(source, target, row, chances, rest == 0, np.eye(1, rest.size)[0])
        view_of = np.full(rest.size, -1)
        for states, views in viewed:
            view_of[states] = views
        means = self._by_state("means", view_of) if self._means == "all" else {}
        faults = self._by_state("faults", view_of)
        return Explored(
            chain,
            wounds,
            self.rests.states,
            rest.astype(np.intp),
            self._solved[0][1],
            means,
            faults,
            self._outcomes[:, 0],
        )

    def _by_state(self, field: str, view_of: Index) -> dict[str, Chances]:
        by_view: dict[str, Chances] = defaultdict(lambda: np.zeros((len(self._views) + 1, self._pairs)))
        for views, found in self._solved:
            for name, values in getattr(found, field).items():
                by_view[name][views] = values
        return {name: values[view_of] for name, values in by_view.items()}


def explore(exchange: Exchange, a: Index, b: Index, start: Wholes, means: Means = "none") -> Explored:
    """Of duels that are of one family, and start in the same state. Under `max_rounds` it goes no further than that."""
    limit = exchange.terms.max_rounds
    most_exchanges = limit and limit + 1 - first_round(exchange.terms.start)
    return _Explorer(exchange, a, b, start, means).explore(most_exchanges)
