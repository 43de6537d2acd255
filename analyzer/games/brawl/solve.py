"""A brawl's exact odds: from the end of the fight back, or else forward, round by round."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np

from analyzer import progress
from analyzer.games.brawl import best
from analyzer.games.brawl.graph import BLACKOUT, Graph
from analyzer.games.brawl.levels import Blows, misses, solvable, staged
from analyzer.games.brawl.rules import Fight, uses_best
from analyzer.markov.chain import step_by_step
from analyzer.markov.decisions import Decisions
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index
from analyzer.model.columns import LONGEST_TABLE, RAREST_ROUND, VERDICT, Histograms
from analyzer.model.matchups import A, B

_KO, _CHOKE = 0, 1
_LOPSIDED = 1 - 1e-5
"""Past this lead, the loser's chance would drown in the rounding of the winner's."""
_INVERTED = 200
"""A policy that ignores hit points has the same cycles in every cell. Up to this many situations, they are inverted."""
_UNCHANGED = 1e-16


class _Sums(NamedTuple):
    """Chances, and then sums over the fights that end, each fight weighted by its chance."""

    a_ko: float
    a_choke: float
    b_ko: float
    b_choke: float
    a_crit: float = np.nan
    b_crit: float = np.nan
    rounds: float = np.nan
    a_left: float = np.nan
    b_left: float = np.nan

    def columns(self, undecided: float) -> dict[str, float]:
        a_victory, b_victory = self.a_ko + self.a_choke, self.b_ko + self.b_choke
        chances = {"a_victory": a_victory, "b_victory": b_victory, "undecided": undecided, **self._asdict()}
        over = {"rounds": a_victory + b_victory, "a_left": a_victory, "b_left": b_victory}
        means = {name: chances.pop(name) / share if share > 0 else np.nan for name, share in over.items()}
        return {name: min(max(chance, 0.0), 1.0) for name, chance in chances.items()} | means


_ENDINGS, _CRITICALS, _TURNS, _LEFT = 4, (4, 5), 6, (7, 8)
"""Solving backward, each state has the quantities of `_Sums`, with turns for rounds. The first four are endings."""


def _solver_of(graph: Graph, decisions: Decisions) -> Callable[[Index, Values], Values]:
    """A function from the moves that are taken, and what they gain at once, to the situations' values."""
    if not graph.policy.ignores_hit_points or graph.size > _INVERTED:
        return lambda taken, gains: decisions.values(taken, gains)[0]
    visits = decisions.values(graph.first_move[:-1, None], np.eye(graph.size)[:, None])[0][:, 0]
    return lambda _, gains: (visits @ gains.reshape(graph.size, -1)).reshape(gains.shape)


def _backward(graph: Graph, *, verdict_only: bool) -> dict[str, float]:
    """The columns of a fight with no round limit."""
    graph, stages = staged(graph)
    endings = np.zeros((2, 2, max(graph.hp) + 1, len(_Sums._fields)))
    endings[..., :_ENDINGS] = np.eye(_ENDINGS).reshape(2, 2, 1, _ENDINGS)
    endings[A, ..., _LEFT[A]] = endings[B, ..., _LEFT[B]] = np.arange(max(graph.hp) + 1)
    blows = Blows(graph, endings[..., :_ENDINGS] if verdict_only else endings)
    solved = _solver_of(graph, misses(graph, stages))

    # A fighter's first critical gains 1, and nothing counts after it, even if it does no damage.
    criticals = [graph.chances[..., 1] * (graph.victim != striker)[:, None] for striker in (A, B)]
    lands_critical = np.stack([graph.by_move(chances.sum(1)) for chances in criticals], axis=1)
    solved_apart = [
        (_CRITICALS[striker], _solver_of(graph, misses(graph, stages, until_a_critical_on=1 - striker)))
        for striker in (A, B)
        if criticals[striker][:, 0].any() and not verdict_only
    ]

    with progress.task("Working out the odds", blows.cells.size) as advance:
        for cells in blows.levels():
            taken = graph.first_move[:-1, None] + graph.policy.at(*cells).T
            gains = blows.gains(cells, () if verdict_only else _CRITICALS)
            if not verdict_only:
                gains[..., _CRITICALS[A] : _TURNS] += lands_critical[:, None]
            gains = gains if len(gains) == graph.size else gains[taken, np.arange(cells.size)]
            values = solved(taken, gains)
            for quantity, solved_without_criticals in solved_apart:
                values[..., [quantity]] = solved_without_criticals(taken, gains[..., [quantity]])
            if not verdict_only:
                # Each turn that is begun counts in so far as the fight will end.
                will_end = values[..., :_ENDINGS] @ np.ones((_ENDINGS, 1))
                values[..., _TURNS : _TURNS + 1] += solved(taken, graph.begins_turn[:, None, None] * will_end)
            blows.store(cells, values)
            advance(cells.size)

    a_first, b_first = (_Sums(*row) for row in values[graph.starts, -1].tolist())
    sums = _Sums(*(graph.start_chances @ values[graph.starts, -1]).tolist())
    # Round r holds turns 2r - 1 and 2r. The turn is odd if the fight ends in the turn of whoever went first.
    odd = float(graph.start_chances @ [a_first.a_ko + a_first.b_choke, b_first.b_ko + b_first.a_choke])
    undecided = 1 - sum(sums[:_ENDINGS])
    return sums._replace(rounds=(sums.rounds + odd) / 2).columns(undecided if undecided > 1e-12 else 0.0)


