"""How a designer's own steps scale, and their exact odds against icepool. On one core, in one run."""

from functools import partial
from pathlib import Path

import baselines
from measuring import against, peak_memory, side_by_side
from threadpoolctl import threadpool_limits

import analyzer

GAMES = Path(__file__).parents[1] / "tests" / "data" / "steps"
FIGHTS = 2_000_000


def simulated(game: str, a: str, b: str) -> None:
    ours = partial(analyzer.duel, a, b, config=analyzer.load(GAMES / f"{game}.toml"), trials=FIGHTS, jobs=1)
    print(game)
    more = {"trials": partial(ours, trials=10 * FIGHTS), "wounds": partial(ours, settings={"wounds": 100})}
    seconds, memory = side_by_side({"ours": ours, **more}, 3), peak_memory(ours)
    for what, run in more.items():
        against(f"Ten times the {what} ({seconds[what]:.1f} s), times as long", seconds[what] / seconds["ours"])
        against(f"Ten times the {what} ({(peak := peak_memory(run)):.0f} MB), times the memory", peak / memory)


def solved() -> None:
    def ours() -> float:
        config, vary = analyzer.load(GAMES / "opposed-d20.toml"), {"a.fight": range(5), "b.fight": range(5)}
        return analyzer.grid("fight=2", "fight=2", vary, config=config, exact=True, jobs=1)["a_victory"].mean()

    print("25 exact duels of opposed-d20")
    found = {}
    (theirs,) = side_by_side({"icepool": lambda: found.update(mean=baselines.icepool_opposed_d20())}, 1).values()
    assert abs(ours() - found["mean"]) < 1e-10
    (seconds,) = side_by_side({"ours": ours}).values()
    against(f"{seconds * 1000:.0f} ms, and icepool {theirs:.0f} s, times as fast", theirs / seconds, at_least=100)


if __name__ == "__main__":
    with threadpool_limits(1):
        simulated("opposed-d20", "fight=3 sword shield", "greataxe")
        simulated("net-hits", "knife", "staff")
        solved()
