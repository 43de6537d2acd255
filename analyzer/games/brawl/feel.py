"""The course of a brawl. An exchange is a round, so the first wounds are all that the first harmful round does."""

import numpy as np

from analyzer.errors import InputError, TooBig
from analyzer.games.brawl import best, rules, solve
from analyzer.games.brawl.forward import Forward, chances_of, change
from analyzer.games.brawl.graph import Graph
from analyzer.games.brawl.rules import Fight
from analyzer.games.feel import Course
from analyzer.markov.elimination import Values
from analyzer.model.columns import LONGEST_TABLE

_ALL, _QUIET, _A_FIRST, _B_FIRST = range(4)
"""The layers: every fight, those in which this round has hurt nobody, and those in which one alone was hurt first."""
_SETTLED, _UNFINISHED = 1e-14, 1e-9


def _dice_by_move(fight: Fight, graph: Graph) -> Values:
    moves = ((now, name) for now, names in zip(graph.situations, graph.actions, strict=True) for name in names)
    return np.array([sum(branch.chance * branch.dice for branch in rules.act(fight, *move)) for move in moves])


def _mark_first_wounds(fights: Values) -> None:
    """At the end of a round. Hit points never come back, so whoever alone is hurt was also hurt first."""
    fights[_A_FIRST, :-1, -1], fights[_B_FIRST, -1, :-1] = fights[_ALL, :-1, -1], fights[_ALL, -1, :-1]


def course(fight: Fight) -> Course:
    try:
        odds = solve.columns(fight, verdict_only=False)
    except TooBig as problem:
        raise InputError(f"this brawl is too big for feel, as {problem.why}. Use fewer hit points or AP") from None
    graph, limit, ends = best.as_played(fight), fight.terms.max_rounds, odds["a_victory"] + odds["b_victory"]
    chances = graph.chances.sum(2)
    forward = Forward(graph, [chances * (np.arange(chances.shape[1]) == 0), chances, chances])
    for fights in forward.going.values():
        fights[_A_FIRST:] = 0

    rounds = quiet = 0.0
    for before in forward.rounds(limit or LONGEST_TABLE):
        rounds += chances_of(before)[_ALL]
        for fights in forward.going.values():
            quiet += fights[_QUIET].sum()
            fights[_QUIET] = fights[_ALL]
            _mark_first_wounds(fights)
        # Under a limit, the rounds of a stalemate count too.
        if (chances_of(forward.going)[_ALL] if limit else change(before, forward.going)) < _SETTLED:
            break

    a_won, b_won = forward.ended
    if ends - forward.ended[:, _ALL].sum() > _UNFINISHED:
        raise InputError(f"these brawls can last over {LONGEST_TABLE:,} rounds, too long for feel. Set max_rounds")
    _mark_first_wounds(a_won)
    _mark_first_wounds(b_won)
    return Course(
        endings=np.sum(forward.victories[1:], axis=1),
        ends=ends,
        steps_to_the_end=odds["rounds"] * ends if ends else 0,
        endless=0 if limit else odds["undecided"],
        exchanges=rounds,
        quiet=quiet + forward.ended[:, _QUIET].sum(),
        dice=rules.initiative_dice(fight) + float(forward.taken[:, _ALL] @ _dice_by_move(fight, graph)),
        first_wounds=forward.ended[:, _A_FIRST:].sum() + chances_of(forward.going)[_A_FIRST:].sum(),
        comebacks=a_won[_A_FIRST].sum() + b_won[_B_FIRST].sum(),
    )