_Going = dict[int, Values]
"""By situation, the chances by (layer, A's hit points less 1, B's less 1). The first layer is all fights.

If criticals are counted, two more hold those in which A has landed none yet, and those in which B has not.
"""


class _Damage(NamedTuple):
    """An effect, as `_Forward` reads it."""

    victim: int
    amounts: list[tuple[int, int, float]]
    """Each amount of damage, whether it is a critical, and its chance."""
    at_least: Values
    """The chance of at least 1 damage, of at least 2, and so on while there is any."""
    critical: float

    @classmethod
    def of(cls, victim: int, chances: Values) -> "_Damage":
        amounts = [(damage, critical, chances[damage, critical]) for damage, critical in np.argwhere(chances).tolist()]
        return cls(victim, amounts, chances.sum(1)[amounts[-1][0] : 0 : -1].cumsum()[::-1], chances[:, 1].sum())


class _Forward:
    """Carries the chance of every state forward, and adds up the fights that end."""

    def __init__(self, graph: Graph) -> None:
        self._graph, effects = graph, list(map(_Damage.of, graph.victim.tolist(), graph.chances))
        self._outcomes: list[list[tuple[int, _Damage]]] = [[] for _ in graph.owner]
        for move, after, effect in zip(graph.move.tolist(), graph.after.tolist(), graph.effect.tolist(), strict=True):
            self._outcomes[move].append((after, effects[effect]))
        self._won = [np.zeros((2, hp)) for hp in graph.hp]
        """For each winner: KOs and chokes, by his hit points less 1."""
        self._victories, self._criticals = [[0.0, 0.0]], np.zeros(2)

    def _take(self, move: int, fights: Values, going: _Going) -> None:
        for after, (victim, amounts, at_least, critical_chance) in self._outcomes[move]:
            # In this view the victim's hit points come first, after the layers.
            source = if_critical = fights.swapaxes(1, 1 + victim)
            if at_least.size:
                felled = at_least @ source[0, : at_least.size]
                self._won[1 - victim][_CHOKE if after == BLACKOUT else _KO] += felled
                self._victories[-1][1 - victim] += felled.sum()
            if critical_chance and len(source) > 1:
                self._criticals[1 - victim] += critical_chance * source[2 - victim].sum()
                if_critical = source.copy()
                if_critical[2 - victim] = 0
            if after == BLACKOUT:
                continue
            if after not in going:
                going[after] = np.zeros(fights.shape)
            target = going[after].swapaxes(1, 1 + victim)
            for damage, critical, chance in amounts:
                target[:, : source.shape[1] - damage] += chance * (if_critical if critical else source)[:, damage:]

    def _play(self, situation: int, fights: Values, going: _Going) -> None:
        graph, first = self._graph, self._graph.first_move[situation]
        if len(graph.actions[situation]) == 1:
            return self._take(first, fights, going)
        ranks = graph.policy.ranks[..., situation][np.ix_(*(bands[1:] for bands in graph.policy.bands))]
        for rank in range(len(graph.actions[situation])):
            if (share := fights * (ranks == rank))[0].any():
                self._take(first + rank, share, going)

    def _turn(self, starting: _Going) -> _Going:
        """Inside a turn AP only fall, so situations are taken in that order."""
        graph, going = self._graph, _Going()
        for situation, fights in starting.items():
            self._play(situation, fights, going)
        while waiting := {one: graph.situations[one].ap for one in going if not graph.begins_turn[one]}:
            most = max(waiting.values())
            for situation in (situation for situation, ap in waiting.items() if ap == most):
                self._play(situation, going.pop(situation), going)
        return {situation: fights for situation, fights in going.items() if fights[0].any()}

    def _round(self, going: _Going) -> _Going:
        self._victories.append([0.0, 0.0])
        return self._turn(self._turn(going))

    def run(self, most_rounds: int, *, criticals: bool = False, enough: float = np.inf) -> "_Forward":
        """It stops early once nothing changes any more, or once the chance that the fight is over is `enough`."""
        graph, self._going = self._graph, _Going()
        for start, chance in zip(graph.starts.tolist(), graph.start_chances, strict=True):
            self._going[start] = np.zeros((3 if criticals else 1, *graph.hp))
            self._going[start][:, -1, -1] = chance
        with progress.task("Playing out the rounds", most_rounds) as advance:
            for going in islice(step_by_step(self._going, self._round, _chance_of), most_rounds):
                before, self._going = self._going, going
                advance(1)
                change = sum(np.abs(going.get(one, 0) - before.get(one, 0)).sum() for one in going | before)
                if change < _UNCHANGED or sum(won.sum() for won in self._won) >= enough:
                    break
        return self

    def histograms(self) -> Histograms:
        a_rounds, b_rounds = np.array(self._victories).T
        a_left, b_left = (np.append(0, won.sum(0)) for won in self._won)
        return {"a_rounds": a_rounds, "b_rounds": b_rounds, "a_left": a_left, "b_left": b_left}

    def columns(self) -> dict[str, float]:
        a_rounds, b_rounds, a_left, b_left = (float(one @ np.arange(one.size)) for one in self.histograms().values())
        (a_ko, a_choke), (b_ko, b_choke), (a_crit, b_crit) = *(won.sum(1) for won in self._won), self._criticals
        sums = _Sums(a_ko, a_choke, b_ko, b_choke, a_crit, b_crit, a_rounds + b_rounds, a_left, b_left)
        return sums.columns(_chance_of(self._going))


