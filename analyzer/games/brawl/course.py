"""The course of a brawl. An exchange is a round, so the first wounds are all that the first harmful round does."""

import numpy as np

from analyzer.errors import InputError, TooBig
from analyzer.games.brawl import best, rules, solve
from analyzer.games.brawl.forward import Forward, chances_of, change
from analyzer.games.brawl.graph import Graph
from analyzer.games.brawl.rules import Fight
from analyzer.games.course import Course
from analyzer.markov.elimination import Values
from analyzer.model.columns import LONGEST_TABLE

_ALL, _QUIET, _A_FIRST, _B_FIRST = range(4)
"""The layers: every fight, those in which this round has hurt nobody, and those in which one alone was hurt first."""
_SETTLED, _UNFINISHED = 1e-14, 1e-9


def _dice_by_move(fight: Fight, graph: Graph) -> Values:
    """Return the mean number of dice that each move of the graph takes."""
    dice = []
    for situation, actions in zip(graph.situations, graph.actions, strict=True):
        for action in actions:
            dice.append(sum(branch.chance * branch.dice for branch in rules.act(fight, situation, action)))
    return np.array(dice)


def _mark_first_wounds(fights: Values) -> None:
    """At the end of a round, mark the fights in which one side alone is hurt. He was then also hurt first.

    `fights` is by (layer, A's hit points, B's), and the last entry of a side is his full health.
    """
    fights[_A_FIRST, :-1, -1] = fights[_ALL, :-1, -1]
    fights[_B_FIRST, -1, :-1] = fights[_ALL, -1, :-1]


def _layered(graph: Graph) -> Forward:
    """Return the brawl at its start, in layers. A fight leaves the quiet layer by any damage at all."""
    by_damage = graph.chances.sum(2)
    harmless = by_damage * (np.arange(by_damage.shape[1]) == 0)
    forward = Forward(graph, [harmless, by_damage, by_damage])
    for fights in forward.going.values():
        fights[_A_FIRST:] = 0
    return forward


def _play(forward: Forward, max_rounds: int | None) -> tuple[float, float]:
    """Play round after round. Return the mean number of rounds, and of quiet rounds that the fight outlasts."""
    rounds = quiet = 0.0
    for before in forward.rounds(max_rounds or LONGEST_TABLE):
        rounds += chances_of(before)[_ALL]
        for fights in forward.going.values():
            quiet += fights[_QUIET].sum()
            fights[_QUIET] = fights[_ALL]
            _mark_first_wounds(fights)
        # Under a limit, the rounds of a stalemate count too.
        unsettled = chances_of(forward.going)[_ALL] if max_rounds else change(before, forward.going)
        if unsettled < _SETTLED:
            break
    return rounds, quiet


def solved(fight: Fight) -> Course:
    """Return the exact course, by playing the chances of all the fights forward, round by round."""
    try:
        odds = solve.columns(fight, verdict_only=False)
    except TooBig as problem:
        raise InputError(f"this brawl is too big for feel, as {problem.why}. Use fewer hit points or AP") from None
    graph, max_rounds = best.as_played(fight), fight.terms.max_rounds
    forward = _layered(graph)
    rounds, quiet = _play(forward, max_rounds)

    # `forward.ended` is by (winner, layer, A's hit points, B's), and should by now hold every fight that ever ends.
    ends = odds["a_victory"] + odds["b_victory"]
    if ends - forward.ended[:, _ALL].sum() > _UNFINISHED:
        raise InputError(f"these brawls can last over {LONGEST_TABLE:,} rounds, too long for feel. Set max_rounds")
    a_won, b_won = forward.ended
    _mark_first_wounds(a_won)
    _mark_first_wounds(b_won)
    hurt_first = slice(_A_FIRST, _B_FIRST + 1)
    return Course(
        endings=np.sum(forward.victories[1:], axis=1),
        ends=ends,
        steps_to_the_end=odds["rounds"] * ends if ends else 0,
        endless=0 if max_rounds else odds["undecided"],
        exchanges=rounds,
        quiet=quiet + forward.ended[:, _QUIET].sum(),
        dice=rules.initiative_dice(fight) + float(forward.taken[:, _ALL] @ _dice_by_move(fight, graph)),
        first_wounds=forward.ended[:, hurt_first].sum() + chances_of(forward.going)[hurt_first].sum(),
        comebacks=a_won[_A_FIRST].sum() + b_won[_B_FIRST].sum(),
    )
