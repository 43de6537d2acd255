"""Each command from the shell, for each game of steps in the gallery, at ten times its usual wounds.

A command that is slow there is timed at the usual wounds too. Each has one core, and is stopped at the limit. It all
takes about five minutes on two cores. Usage: gallery.py [GAME ...]
"""

import os
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measuring import Cost, Failed, from_the_shell

ROOT = Path(__file__).parents[1]
GALLERY = ROOT / "analyzer" / "files" / "starters" / "examples"
MOST_SECONDS, MOST_MEGABYTES = 10, 1000
SLOW_SECONDS = 8


def commands(stat: str, fighter: str) -> dict[str, tuple[str, ...]]:
    return {
        "duel": ("duel", fighter, fighter),
        "gang": ("gang", f"3x {fighter}", f"2x {fighter}"),
        "grid": ("grid", fighter, fighter, "--exact", "--vary", f"a.{stat}=1..4", "--vary", f"b.{stat}=1..4"),
        "worth": ("worth", fighter, fighter, "--in", stat),
        "tactics": ("tactics", fighter, fighter),
        "feel": ("feel",),
        "league": ("league",),
        "cost": ("cost",),
        "armoury": ("armoury",),
        "report": ("report",),
    }


def measured(arguments: tuple[str, ...]) -> tuple[Cost, str]:
    """Return what a command costs, and the same in words."""
    try:
        cost = from_the_shell(ROOT, arguments, MOST_SECONDS)
    except Failed as failure:
        cost = failure.cost
        if cost.seconds >= MOST_SECONDS:
            return cost, f"stopped at {cost.megabytes:.0f} MB OVER"
        # A report that breaks a claim exits with status 1 too, but says no error.
        if "error:" in str(failure):
            return cost, f"refused after {cost.seconds:.1f} s"
    told = f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB"
    return cost, f"{told} OVER" if cost.megabytes > MOST_MEGABYTES else told


def lines_for(game: str) -> list[str]:
    config = GALLERY / f"{game}.toml"
    text = config.read_text("utf-8")
    stats = tomllib.loads(text).get("stats")
    if not stats:
        return []
    wounds = stats.get("wounds", 1)
    usual_wounds = wounds["default"] if isinstance(wounds, dict) else wounds
    stat = next(name for name in stats if name != "wounds")

    lines = [f"{game:<16}{'Ten times the wounds':>28}{'Usual wounds':>28}"]
    for name, arguments in commands(stat, f"wounds={usual_wounds}").items():
        if name == "tactics" and "choose(" not in text:
            continue
        usual = (*arguments, "--config", str(config), "--jobs", "1")
        cost, with_more = measured((*usual, "--set", f"wounds={10 * usual_wounds}"))
        as_usual = measured(usual)[1] if cost.seconds > SLOW_SECONDS else ""
        lines.append(f"  {name:<14}{with_more:>28}{as_usual:>28}")
    return lines


if __name__ == "__main__":
    games = sys.argv[1:] or sorted(path.stem for path in GALLERY.glob("*.toml"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for lines in pool.map(lines_for, games):
            for line in lines:
                print(line, flush=True)
