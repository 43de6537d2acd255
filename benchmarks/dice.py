"""Joined pools, symbols and matching sets: exact against icepool, and simulated. On one core, in one run."""

import time
from collections.abc import Callable
from pathlib import Path

import icepool
from measuring import against, from_the_shell
from threadpoolctl import threadpool_limits

import analyzer

ROOT = Path(__file__).parents[1]
GAMES = ROOT / "tests" / "data" / "steps"
SIDES = (4, 6, 8, 10, 12, 14, 16, 20)
HITS_AND_EDGES = {
    "heavy": [(0, 0), (1, 0), (1, 0), (2, 0), (2, 0), (2, 1)],
    "light": [(0, 0), (0, 1), (0, 1), (1, 0), (1, 1), (1, 2), (1, 0), (0, 0)],
    "guard": [(0, 0)] * 6,
}
TWO_SYMBOLS = """blow = roll(4, heavy) + roll(4, light) + roll(4, guard)
foe.wounds -= count(blow, "hit") * count(blow, "edge")"""


def compared(label: str, ours: Callable[[], float], theirs: Callable[[], float]) -> None:
    """Time each once, since both keep what they have worked out."""
    seconds, means = [], []
    for run in (ours, theirs):
        began = time.perf_counter()
        means.append(run())
        seconds.append(time.perf_counter() - began)
    assert abs(means[0] - means[1]) < 1e-9
    against(f"{label}, seconds (icepool {seconds[1]:.3f})", seconds[0], at_most=2)


def mean_of(roll: str) -> float:
    table = analyzer.hits(roll)
    return float(table["hits"] @ table["chance"])


def two_symbols() -> float:
    settings = {"steps.attack.do": TWO_SYMBOLS, "steps.attack.order": "", "wounds": 1000, "max_rounds": 1}
    return analyzer.duel("average", "average", config=GAMES / "symbols.toml", settings=settings, exact=True).a_damage


def two_symbols_in_icepool() -> float:
    heavy, light, guard = (4 @ icepool.Die([icepool.Vector(side) for side in die]) for die in HITS_AND_EDGES.values())
    return float((heavy + light + guard).map(lambda hits, edges: hits * edges).mean())


def solved() -> None:
    print("Exact")
    mean_of("d6")  # It loads the modules.
    analyzer.duel("axe", "axe", config=GAMES / "symbols.toml", exact=True)
    compared(
        "matches of 12 d10",
        lambda: mean_of("matches(roll(12, 10))"),
        lambda: float(icepool.d10.pool(12).largest_count().mean()),
    )
    compared("A duel on two symbols of 12 dice of 3 colours", two_symbols, two_symbols_in_icepool)
    compared(
        "The best 3 of 8 different dice",
        lambda: mean_of(f"highest({' + '.join(f'roll(1, {sides})' for sides in SIDES)}, 3)"),
        lambda: float(icepool.Pool([icepool.d(sides) for sides in SIDES]).highest(3).sum().mean()),
    )


def simulated() -> None:
    print("A million fights of a loop over the faces of ten d10 a side, from the shell")
    config = str(GAMES / "matching-dice.toml")
    cost = from_the_shell(ROOT, ["duel", "n=10", "n=10", "--config", config, "--trials", "1000000", "--jobs", "1"])
    against("Seconds", cost.seconds, at_most=5)
    against("MB", cost.megabytes, at_most=300)


if __name__ == "__main__":
    simulated()  # It comes first, as a child's peak of memory starts from this process's.
    with threadpool_limits(1):
        solved()
