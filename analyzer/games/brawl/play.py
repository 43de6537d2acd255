"""From a matchup to a graph whose every choice is settled, within the limits of time and memory."""

from functools import lru_cache

from analyzer.errors import InputError, TooBig
from analyzer.games.brawl.graph import Graph, explore, trimmed
from analyzer.games.brawl.rules import Fight

MOST_STATES = 100_000_000
MOST_SITUATIONS = 20_000
MOST_BYTES = 2_000_000_000
MOST_ACTIONS = 100
_HOLD_WEIGHTS = {"choke": 1.5, "clinch": 1, "headlock": 1}
_STATES = f"its situations times both fighters' hit points pass the limit of {MOST_STATES:,} states"


def uses_best(fight: Fight) -> bool:
    return fight.a.plan is None or fight.b.plan is None


def rough_situations(fight: Fight) -> float:
    """A guess, without exploring. It is fitted to the stock actions."""
    size, steps = 1.0, 0.0
    for side in (fight.a, fight.b):
        holds = sum(weight for name, weight in _HOLD_WEIGHTS.items() if name in side.techniques)
        falls = 5 if side.winds else int(side.floors)
        size *= (1 + falls) * (1 + holds)
        steps += side.ap / min([3, *(technique.ap for technique in side.repertoire)])
    return float(steps * size**0.75 if uses_best(fight) else steps * size**0.85)


@lru_cache(maxsize=4)
def explored(fight: Fight) -> Graph:
    if (actions := max(len(fight.a.repertoire), len(fight.b.repertoire))) > MOST_ACTIONS:
        raise InputError(f"a brawler has at most {MOST_ACTIONS} actions to choose from, not {actions}")
    solvable = MOST_STATES // (fight.a.hp * fight.b.hp) if uses_best(fight) else MOST_SITUATIONS
    if graph := explore(fight, min(solvable, MOST_SITUATIONS)):
        return graph
    if solvable < MOST_SITUATIONS:
        raise _too_big(fight, _STATES)
    raise InputError(
        f"this brawl has over {MOST_SITUATIONS:,} situations, which is the limit; "
        "use fewer AP, dearer actions, or fixed plans with fewer actions"
    )


def _too_big(fight: Fight, problem: str) -> InputError:
    if not uses_best(fight):
        return TooBig(problem)
    return InputError(
        f"this brawl is too big to solve: {problem}. "
        "Use fewer hit points or AP, or give both sides a fixed plan and simulate"
    )


def refuse_if_too_big(fight: Fight) -> None:
    """For a brawl that is to be solved, for its odds or for best play."""
    from analyzer.games.brawl.exact import QUANTITIES
    from analyzer.games.brawl.ladder import memory

    graph = explored(fight)
    if graph.size * fight.a.hp * fight.b.hp > MOST_STATES:
        raise _too_big(fight, _STATES)
    if (size := memory(graph, QUANTITIES)) > MOST_BYTES:
        raise _too_big(fight, f"its tables take {size / 1e9:.1f} GB, and the limit is {MOST_BYTES / 1e9:.0f} GB")


@lru_cache(maxsize=2)
def settled(fight: Fight) -> Graph:
    if not uses_best(fight):
        return explored(fight)
    from analyzer.games.brawl import best

    refuse_if_too_big(fight)
    return trimmed(best.solve(explored(fight)).graph)
