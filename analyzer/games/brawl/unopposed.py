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
    """Over states (situation, B's hit points): where the chances move, and the damage, KOs and KOs of the fallen."""

    sources: Index
    targets: Index
    chances: Values
    yields: Values

    def after(self, state: Values) -> Values:
        return np.bincount(self.targets, self.chances * state.take(self.sources), state.size).astype(float, copy=False)


def _attacks(fight: Fight, names: list[str]) -> tuple[list[Situation], dict[str, _Attack]]:
    numbers, hp = Numbering([Situation(A, MOST_AP)]), fight.b.hp
    ways: dict[str, list[tuple[int, int, int, float]]] = {name: [] for name in names}
    for number, now in enumerate(numbers.states):
        for name in names:
            skipped = [Branch(1.0, now, "")]
            for branch in rules.act(fight, now, name) if rules.allowed(fight, now, name) else skipped:
                # The sequence keeps its own account of AP, and being winded does not matter until B's turn.
                target = numbers[(branch.after or now)._replace(ap=MOST_AP, winded=(0, 0))]
                ways[name] += [(number, target, damage, branch.chance * share) for damage, share in branch.damages]

    attacks, prone = {}, np.array([now.prone[B] for now in numbers])
    for name in names:
        before, after, damage, chance = (np.array(field) for field in zip(*ways[name], strict=True))
        falls, yields = np.arange(hp) < damage[:, None], np.zeros((3, len(numbers), hp))
        for total, amount in zip(yields, (damage[:, None], falls, falls & prone[before, None]), strict=True):
            np.add.at(total, before, chance[:, None] * amount)
        way, left = (~falls).nonzero()
        sources, targets = before[way] * hp + left, after[way] * hp + left - damage[way]
        attacks[name] = _Attack(sources, targets, chance[way], yields.reshape(3, -1))
    return numbers.states, attacks


def sequences(fight: Fight) -> list[Combination]:
    """Every order of the attacks in A's repertoire that fits his AP, from a fresh start, while B only parries."""
    budget, hp = fight.a.ap, fight.b.hp
    costs = {one.name: one.ap for one in fight.a.repertoire if one.name not in NO_ATTACKS and one.ap <= budget}
    exactly = [1]
    for ap in range(1, budget + 1):
        exactly.append(sum(exactly[ap - cost] for cost in costs.values() if cost <= ap))
        if sum(exactly) - 1 > MOST_SEQUENCES:
            raise InputError(
                f"{budget} AP allow over {MOST_SEQUENCES:,} sequences, which is the limit; "
                f"give A at most {ap - 1} AP, or leave actions out with a.banned"
            )
    found, attacks = _attacks(fight, list(costs))
    standing = np.repeat([[now.prone[B] for now in found], [now.held(B) for now in found]], hp, axis=1).astype(float)

    def extend(names: str, ap: int, state: Values, so_far: Values) -> Iterator[Combination]:
        for name, cost in costs.items():
            if ap + cost <= budget:
                totals, after = so_far + attacks[name].yields @ state, attacks[name].after(state)
                (damage, ko, fallen), (prone, held) = totals.tolist(), (standing @ after).tolist()
                chances = [ko, fallen + prone, held]
                if max(chances) > 1 - ROUNDING:
                    upright, free = (1 - standing) @ after
                    doubtful = [after.any(), upright > 0 or ko - fallen > ROUNDING, free > 0 or ko > 0]
                    chances = settled(chances, doubtful).tolist()
                yield Combination(names + name, ap + cost, damage, *chances)
                yield from extend(f"{names}{name}, ", ap + cost, after, totals)

    start = np.zeros(len(found) * hp)
    start[hp - 1] = 1
    rows = []
    with progress.task("Trying sequences", sum(exactly) - 1) as advance:
        for row in extend("", 0, start, np.zeros(3)):
            rows.append(row)
            advance(1)
    return sorted(rows, key=lambda row: (-round(row.damage, 12), row.ap, -round(row.ko, 12)))


def _blackouts(fight: Fight) -> tuple[list[float], float]:
    """The chance that B blacks out in each of his turns, and the chance that he is still awake after those."""
    numbers, edges = Numbering[Situation | None]([None, Situation(B, hold="choke", holder=A)]), []
    for now in filter(None, numbers.states):
        for branch in rules.begin_turn(fight, now):
            edges.append((numbers[now], numbers[branch.after and branch.after._replace(ap=NOT_BEGUN)], branch.chance))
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
    """Cumulative chances by the victim's turn, from 1: blacked out, dead if never released, awake if released."""
    (blackouts, holds_out), waking = _blackouts(fight), Dice.parse(fight.terms.rules.choke_wake).totals()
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
