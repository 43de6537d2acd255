"""The exact columns of a brawl with a round limit: the chance of every state, carried forward turn by turn."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from analyzer import progress
from analyzer.games.brawl.exact import row
from analyzer.games.brawl.graph import BLACKOUT, Graph
from analyzer.games.brawl.ladder import Values

States = dict[int, Values]
"""By situation, shape (3, A's hit points, B's): all fights, those with no critical by A yet, and none by B."""
_SETTLED = 1e-16


class _Outcome(NamedTuple):
    """The branches of a move that share a next situation and whether they are critical."""

    after: int
    critical: bool
    damages: tuple[tuple[int, float], ...]


class _Stepper:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._outcomes: dict[int, list[_Outcome]] = {}
        self.endings = np.zeros((2, 2))
        """By winner: KOs and chokes."""
        self.criticals = np.zeros(2)

    def _of(self, move: int) -> list[_Outcome]:
        if move not in self._outcomes:
            graph, grouped = self._graph, defaultdict(list)
            for branch in range(graph.first_branch[move], graph.first_branch[move + 1]):
                kind = int(graph.after[branch]), bool(graph.critical[branch])
                grouped[kind].append((int(graph.damage[branch]), float(graph.chance[branch])))
            self._outcomes[move] = [_Outcome(*kind, tuple(damages)) for kind, damages in grouped.items()]
        return self._outcomes[move]

    def _take(self, move: int, actor: int, fights: Values, states: States) -> None:
        # Seen from the actor, the victim's hit points are always the first axis after the layers.
        source = fights if actor else fights.swapaxes(1, 2)
        at_or_below = np.concatenate([[0], np.cumsum(source[0].sum(1))])
        for after, critical, damages in self._of(move):
            if after == BLACKOUT:
                self.endings[1 - actor, 1] += damages[0][1] * at_or_below[-1]
                continue
            moving = source
            if critical:
                self.criticals[actor] += sum(chance for _, chance in damages) * source[1 + actor].sum()
                moving = source.copy()
                moving[1 + actor] = 0
            if after not in states:
                states[after] = np.zeros_like(fights)
            target = states[after] if actor else states[after].swapaxes(1, 2)
            for damage, chance in damages:
                self.endings[actor, 0] += chance * at_or_below[damage]
                target[:, : source.shape[1] - damage] += chance * moving[:, damage:]

    def turn(self, starting: States) -> States:
        """One turn for every fight. Inside a turn AP only fall, so situations are taken in that order."""
        graph, policy = self._graph, self._graph.policy
        states: States = {}

        def play(situation: int, fights: Values) -> None:
            first, actor = int(graph.first_move[situation]), int(graph.turn[situation])
            count = graph.first_move[situation + 1] - first
            if count == 1:
                return self._take(first, actor, fights, states)
            ranks = policy.ranks[..., situation][np.ix_(policy.bands[0][1:], policy.bands[1][1:])]
            for rank in range(count):
                if (share := fights * (ranks == rank))[0].any():
                    self._take(first + rank, actor, share, states)

        for situation, fights in starting.items():
            play(situation, fights)
        while waiting := [situation for situation in states if not graph.fresh[situation]]:
            most = max(graph.acting[situation].ap for situation in waiting)
            for situation in waiting:
                if graph.acting[situation].ap == most:
                    play(situation, states.pop(situation))
        return {situation: fights for situation, fights in states.items() if fights[0].any()}


def columns(graph: Graph, max_rounds: int) -> list[float]:
    stepper, rounds = _Stepper(graph), 0.0
    states: States = {}
    for start, chance in zip(graph.starts.tolist(), graph.start_chances, strict=True):
        states[start] = np.zeros((3, *graph.hp))
        states[start][:, -1, -1] = chance
    with progress.task("Playing out the rounds", max_rounds) as advance:
        for number in range(1, max_rounds + 1):
            before, ended = states, stepper.endings.sum()
            states = stepper.turn(stepper.turn(states))
            rounds += number * (stepper.endings.sum() - ended)
            advance(1)
            if sum(np.abs(states.get(s, 0) - before.get(s, 0)).sum() for s in {*states, *before}) < _SETTLED:
                break
    undecided = sum(float(fights[0].sum()) for fights in states.values())
    return row(tuple(stepper.endings.ravel().tolist()), undecided, stepper.criticals.tolist(), rounds)
