"""What A can do to a B who does not fight back: each sequence of attacks in one turn, and an unbroken choke."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from analyzer import progress
from analyzer.dice.notation import Dice
from analyzer.dice.rounding import ROUNDING, settled
from analyzer.errors import InputError
from analyzer.games.brawl import rules
from analyzer.games.brawl.model import MOST_AP, NO_ATTACKS
from analyzer.games.brawl.rules import NOT_BEGUN, Branch, Fight, Situation
from analyzer.games.length import LONGEST_STORY
from analyzer.markov.chain import Chain
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index, Numbering
from analyzer.model.matchups import A, B

MOST_SEQUENCES = 100_000


class Combination(NamedTuple):
    """A KO ends the sequence and any hold. `floored` counts a fall that came before it."""

    sequence: str
    ap: int
    damage: float
    ko: float
    floored: float
    held: float


class _Attack(NamedTuple):
    """What one attack does in each state. A state is a situation and B's hit points."""

    sources: Index
    targets: Index
    chances: Values
    """These three are by edge, for the outcomes that leave B standing."""
    means: Values
    """Three rows, by state: the mean damage, the chance of a KO, and that of a KO on a B who is prone."""

    def after(self, state: Values) -> Values:
        return np.bincount(self.targets, self.chances * state.take(self.sources), state.size).astype(float, copy=False)


class _Way(NamedTuple):
    before: int
    after: int
    damage: int
    chance: float


def _attack(ways: list[_Way], situations: list[Situation], hp: int) -> _Attack:
    before, after, damage, chance = (np.array(field) for field in zip(*ways, strict=True))
    knocks_out = np.arange(1, hp + 1) <= damage[:, None]  # By way and B's hit points.
    was_prone = np.array([now.prone[B] for now in situations])[before, None]
    means = np.zeros((3, len(situations), hp))
    for total, amount in zip(means, (damage[:, None], knocks_out, knocks_out & was_prone), strict=True):
        np.add.at(total, before, chance[:, None] * amount)
    way, left = (~knocks_out).nonzero()
    sources, targets = before[way] * hp + left, after[way] * hp + left - damage[way]
    return _Attack(sources, targets, chance[way], means.reshape(3, -1))


def _attacks(fight: Fight, names: list[str]) -> tuple[list[Situation], dict[str, _Attack]]:
    """Return every situation that these attacks can lead to, and what each does. One that is not legal does nothing."""
    numbers = Numbering([Situation(A, MOST_AP)])
    ways: dict[str, list[_Way]] = {name: [] for name in names}
    for number, now in enumerate(numbers.states):  # The list grows as new situations are looked up.
        for name in names:
            branches = rules.act(fight, now, name) if rules.allowed(fight, now, name) else [Branch(1.0, now, "")]
            for branch in branches:
                # The sequence keeps its own account of AP, and being winded does not matter until B's turn.
                target = numbers[(branch.after or now)._replace(ap=MOST_AP, winded=(0, 0))]
                ways[name] += [_Way(number, target, damage, branch.chance * share) for damage, share in branch.damages]
    return numbers.states, {name: _attack(ways[name], numbers.states, fight.b.hp) for name in names}


def _count_sequences(costs: list[int], most_ap: int) -> int:
    """Count the sequences that fit so many AP, and refuse too many."""
    by_total_cost = [1]  # The empty sequence.
    for ap in range(1, most_ap + 1):
        by_total_cost.append(sum(by_total_cost[ap - cost] for cost in costs if cost <= ap))
        if sum(by_total_cost[1:]) > MOST_SEQUENCES:
            raise InputError(
                f"{most_ap} AP allow over {MOST_SEQUENCES:,} sequences, which is the limit",
                advice=f"give A at most {ap - 1} AP, or leave actions out with a.banned",
            )
    return sum(by_total_cost[1:])


def _prone_and_held(situations: list[Situation], hp: int) -> Values:
    """Return two rows of 0 and 1, by state: whether B is prone, and whether he is held."""
    by_situation = [[now.prone[B] for now in situations], [now.held(B) for now in situations]]
    return np.repeat(by_situation, hp, axis=1).astype(float)