def _chance_of(going: _Going) -> float:
    return sum(float(fights[0].sum()) for fights in going.values())


def columns(fight: Fight, *, verdict_only: bool) -> dict[str, float]:
    """With `verdict_only`, some columns may be missing."""
    graph = solvable(fight)
    if fight.terms.max_rounds:
        found = _Forward(best.settled(fight)).run(fight.terms.max_rounds, criticals=not verdict_only).columns()
        return {name: found[name] for name in VERDICT} if verdict_only else found
    if verdict_only and uses_best(fight):
        lead = best.lead_if_it_ends(graph)
        if lead is not None and abs(lead) < _LOPSIDED:
            return {"a_victory": (1 + lead) / 2, "b_victory": (1 - lead) / 2, "undecided": 0.0}
    return _backward(best.settled(fight), verdict_only=verdict_only)


def histograms(fight: Fight) -> Histograms:
    solvable(fight)
    graph = best.settled(fight)
    if fight.terms.max_rounds:
        return _Forward(graph).run(fight.terms.max_rounds).histograms()
    whole = _backward(graph, verdict_only=True)
    enough = (1 - RAREST_ROUND) * (whole["a_victory"] + whole["b_victory"])
    return _Forward(graph).run(LONGEST_TABLE, enough=enough).histograms()
