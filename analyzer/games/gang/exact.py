"""Exact odds for a small gang fight, from the chain of its positions."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from analyzer.dice.pool import Chances
from analyzer.games.duel.situations import A, B
from analyzer.games.gang.columns import SIDES
from analyzer.games.gang.positions import Chain, Steps, explore, wounds_of
from analyzer.games.gang.script import Script
from analyzer.games.gang.visits import Loop
from analyzer.model.columns import LONGEST_TABLE, RAREST_ROUND, Histograms

_SPENT = 1e-30
"""Under a round limit, fights that have all ended but for this share are followed no further."""


class _Traffic(NamedTuple):
    visits: Chances
    """By position, the mean number of rounds that start there."""
    timed: Chances
    """The same, with each weighted by its place in the fight: 1 for the first, 2 for the next, and so on."""
    undecided: float


def _follow(steps: Steps, chances: Chances, targets: int) -> Chances:
    return np.bincount(steps.target, chances[steps.source] * steps.chance, targets).astype(float)


def _loops(chain: Chain, play: Script) -> Iterator[list[int]]:
    """The positions, in groups that can never lead back to an earlier group."""
    groups = defaultdict(list)
    for number, position in enumerate(chain.positions):
        total, holders = wounds_of(position, play)
        # Only the last round can follow itself, so a position in an earlier one stands alone.
        groups[position.round, -total, holders if position.round == play.last_round else (number,)].append(number)
    return (groups[key] for key in sorted(groups))


def _to_the_end(chain: Chain, play: Script) -> _Traffic:
    size, (source, target, chance) = len(chain.positions), chain.moves
    firsts = np.searchsorted(source, np.arange(size + 1)).tolist()
    ending = np.bincount(chain.ends.source, chain.ends.chance, size)
    # Until its turn comes, a position's entry holds what arrives there from earlier groups.
    visits, timed, undecided = chain.start.copy(), np.zeros(size), 0.0
    place = np.full(size, -1)
    for members in _loops(chain, play):
        place[members] = np.arange(len(members))
        own = np.concatenate([np.arange(firsts[member], firsts[member + 1]) for member in members])
        stays = place[target[own]] >= 0
        inner, outer = own[stays], own[~stays]
        moves = np.zeros((len(members), len(members)))
        moves[place[source[inner]], place[target[inner]]] = chance[inner]
        loop = Loop(
            moves, np.bincount(place[source[outer]], chance[outer], len(members)) + ending[members].astype(float)
        )
        visits[members] = loop.visits(visits[members])
        timed[members] = loop.visits(timed[members] + visits[members])
        undecided += visits[members][loop.dead_ends].sum()
        for traffic in (visits, timed):
            np.add.at(traffic, target[outer], traffic[source[outer]] * chance[outer])
        place[members] = -1
    return _Traffic(visits, timed, undecided)


def _round_by_round(chain: Chain, play: Script) -> Iterator[tuple[int, Chances]]:
    """Each round's number, and the chance that it starts in each position."""
    chances = chain.start
    for number in range(play.first_round, (play.max_rounds or LONGEST_TABLE) + 1):
        yield number, chances
        chances = _follow(chain.moves, chances, chances.size)


def _up_to_the_limit(chain: Chain, play: Script) -> _Traffic:
    visits, timed = np.zeros((2, chain.start.size))
    for number, chances in _round_by_round(chain, play):
        visits += chances
        timed += chances * (number - play.first_round + 1)
        if chances.sum() < _SPENT:
            break
    return _Traffic(visits, timed, float(_follow(chain.moves, chances, chances.size).sum()))


class Solution:
    def __init__(self, play: Script) -> None:
        self._play, self._chain = play, explore(play)
        self._traffic = (_up_to_the_limit if play.max_rounds else _to_the_end)(self._chain, play)
        endings = self._chain.endings
        self._chances = self._ends(self._traffic.visits)
        self._winners = np.array([ending.winner for ending in endings], int)
        self._standing = np.array([ending.standing for ending in endings], int).reshape(-1, 2)

    def _ends(self, by_position: Chances) -> Chances:
        return _follow(self._chain.ends, by_position, len(self._chain.endings))

    def columns(self) -> dict[str, float]:
        chances, ended = self._chances, self._chances.sum() or np.nan
        routs = np.array([ending.rout for ending in self._chain.endings], bool)
        found = {"undecided": min(self._traffic.undecided, 1)}
        found["rounds"] = self._ends(self._traffic.timed).sum() / ended + self._play.first_round - 1
        for side, (name, troop) in enumerate(zip(SIDES, self._play.troops, strict=True)):
            won = self._winners == side
            found[f"{name}_victory"] = min(chances[won].sum(), 1)
            found[f"{name}_rout"] = min(chances[won & routs].sum(), 1)
            found[f"{name}_losses"] = chances @ (len(troop.line) - self._standing[:, side]) / ended
        return found

    def _rounds(self) -> Chances:
        """(winner, round)."""
        by_round = [np.zeros(2)] * self._play.first_round
        still_to_end = self._chances.sum()
        for _, chances in _round_by_round(self._chain, self._play):
            by_round.append(np.bincount(self._winners, self._ends(chances), 2).astype(float))
            still_to_end -= by_round[-1].sum()
            if still_to_end < RAREST_ROUND:
                break
        return np.array(by_round).T

    def histograms(self) -> Histograms:
        rounds, fates = self._rounds(), np.tensordot(self._traffic.visits, self._chain.fates, 1)
        found = {}
        for side in (A, B):
            name, troop, standing = SIDES[side], self._play.troops[side], self._standing[:, side]
            size = len(troop.line)
            found[f"{name}_rounds"] = rounds[side]
            found[f"{name}_left"] = np.bincount(standing, self._chances * (self._winners == side), size + 1)
            found[f"{name}_losses"] = np.bincount(size - standing, self._chances, size + 1)
            found[f"{name}_falls"], found[f"{name}_knockouts"] = fates[side, :, : len(troop.wounds)]
        return {name: spread.astype(float) for name, spread in found.items()}
