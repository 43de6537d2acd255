"""The outcomes of an exchange, worked out exactly over weighted cases."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from analyzer import budget
from analyzer.dice.arrays import Groups, Wholes, grouped
from analyzer.dice.pool import Chances
from analyzer.errors import TooBig
from analyzer.markov.graph import Index, runs, starts_of
from analyzer.mechanics.protocol import DICE, Fault, Outcomes
from analyzer.mechanics.stats import MOST_WOUNDS
from analyzer.mechanics.steps import values
from analyzer.mechanics.steps.cases import FAULT, MOST_CASES, Cases, Ledger
from analyzer.mechanics.steps.names import WOUNDS
from analyzer.mechanics.steps.program import FULL, Program, named
from analyzer.mechanics.steps.reader import BestPlay
from analyzer.mechanics.steps.values import Value, apply, choose, spread, taken
from analyzer.model.matchups import A, B

_EMPTIEST_TABLE = 16
"""A table of outcomes pays while it has at most so many entries for each that is not 0."""


def _changes(program: Program, solved: Cases) -> tuple[Wholes, Index]:
    """Return each distinct change to the state, and each row's. There are far fewer of these than of next states."""
    changes = [apply("-", solved.get(name), solved.at_the_start(name)) for name in program.state]
    failed = apply("!=", solved.get(FAULT), 0)
    for side in (A, B):
        changes[side] = choose(failed, -MOST_WOUNDS, changes[side])  # A fault ends the fight.
    sample, which = grouped(map(values.raw, changes), solved.rows)
    return np.column_stack([spread(taken(change, sample), sample.size) for change in changes]).astype(np.int64), which


class _ByOutcome(NamedTuple):
    """Each change that can follow each state, in ascending order."""

    source: Index
    change: Index
    chance: Chances
    """Shape (outcomes, pairs)."""


def _from_a_table(solved: Cases, case: Index, change_of_row: Index, changes: int) -> _ByOutcome:
    """Return the outcomes from a table of all the changes for every state. `case` is by state and pair."""
    budget.spend(changes * case.size / 4)  # Most of this table is zeros, which cost little.
    by_case = np.bincount(solved.origin * changes + change_of_row, solved.chance, solved.origins * changes)
    chances = by_case.reshape(solved.origins, -1)[case]  # By state, pair and change.
    source, change = np.nonzero(chances.any(axis=1))
    return _ByOutcome(source, change, chances[source, :, change].astype(float, copy=False))


def _from_a_list(solved: Cases, case: Index, change_of_row: Index) -> _ByOutcome:
    """Return the same with no such table, which is quicker if each state has only a few of the changes."""
    rows_by_case, pairs = np.bincount(solved.origin), case.shape[1]
    _spend(int(rows_by_case[case].sum()))
    start, row = runs(starts_of(rows_by_case)[case.ravel()], rows_by_case[case.ravel()])
    (state, pair), change = np.divmod(start, pairs), change_of_row[row]
    sample, outcome = grouped([state, change], row.size)
    _spend(sample.size * pairs)
    chance = np.bincount(outcome * pairs + pair, solved.chance[row], sample.size * pairs).astype(float, copy=False)
    return _ByOutcome(state[sample], change[sample], chance.reshape(-1, pairs))


def _spend(outcomes: int) -> None:
    if outcomes > MOST_CASES:
        raise TooBig("an exchange has too many outcomes")
    budget.spend(outcomes)


class Solver:
    """It gives the outcomes of an exchange for some pairs of fighters, from any states."""

    def __init__(
        self, fighters: Mapping[str, Value], pairs: int, best_play: BestPlay | None, *, sees_wounds: bool
    ) -> None:
        """`fighters` has their numbers by pair, and `sees_wounds` is that of the steps."""
        self._fighters, self._pairs, self._sees_wounds = fighters, pairs, sees_wounds
        self._ledger = Ledger(best_play)

    @property
    def cases_per_pair(self) -> float:
        """The most cases that it has held at one time, for each of its pairs."""
        return self._ledger.most_at_one_time / self._pairs

    def _before_the_steps(self, program: Program, states: Wholes, facts: Mapping[str, int]) -> Cases:
        """Return one row for each state with each pair, in which the traits that count have been added."""
        state, pair = np.divmod(np.arange(len(states) * self._pairs), self._pairs)
        given = {name: taken(value, pair) for name, value in self._fighters.items()} | dict(facts)
        for name, column in zip(program.state, states.T, strict=True):
            given[name] = taken(values.of(column), state)
        start = Cases(given, state.size, self._ledger)
        start.run(program.traits)
        if not self._sees_wounds:  # At full wounds, all the states that differ only in wounds become one case.
            for side in (A, B):
                start.values[named(side, WOUNDS)] = start.get(named(side, FULL))
        return start

    def _faults(self, start: Cases, solved: Cases, case: Index) -> dict[Fault, Chances]:
        """Return the chance of each fault, by state and pair. One in a trait's `when` comes first, and is certain."""
        in_traits = spread(start.get(FAULT), start.rows).reshape(case.shape)
        faults = {}
        for number, fault in enumerate(self._ledger.faults.states[1:], start=1):
            in_steps = solved.mean(apply("==", solved.get(FAULT), number))[case]
            faults[fault] = np.where(in_traits == 0, in_steps, in_traits == number)
        return faults

    def alike(self, program: Program, states: Wholes, facts: Mapping[str, int]) -> Groups:
        """Return the groups of states in which, but for the wounds, each pair's traits give the steps the same."""
        start = self._before_the_steps(program, states, facts)
        inputs = (values.raw(start.get(name)) for name in (*sorted(program.inputs), FAULT))
        case = grouped(inputs, start.rows).which.reshape(len(states), self._pairs)
        return grouped([*states[:, 2:].T, *case.T], len(states))

    def outcomes(self, program: Program, states: Wholes, facts: Mapping[str, int], *, with_means: bool) -> Outcomes:
        """Return all that one exchange can come to from these states, for each pair.

        The states and pairs that give the steps the same inputs are one *case*, and are solved once. Each case is an
        origin of `solved`, whose rows are the ways that its exchange can go.
        """
        start = self._before_the_steps(program, states, facts)
        solved, case = start.solved(program.steps, program.inputs, frozenset(program.state))
        case = case.reshape(len(states), self._pairs)

        changes, change_of_row = _changes(program, solved)
        is_well_filled = len(changes) * solved.origins <= _EMPTIEST_TABLE * solved.rows
        if is_well_filled and len(changes) * start.rows <= 2 * MOST_CASES:
            source, change, chance = _from_a_table(solved, case, change_of_row, len(changes))
        else:
            source, change, chance = _from_a_list(solved, case, change_of_row)

        columns = {**program.events, DICE: DICE} if with_means else program.events
        never = np.zeros(solved.origins)
        means = {column: solved.means.get(name, never)[case] for name, column in columns.items()}
        after = states.take(source, axis=0) + changes.take(change, axis=0)
        return Outcomes(source, after, chance, means, self._faults(start, solved, case))
