"""Carrying the chance of every state forward, round by round.

Some *layers* of fights are carried at once. The first is all of them. Each of the others holds a part, such as the
fights in which A has landed no critical yet, and has its own chances, which leave out whatever takes a fight from it.
A blackout takes it from none.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from analyzer import budget, progress
from analyzer.games.brawl.graph import BLACKOUT, Graph
from analyzer.markov.elimination import Values

_MOST_HP_IN_A_MATRIX = 100

Going = dict[int, Values]
"""By situation, the chances by (layer, A's hit points less 1, B's less 1)."""


def chances_of(going: Going) -> Values:
    """Return the whole chance in each layer. With nothing going, it is one 0."""
    return sum((fights.sum((1, 2)) for fights in going.values()), np.zeros(1))


def change(before: Going, after: Going) -> float:
    return float(sum(np.abs(after.get(one, 0) - before.get(one, 0)).sum() for one in before | after))


class _Damage(NamedTuple):
    victim: int
    amounts: list[tuple[int, Values]]
    """Each amount, with its chance by (layer, 1, 1)."""
    at_least: Values
    """By (layer, 1, amount less 1): the chance of at least that amount, while there is any."""
    matrix: Values | None
    """By (layer, his hit points after, and before), the same as the `amounts`. It is None where they are quicker."""

    @classmethod
    def of(cls, victim: int, chances: Values, hp: int) -> "_Damage":
        amounts = np.flatnonzero(chances[0]).tolist()
        at_least = chances[:, None, amounts[-1] : 0 : -1].cumsum(2)[..., ::-1].copy()
        with_chances = [(amount, chances[:, amount, None, None]) for amount in amounts]
        matrix = None
        if len(amounts) > 1 and hp <= _MOST_HP_IN_A_MATRIX:
            matrix = np.sum([chance * np.eye(hp, k=amount) for amount, chance in with_chances], axis=0)
        return cls(victim, with_chances, at_least, matrix)

    def add_survivors(self, source: Values, target: Values) -> None:
        """Add to `target` the fights of `source` that he survives. In both, his hit points come after the layers."""
        if self.matrix is not None:
            target += self.matrix @ source
            return
        for amount, chances in self.amounts:
            target[:, : source.shape[1] - amount] += chances * source[:, amount:]


class Forward:
    def __init__(self, graph: Graph, layers: list[Values]) -> None:
        """Each layer after the first has its chances by (effect, damage), and starts with every fight in it."""
        chances = np.stack([graph.chances.sum(2), *layers], axis=1)
        self._graph = graph
        victims = graph.victim.tolist()
        effects = [_Damage.of(victim, own, graph.hp[victim]) for victim, own in zip(victims, chances, strict=True)]
        self._outcomes: list[list[tuple[int, _Damage]]] = [[] for _ in graph.owner]
        for move, after, effect in zip(graph.move.tolist(), graph.after.tolist(), graph.effect.tolist(), strict=True):
            self._outcomes[move].append((after, effects[effect]))

        self.going = {start: np.zeros((1 + len(layers), *graph.hp)) for start in graph.starts.tolist()}
        for fights, chance in zip(self.going.values(), graph.start_chances, strict=True):
            fights[:, -1, -1] = chance
        self.ended = np.zeros((2, 1 + len(layers), *np.add(graph.hp, 1)))
        """By (winner, layer, A's hit points, B's). The loser has some left if he was choked out."""
        self.victories = [np.zeros(2)]
        """By round, from 0, and by winner."""
        self.taken = np.zeros((graph.owner.size, 1 + len(layers)))
        """By (move, layer): how often it has been taken, on average."""

    def _take(self, move: int, fights: Values, going: Going) -> None:
        self.taken[move] += fights.sum((1, 2))
        for after, damage in self._outcomes[move]:
            victim, at_least = damage.victim, damage.at_least
            budget.spend(len(damage.amounts) * (budget.ARRAY_CALL + fights.size / budget.ENTRIES_IN_A_CASE))
            # In these views the victim's hit points come first, after the layers.
            source, ended = fights.swapaxes(1, 1 + victim), self.ended[1 - victim].swapaxes(1, 1 + victim)
            if after == BLACKOUT:
                beaten = at_least[0, 0, 0] * source
                ended[:, 1:, 1:] += beaten
            else:
                beaten = at_least @ source[:, : at_least.shape[2]]
                ended[:, :1, 1:] += beaten
                if after not in going:
                    going[after] = np.zeros(fights.shape)
                damage.add_survivors(source, going[after].swapaxes(1, 1 + victim))
            self.victories[-1][1 - victim] += beaten[0].sum()

    def _play(self, situation: int, fights: Values, going: Going) -> None:
        graph, first = self._graph, self._graph.first_move[situation]
        if len(graph.actions[situation]) == 1:
            return self._take(first, fights, going)
        ranks = graph.policy.ranks[..., situation][np.ix_(*(bands[1:] for bands in graph.policy.bands))]
        for rank in range(len(graph.actions[situation])):
            share = fights * (ranks == rank)
            if share[0].any():
                self._take(first + rank, share, going)

    def _turn(self, starting: Going) -> Going:
        """Play one turn. Inside it AP only fall, so situations are taken in that order."""
        graph, going = self._graph, Going()
        for situation, fights in starting.items():
            self._play(situation, fights, going)
        while mid_turn := [situation for situation in going if not graph.begins_turn[situation]]:
            most_ap = max(graph.situations[situation].ap for situation in mid_turn)
            for situation in mid_turn:
                if graph.situations[situation].ap == most_ap:
                    self._play(situation, going.pop(situation), going)
        return {situation: fights for situation, fights in going.items() if fights[0].any()}

    def rounds(self, most: int) -> Iterator[Going]:
        """Play each round, and then yield what was going before it."""
        with progress.task("Playing out the rounds", most) as advance:
            for _ in range(most):
                self.victories.append(np.zeros(2))
                before, self.going = self.going, self._turn(self._turn(self.going))
                advance(1)
                yield before
