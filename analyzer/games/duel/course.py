"""The course of a duel, solved or simulated."""

from collections import defaultdict

import numpy as np

from analyzer import budget
from analyzer.dice.arrays import Wholes, grouped
from analyzer.games.course import Course
from analyzer.games.duel import solve
from analyzer.games.duel.rules import Fight
from analyzer.games.duel.states import Explored
from analyzer.games.length import LONG_FIGHT, most_exchanges, too_long
from analyzer.markov.chain import Chain
from analyzer.markov.graph import Index, Mask
from analyzer.mechanics.protocol import DICE, Rolled
from analyzer.model.columns import LONGEST_TABLE
from analyzer.model.matchups import A, B

_NOBODY, _A_ALONE, _B_ALONE, _BOTH = range(4)
"""Who lost a wound."""
_TAIL = 1e-3
"""Endings are followed until only this share of them is left."""


def _who(marked: Mask) -> Index:
    """Return _NOBODY, _A_ALONE, _B_ALONE or _BOTH for each row, which has a mark for A and one for B."""
    return (marked[:, A] * _A_ALONE + marked[:, B] * _B_ALONE).astype(np.intp)


def _is_one_side(who: Index) -> Mask:
    is_one_side: Mask = (who == _A_ALONE) | (who == _B_ALONE)
    return is_one_side


def _hurt_on_each_edge(fight: Fight, explored: Explored) -> Index:
    """Return who loses a wound on each way from one state to the next."""
    chain = explored.chain
    if not fight.exchange.marks_the_hurt:
        return _who(explored.wounds[chain.target] < explored.wounds[chain.source])
    marks = np.array([rest[-2:] if rest else (0, 0) for rest in explored.rests])
    return _who(marks[explored.rest_after[chain.row]] > 0)


def _remembering_the_first_wound(chain: Chain, hurt: Index) -> Chain:
    """Return a chain with three copies of the states: until the first wound, after A alone lost it, and after B did.

    One more state, after those, takes the fights in which both lost it.
    """
    size = chain.size
    budget.spend(3 * chain.source.size)
    starts_of_copies = size * np.array([_NOBODY, _A_ALONE, _B_ALONE])[:, None]
    sources = chain.source + starts_of_copies
    targets = chain.target + starts_of_copies
    targets[_NOBODY] = np.where(hurt == _BOTH, size * _BOTH, size * hurt + chain.target)
    absorbing = np.append(np.tile(chain.absorbing, 3), True)
    start = np.pad(chain.start, (0, 2 * size + 1))
    return Chain(sources.ravel(), targets.ravel(), np.tile(chain.row, 3), chain.chances, absorbing, start)


def _first_wounds_and_comebacks(explored: Explored, hurt: Index, most_steps: int | None) -> tuple[float, float]:
    """Return the chance that one side alone loses the first wound, and the chance that he does and then wins."""
    chain = explored.chain
    visits = _remembering_the_first_wound(chain, hurt).follow(most_steps, timed=False)
    # By (who alone was hurt first, state). The one last state, in which both were, is left out.
    times = visits.mean[:-1, 0].reshape(-1, chain.size)
    times_on_edge_unhurt = times[_NOBODY, chain.source] * chain.chances[chain.row, 0]
    a_has_won, b_has_won, _ = solve.endings(explored)
    comebacks = times[_A_ALONE] @ a_has_won + times[_B_ALONE] @ b_has_won
    return float(times_on_edge_unhurt @ _is_one_side(hurt)), float(comebacks)


