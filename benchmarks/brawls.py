"""The brawl's slower corners beside the numba loop, on one core, in one run."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import baselines
import numpy as np
from measuring import against, side_by_side
from threadpoolctl import threadpool_limits

import analyzer
from analyzer.games.brawl import best, graph

NUMBA_FIGHTS, TRIALS = 2_000_000, 10_000_000
WASTELAND = Path(analyzer.__file__).parent / "files" / "starters" / "examples" / "wasteland.toml"
RNG = np.random.default_rng(1)


def numba_loop() -> None:
    baselines.numba_brawl(RNG, NUMBA_FIGHTS)


def simulation(plan: str, target: float) -> None:
    def run(**effort: object) -> analyzer.Odds:
        return analyzer.brawl("average", "average", plan_a=plan, plan_b="punch", jobs=1, **effort)

    # This also solves best play and builds the tables.
    assert abs(run(trials=1_000_000).a_victory - run(exact=True).a_victory) < 5 * 0.5 / 1000
    seconds = side_by_side({"numba": numba_loop, "ours": lambda: run(trials=TRIALS)})
    rate = TRIALS / seconds["ours"]
    against(f"{plan} ({rate / 1e6:.1f} million a second)", rate * seconds["numba"] / NUMBA_FIGHTS, at_least=target)


def solving(label: str, work: Callable[[], object], target: float | None = None) -> None:
    def afresh() -> None:
        graph._outcomes.cache_clear()
        graph.explored.cache_clear()
        best.as_played.cache_clear()
        work()

    seconds = side_by_side({"numba": numba_loop, "ours": afresh}, 3)
    against(
        f"{label} ({seconds['ours']:.2f} s)", seconds["ours"] / seconds["numba"] * NUMBA_FIGHTS / 1e6, at_most=target
    )


def hundred_brawls() -> None:
    skills = {"a.unarmed": range(40, 90, 5), "b.unarmed": range(41, 90, 5)}
    assert len(analyzer.grid("average", "average", skills, game="brawl", exact=True, jobs=1)) == 100


def tactics(a: str, b: str, **options: Any) -> Callable[[], object]:
    return lambda: analyzer.tactics(a, b, jobs=1, **options)


def main() -> None:
    numba_loop()  # To compile it.
    print("Brawls against punch, simulated, in times the numba loop's rate")
    for plan, target in (("kick, punch", 6), ("best", 3), ("kick if foe_hp > 10, punch", 3)):
        simulation(plan, target)
    print("Exact brawls, in the time of so many million of the numba loop's")
    solving("100 distinct brawls on the default plan, every column", hundred_brawls, 3)
    solving("tactics average average, without the break-evens", tactics("average", "average", break_even=False), 15)
    solving("tactics average average", tactics("average", "average"))
    solving('tactics "club boxing" machete, in Wasteland', tactics("club boxing", "machete", config=WASTELAND))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
