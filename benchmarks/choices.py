"""Best play in a designer's steps, beside a library of games and an expert's loop. On one core, in one run.

press-on.toml is the dice game Pig, with the wounds as its goal. With --small, this only shows that everything runs.
"""

import sys
from functools import partial
from pathlib import Path

import pyspiel
import tuned
from measuring import against, from_the_shell, side_by_side
from open_spiel.python.algorithms.value_iteration import value_iteration
from threadpoolctl import threadpool_limits

import analyzer
from analyzer.games.duel import rules
from analyzer.mechanics.steps import exchange

ROOT = Path(__file__).parents[1]
GAMES = ROOT / "tests" / "data" / "choices"
PIG = GAMES / "press-on.toml"
_AGREEMENT = 1e-6
"""Of a chance. OpenSpiel iterates only until no value moves by more than this."""


def ours(game: Path, fighter: str) -> float:
    """Solve a duel between equals from nothing, and return A's chance of victory."""
    exchange._policy.cache_clear()
    rules._fight.cache_clear()
    return analyzer.duel(fighter, fighter, config=game, exact=True, jobs=1).a_victory


def open_spiel_pig(goal: int) -> float:
    game = pyspiel.load_game("pig", {"winscore": goal})
    leads = value_iteration(game, depth_limit=-1, threshold=_AGREEMENT, cyclic_game=True)
    return (1 + leads[str(game.new_initial_state())]) / 2


def beside_open_spiel(goal: int) -> None:
    print(f"Pig to {goal}, beside OpenSpiel's value_iteration")
    solve, found = partial(ours, PIG, f"wounds={goal}"), {}
    (theirs,) = side_by_side({"OpenSpiel": lambda: found.update(chance=open_spiel_pig(goal))}, 1).values()
    assert abs(solve() - found["chance"]) < 10 * _AGREEMENT
    (seconds,) = side_by_side({"ours": solve}).values()
    against(f"{seconds:.2f} s, and OpenSpiel {theirs:.1f} s, times as fast", theirs / seconds, at_least=20)


def beside_the_expert(goal: int) -> None:
    print(f"Pig to {goal}, beside a compiled loop that is written for it")
    solve = partial(ours, PIG, f"wounds={goal}")
    assert abs(solve() - tuned.pig(goal)) < _AGREEMENT  # This also compiles the loop.
    seconds = side_by_side({"numba": partial(tuned.pig, goal), "ours": solve}, 3)
    against(
        f"{seconds['ours']:.2f} s, and numba {seconds['numba']:.3f} s, times as long",
        seconds["ours"] / seconds["numba"],
    )


def whole_command(goal: int) -> None:
    print(f"Pig to {goal}")
    fighter = f"wounds={goal}"
    cost = from_the_shell(ROOT, ["duel", fighter, fighter, "--config", str(PIG), "--exact", "--jobs", "1"])
    against("From the shell, in seconds", cost.seconds, at_most=10)
    against("From the shell, in MB", cost.megabytes, at_most=1000)


def other_games(repeats: int) -> None:
    print("The other games, between average fighters, in seconds")
    for game in sorted(set(GAMES.glob("*.toml")) - {PIG}):
        tactics = partial(analyzer.tactics, "average", "average", config=game, jobs=1)
        seconds = side_by_side({"duel": partial(ours, game, "average"), "tactics": tactics}, repeats)
        against(f"{game.stem}, solved", seconds["duel"], at_most=1)
        against(f"{game.stem}, tactics", seconds["tactics"], at_most=5)


if __name__ == "__main__":
    is_small = "--small" in sys.argv
    whole_command(20 if is_small else 100)  # It comes first, as a child's peak of memory starts from this process's.
    with threadpool_limits(1):
        beside_open_spiel(10 if is_small else 30)
        beside_the_expert(20 if is_small else 100)
        other_games(1 if is_small else 3)
