"""Five simulations beside an expert's compiled loop and a plain one, on one core, in one run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import baselines
import numpy as np
import tuned
from measuring import against, side_by_side
from threadpoolctl import threadpool_limits

import analyzer

STEPS = Path(__file__).parents[1] / "tests" / "data" / "steps"
TEN, SEVEN = "F5 W2 sword, 4x F3 axe, 5x F2 knife", "2x F4 sword, 5x F3 axe"


class Race(NamedTuple):
    label: str
    peer: str
    """The name of its loop in tuned.py. That in baselines.py has `numba_` before it."""
    ours: Callable[..., analyzer.Odds]
    fights: int
    target: float
    """In times the rate of the expert's loop."""


def under_steps(game: str, a: str, b: str) -> Callable[..., analyzer.Odds]:
    return partial(analyzer.duel, a, b, config=analyzer.load(STEPS / f"{game}.toml"))


RACES = (
    Race("Plain duel", "duel", partial(analyzer.duel, "F6 knife", "F3 sword"), 50_000_000, 2),
    Race("opposed-d20", "opposed_d20", under_steps("opposed-d20", "fight=3 sword shield", "greataxe"), 10_000_000, 1.5),
    Race("net-hits", "net_hits", under_steps("net-hits", "knife", "staff"), 4_000_000, 1),
    Race("Brawl", "brawl", partial(analyzer.brawl, "average", "average", plan_b="punch"), 10_000_000, 1),
    Race("Ten against seven", "gang", partial(analyzer.gang, TEN, SEVEN), 1_000_000, 0.75),
)


def run(race: Race) -> None:
    few_fights = race.fights // 10  # The plain loop is far slower, and its rate does not depend on their number.
    contenders: dict[str, Callable[[], float]] = {
        "ours": lambda: race.ours(trials=race.fights, jobs=1).a_victory,
        "expert": partial(getattr(tuned, race.peer), race.fights),
        "plain": partial(getattr(baselines, f"numba_{race.peer}"), np.random.default_rng(1), few_fights),
    }
    chances = [contender() for contender in contenders.values()]  # This also compiles the loops.
    assert max(chances) - min(chances) < 0.01, f"{race.label}: they play different games"

    seconds = side_by_side(contenders)
    rate = race.fights / seconds["ours"]
    print(f"{race.label}: {rate / 1e6:.2f} million fights a second")
    against("Times the expert's loop", seconds["expert"] / seconds["ours"], at_least=race.target)
    against("Times the plain loop", rate * seconds["plain"] / few_fights)


if __name__ == "__main__":
    with threadpool_limits(1):
        for one in RACES:
            run(one)
