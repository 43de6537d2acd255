"""One duel as a whole game, in which A can be held to some of his options."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analyzer.markov.elimination import Values
from analyzer.markov.game_graph import LEAD, Play
from analyzer.markov.graph import Mask
from analyzer.mechanics.steps.choices import policy, situations
from analyzer.mechanics.steps.choices.explore import Explored
from analyzer.mechanics.steps.choices.plans import Pick, Plan
from analyzer.mechanics.steps.choices.situations import Situations
from analyzer.mechanics.steps.program import Program
from analyzer.model.matchups import A, B


class Option(NamedTuple):
    choice: str
    number: int
    """It is 0 for no, 1 for yes, or the number that is picked."""


class Restriction(NamedTuple):
    """What A is held to. B knows of it, and plays best."""

    banned: tuple[Option, ...] = ()
    """He takes none of these, unless he is offered no other."""
    always: Option | None = None
    """He takes it whenever it is offered."""
    at_random: bool = False
    """Whether he takes each option on offer with the same chance."""

    def allows(self, pick: Pick) -> bool:
        if self.always and self.always.choice == pick.choice and self.always.number in pick.offered:
            return pick.option == self.always.number
        banned = {option.number for option in self.banned if option.choice == pick.choice}
        return pick.option not in banned or banned.issuperset(pick.offered)


def _score(play: Play) -> float:
    """Return A's chance of victory, plus half the chance that nobody wins."""
    return min(max((1 + float(play.values[0, LEAD])) / 2, 0.0), 1.0)


class WholeFight:
    def __init__(self, explored: Explored, catalogue: Sequence[Plan], program: Program) -> None:
        self._explored, self._graph, self._program = explored, explored.graph, program
        self._plans: list[dict[int, Plan]] = []
        """By side, the plans that he is ever offered, by their numbers in the catalogue."""
        for numbers in explored.plans:
            self._plans.append({number: catalogue[number] for number in np.flatnonzero(np.bincount(numbers)).tolist()})

    def _by_row(self, by_plan: Mapping[int, float]) -> Values:
        """Spread a figure for each of A's plans over his rows. A plan that is left out has 0."""
        figures = np.zeros(max(self._plans[A]) + 1)
        figures[list(by_plan)] = list(by_plan.values())
        return figures.take(self._explored.plans[A])

    # Best play

    @cached_property
    def _play(self) -> Play:
        return policy.solved(self._graph)

    @property
    def score(self) -> float:
        return _score(self._play)

    @cached_property
    def _visits(self) -> Values:
        return self._graph.visits(self._play, 0)

    @property
    def somebody_wins(self) -> float:
        """Return the chance that the fight has a winner."""
        return float(self._visits[self._graph.size :] @ np.abs(self._graph.endings[:, LEAD]))

    @cached_property
    def _times_by_row(self) -> Values:
        """Return how often in a fight A plays each row."""
        return np.repeat(self._visits[: self._graph.size], self._graph.row_counts) * self._play.rows

    def picks(self) -> dict[Pick, float]:
        """Return every pick that any play could offer A, and how often in a fight he makes it under best play."""
        times_by_plan = np.bincount(self._explored.plans[A], self._times_by_row)
        times: dict[Pick, float] = defaultdict(float)
        for number, plan in self._plans[A].items():
            for pick in plan:
                times[pick] += float(times_by_plan[number])
        return dict(times)

    def choices_of_b(self) -> set[str]:
        return {pick.choice for plan in self._plans[B].values() for pick in plan}

    def situations(self, choice: str) -> Situations:
        """Return the situations in which A makes a choice under best play, and what he takes in each."""
        options_taken = {
            number: [pick.option for pick in plan if pick.choice == choice] for number, plan in self._plans[A].items()
        }
        node_of_row = np.repeat(np.arange(self._graph.size), self._graph.row_counts)
        played = self._times_by_row > 0
        nodes, options, times = [], [], []
        for option in sorted({option for taken in options_taken.values() for option in taken}):
            # A secret plan can hold the same choice more than once.
            takes = self._by_row({number: taken.count(option) for number, taken in options_taken.items()})
            rows = np.flatnonzero(played & (takes > 0))
            nodes.append(node_of_row[rows])
            options.append(np.full(rows.size, option))
            times.append(self._times_by_row[rows] * takes[rows])
        taken = situations.Taken(np.concatenate(nodes), np.concatenate(options), np.concatenate(times))
        return Situations(taken, self._explored.lots, self._program)

    # Play under a restriction

    def plans_ruled_out(self, restriction: Restriction) -> frozenset[int]:
        """Return the numbers of the plans that A may not play. Restrictions that agree in them are the same game."""
        return frozenset(number for number, plan in self._plans[A].items() if not all(map(restriction.allows, plan)))

    def _rows_ruled_out(self, restriction: Restriction) -> Mask:
        return self._by_row(dict.fromkeys(self.plans_ruled_out(restriction), 1)) > 0

    def keeps_best_play(self, restriction: Restriction) -> bool:
        """Say whether A can play as he would anyway, at every point. His score then needs no solving."""
        return not restriction.at_random and not self._play.rows[self._rows_ruled_out(restriction)].any()

    def score_under(self, restriction: Restriction) -> float:
        """Solve the game again with A restricted, and return his score."""
        if restriction.at_random:
            chances = {
                number: 1 / math.prod(len(pick.offered) for pick in plan) for number, plan in self._plans[A].items()
            }
            graph = self._graph.with_rows_drawn(self._by_row(chances))
        else:
            graph = self._graph.with_rows(~self._rows_ruled_out(restriction))
        return _score(policy.solved(graph))
