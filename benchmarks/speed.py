"""Both simulators and both solvers against what a user would write instead, on one core, in one run."""

from collections.abc import Callable
from typing import Any

import baselines
import numpy as np
from measuring import against, side_by_side
from threadpoolctl import threadpool_limits

import analyzer
from analyzer.dice import totals
from analyzer.games.brawl import best, graph
from analyzer.mechanics.pools import arming, rules, solve, wounds

RNG = np.random.default_rng(1)


def raw_output(size: float) -> None:
    generator = np.random.SFC64(1)
    for _ in range(round(size / 2**17)):
        generator.random_raw(2**14)


def race(game: str, ours: Callable[..., Any], bytes_a_fight: float, trials: int, targets: dict[str, float]) -> float:
    """Print the table, and return the numba loop's seconds for one fight."""
    truth = ours(exact=True).a_victory
    python, numpy, numba = (getattr(baselines, f"{kind}_{game}") for kind in ("python", "numpy", "numba"))
    runs: dict[str, tuple[int, Callable[[int], Any]]] = {
        "plain Python": (50_000, python),
        "plain numpy": (1_000_000, numpy),
        "numba loop": (2_000_000, lambda fights: numba(RNG, fights)),
        "melee-odds": (trials, lambda fights: ours(trials=fights, jobs=1).a_victory),
    }
    for name, (_, run) in runs.items():  # This also compiles and warms up.
        assert abs(run(50_000) - truth) < 5 * 0.5 / 50_000**0.5, f"{name} plays another game"
    runs["ceiling: the generator's raw output"] = (trials, lambda fights: raw_output(fights * bytes_a_fight))
    seconds = side_by_side({name: lambda pair=pair: pair[1](pair[0]) for name, pair in runs.items()})
    each = {name: seconds[name] / fights for name, (fights, _) in runs.items()}
    for name, time in each.items():
        print(f"  {name:<40}{1e-6 / time:>10.2f} million fights a second  {each['numba loop'] / time:>8.2f} × numba")
    for name, target in targets.items():
        against(f"melee-odds over {name}", each[name] / each["melee-odds"], at_least=target)
    return each["numba loop"]


def exact_grid() -> float:
    totals.of_one_die.cache_clear()
    totals.of_dice.cache_clear()
    for kept in (wounds.wound_chance, arming._arms, arming._kit, rules._wounding, solve._hits):
        kept.cache_clear()
    fields = {"fightin": range(1, 11), "reach": range(4), "body": range(2, 6)}
    vary = {f"{side}.{field}": values for field, values in fields.items() for side in "ab"}
    return analyzer.grid("F3", "F3", vary, exact=True, jobs=1)["a_victory"].mean()


def best_play(brawler: str) -> None:
    graph._outcomes.cache_clear()
    graph.explored.cache_clear()
    best.as_played.cache_clear()
    analyzer.brawl(brawler, brawler, plan_a="best", plan_b="best", exact=True, jobs=1)


def duel(**options: Any) -> Any:
    return analyzer.duel("F6 knife", "F3 sword", **options)


def brawl(**options: Any) -> Any:
    return analyzer.brawl("average", "average", plan_b="punch", **options)


def main() -> None:
    print("Duel: F6 knife against F3 sword, whole fights (two random bytes an exchange, and one a blow)")
    odds = duel(exact=True)
    race("duel", duel, (3 - odds.draw) * odds.rounds, 50_000_000, {"plain numpy": 40, "numba loop": 25})
    print("Brawl: kick, punch against punch (two random bytes a turn)")
    turns = 2 * brawl(exact=True).rounds - 0.5
    numba_fight = race("brawl", brawl, 2 * turns, 10_000_000, {"plain numpy": 5, "numba loop": 6})

    print("Exact grid of 25,600 duels, with no table kept between runs")
    assert abs(exact_grid() - baselines.icepool_grid()) < 1e-8
    seconds = side_by_side({"icepool": baselines.icepool_grid, "melee-odds": exact_grid})
    print("".join(f"  {name} {time * 1000:.0f} ms" for name, time in seconds.items()))
    against("melee-odds over icepool", seconds["icepool"] / seconds["melee-odds"], at_least=8)

    print("Best against best, every column, in units of the numba loop's 10 million fights")
    for brawler, repeats, target in (("average", 3, 1), ("ap=12 hp=100", 1, 30)):
        (time,) = side_by_side({brawler: lambda brawler=brawler: best_play(brawler)}, repeats).values()
        against(f"{brawler} ({time:.1f} s)", time / (numba_fight * 1e7), at_most=target)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