def _results(totals: Values, by_state: Values, prone_and_held: Values) -> list[float]:
    """Return a Combination's figures, from the sum of its attacks' `means` and the chances of the states they leave."""
    damage, ko, ko_when_prone = totals.tolist()
    prone, held = (prone_and_held @ by_state).tolist()
    chances = [ko, ko_when_prone + prone, held]
    if max(chances) > 1 - ROUNDING:
        upright, free = (1 - prone_and_held) @ by_state
        doubtful = [by_state.any(), upright > 0 or ko - ko_when_prone > ROUNDING, free > 0 or ko > 0]
        chances = settled(chances, doubtful).tolist()
    return [damage, *chances]


def sequences(fight: Fight) -> list[Combination]:
    """Return every order of A's attacks that fits his AP, from a fresh start, while B only parries.

    The chance of each state is carried from one attack to the next. A state is a situation with B's hit points, and its
    number is the situation's times `hp`, plus his own less 1. The sequences that do the most damage come first.
    """
    most_ap, hp = fight.a.ap, fight.b.hp
    costs = {one.name: one.ap for one in fight.a.repertoire if one.name not in NO_ATTACKS and one.ap <= most_ap}
    count = _count_sequences(list(costs.values()), most_ap)
    situations, attacks = _attacks(fight, list(costs))
    prone_and_held = _prone_and_held(situations, hp)

    def extend(names: str, ap: int, by_state: Values, so_far: Values) -> Iterator[Combination]:
        """Yield every sequence that begins with the attacks in `names`, which have cost so many AP.

        They have left B standing with the chances `by_state`. `so_far` has their mean damage, their chance of a KO, and
        that of a KO on a B who is prone.
        """
        for name, cost in costs.items():
            if ap + cost <= most_ap:
                totals = so_far + attacks[name].means @ by_state
                after = attacks[name].after(by_state)
                yield Combination(names + name, ap + cost, *_results(totals, after, prone_and_held))
                yield from extend(f"{names}{name}, ", ap + cost, after, totals)

    start = np.zeros(len(situations) * hp)
    start[hp - 1] = 1  # The first situation, with B unhurt.
    rows = []
    with progress.task("Trying sequences", count) as advance:
        for row in extend("", ap=0, by_state=start, so_far=np.zeros(3)):
            rows.append(row)
            advance(1)
    return sorted(rows, key=lambda row: (-round(row.damage, 12), row.ap, -round(row.ko, 12)))


def _blackouts(fight: Fight) -> tuple[list[float], float]:
    """Return the chance that B blacks out in each of his turns, and that he is still awake after those."""
    numbers = Numbering[Situation | None]([None, Situation(B, hold="choke", holder=A)])  # None is the blackout.
    edges = []
    for now in filter(None, numbers.states):  # The list grows as new situations are looked up.
        for branch in rules.begin_turn(fight, now):
            after = None if branch.after is None else branch.after._replace(ap=NOT_BEGUN)
            edges.append((numbers[now], numbers[after], branch.chance))
    sources, targets, chances = (np.array(field) for field in zip(*edges, strict=True))
    states = np.arange(len(numbers))
    chain = Chain(sources, targets, np.arange(sources.size), chances[:, None], states == 0, 1.0 * (states == 1))

    blackouts, awake = [], chain.start[1:, None]
    for here in islice(chain.step_by_step(), LONGEST_STORY):
        blackouts.append(float(here[0, 0]))
        before, awake = awake, here[1:]
        if awake.sum() <= 1e-15 or (awake == before).all():
            break
    return blackouts, float(awake.sum())


def choke_timeline(fight: Fight, endurance: int) -> dict[str, Values]:
    """Return cumulative chances by the victim's turn: blacked out, dead if never released, awake if released."""
    blackouts, holds_out = _blackouts(fight)
    waking = Dice.parse(fight.terms.rules.choke_wake).totals()
    # For each of the three, the chance that it comes so many rounds after the blackout.
    delays = np.zeros((3, max(endurance, waking[-1][0]) + 1))
    delays[0, 0] = delays[1, endurance] = 1
    for rounds, chance in waking:
        delays[2, rounds] = chance
    curves = {}
    for name, delay in zip(("unconscious", "dead", "awake"), delays, strict=True):
        by_turn = np.convolve(blackouts, delay)
        yet_to_come = np.append(np.cumsum(by_turn[:0:-1])[::-1], 0) + holds_out
        curves[name] = settled(np.cumsum(by_turn), doubtful=yet_to_come > 0)
    return curves
