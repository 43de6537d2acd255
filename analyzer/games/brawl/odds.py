"""A matchup's exact odds, by the cheapest solver that gives them. Unlike a simulation, this needs scipy."""

from analyzer.games.brawl import best, exact, horizon, play
from analyzer.games.brawl.rules import Fight
from analyzer.model.columns import LONGEST_TABLE, RAREST_ROUND, Histograms

_LOPSIDED = 1 - 1e-5
"""Past this value of the game, the loser's chance would drown in the rounding of the winner's."""


def columns(fight: Fight, *, verdict_only: bool) -> dict[str, float]:
    """With `verdict_only`, some columns may be missing."""
    play.refuse_if_too_big(fight)
    if fight.terms.max_rounds:
        return horizon.course(play.settled(fight), fight.terms.max_rounds, criticals=not verdict_only).totals.columns()
    if verdict_only and play.uses_best(fight):
        value = best.sure_value(play.explored(fight))
        if value is not None and abs(value) < _LOPSIDED:
            return {"a_victory": (1 + value) / 2, "b_victory": (1 - value) / 2, "undecided": 0.0}
    return exact.totals(play.settled(fight), endings_only=verdict_only).columns()


def aftermath(fight: Fight) -> Histograms:
    play.refuse_if_too_big(fight)
    graph = play.settled(fight)
    if fight.terms.max_rounds:
        return horizon.course(graph, fight.terms.max_rounds).histograms
    whole = exact.totals(graph, endings_only=True).columns()
    return horizon.course(
        graph, LONGEST_TABLE, ending=(1 - RAREST_ROUND) * (whole["a_victory"] + whole["b_victory"])
    ).histograms