def solved(fight: Fight) -> Course:
    """Return the exact course. Each step of the duel's chain is an exchange, and leads along an edge between states."""
    # The solver takes a batch of duels, which is the last axis of its arrays. Here the batch has just duel 0.
    explored, visits = solve.followed(fight.exchange, np.array([A]), np.array([B]), fight.start, means="all")
    chain, most_steps = explored.chain, most_exchanges(fight.exchange.terms)
    times_in_state, ended = visits.mean[:, 0], chain.absorbing
    times_on_edge = times_in_state[chain.source] * chain.chances[chain.row, 0]
    hurt = _hurt_on_each_edge(fight, explored)
    first_wounds, comebacks = _first_wounds_and_comebacks(explored, hurt, most_steps)

    ends = times_in_state[ended].sum()
    (endings,) = chain.endings_by_step(ended[None].astype(float), most_steps or LONGEST_TABLE, ends * (1 - _TAIL))
    dice = np.nan
    if DICE in explored.means:
        dice = float(times_in_state[~ended] @ explored.means[DICE][~ended, 0])
    return Course(
        endings=endings,
        ends=ends,
        steps_to_the_end=visits.steps[ended].sum(),
        endless=0 if most_steps else visits.unfinished[0],
        exchanges=times_on_edge.sum(),
        quiet=times_on_edge @ (hurt == _NOBODY),
        dice=dice,
        first_wounds=first_wounds,
        comebacks=comebacks,
    )


class _Simulation:
    """Some fights, played an exchange at a time, and what they have added up to."""

    def __init__(self, fight: Fight, rng: np.random.Generator, trials: int) -> None:
        self._fight = fight
        self._roll = fight.exchange.roller(A, B, rng)
        self.going: dict[int, list[tuple[Wholes, Wholes]]] = {_NOBODY: [(fight.start[None], np.array([trials]))]}
        """By who lost the first wound: some states, and the number of fights in each."""
        self.endings: list[int] = []
        self.exchanges = self.quiet = self.dice = self.first_wounds = self.comebacks = 0.0

    def play_an_exchange(self) -> None:
        schedule = self._fight.schedule
        now = schedule.at(schedule.first_round + len(self.endings))
        playing, self.going = self.going, defaultdict(list)
        self.endings.append(0)
        for first_hurt in sorted(playing):
            states, fights = map(np.concatenate, zip(*playing[first_hurt], strict=True))
            # A roller merges the fights that end up alike. Unless it marks who is hurt, a lot must share wounds.
            must_agree = () if self._fight.exchange.marks_the_hurt else states[:, :2].T
            for rows in grouped(must_agree, len(states)).members():
                rolled = self._roll(states[rows], fights[rows], now, False)
                self._count(rolled, states[rows[0], :2], first_hurt)

    def _count(self, rolled: Rolled, wounds_before: Wholes, first_hurt_before: int) -> None:
        """Add an exchange to the totals, and keep the fights that go on."""
        states, fights = rolled.states, rolled.fights
        hurt = _who(states[:, -2:] > 0 if self._fight.exchange.marks_the_hurt else states[:, :2] < wounds_before)
        standing = _who(states[:, :2] > 0)
        first_hurt = np.full_like(hurt, first_hurt_before)
        if first_hurt_before == _NOBODY:
            first_hurt = hurt
            self.first_wounds += fights[_is_one_side(hurt)].sum()
        self.exchanges += fights.sum()
        self.quiet += fights @ (hurt == _NOBODY)
        self.dice += rolled.events.get(DICE, np.nan)
        self.comebacks += fights @ (_is_one_side(first_hurt) & (standing == first_hurt))
        goes_on = standing == _BOTH
        self.endings[-1] += fights @ ~goes_on
        for who in np.flatnonzero(np.bincount(first_hurt[goes_on])).tolist():
            these = goes_on & (first_hurt == who)
            self.going[who].append((states[these], fights[these]))


def simulated(fight: Fight, rng: np.random.Generator, trials: int) -> Course:
    simulation, most_steps = _Simulation(fight, rng, trials), most_exchanges(fight.exchange.terms)
    while simulation.going and len(simulation.endings) != most_steps:
        if most_steps is None and len(simulation.endings) >= LONG_FIGHT:
            raise too_long()
        simulation.play_an_exchange()
    endings = np.array(simulation.endings) / trials
    return Course(
        endings=endings,
        ends=endings.sum(),
        steps_to_the_end=endings @ np.arange(1, endings.size + 1),
        endless=0,
        exchanges=simulation.exchanges / trials,
        quiet=simulation.quiet / trials,
        dice=simulation.dice / trials,
        first_wounds=simulation.first_wounds / trials,
        comebacks=simulation.comebacks / trials,
    )
