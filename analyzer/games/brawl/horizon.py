"""A brawl round by round, exactly: the chance of every state, carried forward turn by turn."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from analyzer import progress
from analyzer.games.brawl.exact import Totals
from analyzer.games.brawl.graph import BLACKOUT, Graph
from analyzer.games.brawl.ladder import Values
from analyzer.model.columns import Histograms

States = dict[int, Values]
"""By situation, shape (layers, A's hit points, B's). The first layer is all fights.

If criticals are tracked, two more hold those in which A has landed none yet, and those in which B has not.
"""
_KO, _CHOKE = 0, 1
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
        self.endings = [np.zeros((2, hp)) for hp in graph.hp]
        """For each winner: KOs and chokes, by his hit points less 1."""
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
        at_or_below = np.cumsum(source[0], axis=0)
        for after, critical, damages in self._of(move):
            if after == BLACKOUT:
                self.endings[1 - actor][_CHOKE] += sum(chance for _, chance in damages) * source[0].sum(1)
                continue
            moving = source
            if critical and len(source) > 1:
                self.criticals[actor] += sum(chance for _, chance in damages) * source[1 + actor].sum()
                moving = source.copy()
                moving[1 + actor] = 0
            if after not in states:
                states[after] = np.zeros_like(fights)
            target = states[after] if actor else states[after].swapaxes(1, 2)
            for damage, chance in damages:
                if damage:
                    self.endings[actor][_KO] += chance * at_or_below[damage - 1]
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


class Course(NamedTuple):
    """How the rounds went."""

    totals: Totals
    histograms: Histograms


def course(graph: Graph, max_rounds: int, *, criticals: bool = False, ending: float = np.inf) -> Course:
    """It stops early once nothing changes any more, or once the chance that the fight is over reaches `ending`."""
    stepper = _Stepper(graph)
    states: States = {}
    for start, chance in zip(graph.starts.tolist(), graph.start_chances, strict=True):
        states[start] = np.zeros((3 if criticals else 1, *graph.hp))
        states[start][:, -1, -1] = chance

    endings, victories, ended = [np.zeros((2, hp)) for hp in graph.hp], [[0.0, 0.0]], 0.0
    with progress.task("Playing out the rounds", 1) as advance:
        for _ in range(max_rounds):
            before, states = states, stepper.turn(stepper.turn(states))
            victories.append([float(won.sum()) for won in stepper.endings])
            for so_far, won in zip(endings, stepper.endings, strict=True):
                so_far += won
                won[:] = 0
            advance(1 / max_rounds)
            ended += sum(victories[-1])
            change = sum(np.abs(states.get(s, 0) - before.get(s, 0)).sum() for s in {*states, *before})
            if change < _SETTLED or ended >= ending:
                break

    a_rounds, b_rounds = np.array(victories).T
    a_left, b_left = (np.append(0, won.sum(0)) for won in endings)
    (a_ko, a_choke), (b_ko, b_choke) = (won.sum(1).tolist() for won in endings)
    a_crit, b_crit = stepper.criticals.tolist() if criticals else (np.nan, np.nan)
    undecided = sum(float(fights[0].sum()) for fights in states.values())
    sums = (float(spread @ np.arange(spread.size)) for spread in (a_rounds + b_rounds, a_left, b_left))
    return Course(
        Totals(a_ko, a_choke, b_ko, b_choke, undecided, a_crit, b_crit, *sums),
        {"a_rounds": a_rounds, "b_rounds": b_rounds, "a_left": a_left, "b_left": b_left},
    )
