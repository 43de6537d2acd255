"""From a matchup to a graph whose every choice is settled, within the limits of time and memory."""

from functools import lru_cache

from analyzer.errors import InputError
from analyzer.games.brawl.graph import Graph, explore, trimmed
from analyzer.games.brawl.rules import Fight

MOST_STATES = 100_000_000
"""Situations times A's hit points times B's."""
MOST_BYTES = 2_000_000_000
MOST_ACTIONS = 100


def uses_best(fight: Fight) -> bool:
    return fight.a.plan is None or fight.b.plan is None


def rough_situations(fight: Fight) -> float:
    """A guess, without exploring. It is fitted to the stock actions."""
    cheapest = min(action.ap for action in fight.terms.gear.values())
    size = 1.0
    for side in (fight.a, fight.b):
        actions = {entry.action for entry in side.plan} if side.plan is not None else set(fight.terms.gear)
        actions -= set(side.banned)
        size *= (1 + 5 * ("knee" in actions)) * (1 + 1.5 * ("choke" in actions) + len(actions & {"clinch", "headlock"}))
    steps = (fight.a.ap + fight.b.ap) / cheapest
    return float(steps * size**0.75 if uses_best(fight) else steps * size**0.85)


@lru_cache(maxsize=4)
def explored(fight: Fight) -> Graph:
    if len(fight.terms.gear) > MOST_ACTIONS:
        raise InputError(f"a brawl has at most {MOST_ACTIONS} actions, not {len(fight.terms.gear)}")
    return explore(fight)


def refuse_if_too_big(fight: Fight) -> None:
    """For a brawl that is to be solved, for its odds or for best play."""
    from analyzer.games.brawl.exact import QUANTITIES
    from analyzer.games.brawl.ladder import memory

    instead = "give both sides a fixed plan and simulate" if uses_best(fight) else "simulate it"
    try:
        graph = explored(fight)
    except InputError as error:
        raise InputError(f"{error}{', or fixed plans' * uses_best(fight)}") from None
    states = graph.size * fight.a.hp * fight.b.hp
    if states > MOST_STATES:
        problem = f"{states:,} states ({graph.size:,} situations × {fight.a.hp} × {fight.b.hp} hit points)"
        limit = f"{MOST_STATES:,}"
    elif (size := memory(graph, QUANTITIES)) > MOST_BYTES:
        problem, limit = f"{size / 1e9:.1f} GB of tables", f"{MOST_BYTES / 1e9:.0f} GB"
    else:
        return
    raise InputError(
        f"this brawl is too big to solve: it has {problem}, and the limit is {limit}. "
        f"Use fewer hit points or AP, or {instead}"
    )


@lru_cache(maxsize=2)
def settled(fight: Fight) -> Graph:
    if not uses_best(fight):
        return explored(fight)
    from analyzer.games.brawl import best

    refuse_if_too_big(fight)
    return trimmed(best.solve(explored(fight)).graph)
