"""Each command from the shell, for each game of steps in the gallery, at its usual wounds and at ten times those.

It takes about a quarter of an hour. Usage: gallery.py [GAME ...]
"""

import sys
import tomllib
from pathlib import Path

from measuring import Failed, from_the_shell

ROOT = Path(__file__).parents[1]
GALLERY = ROOT / "analyzer" / "files" / "starters" / "examples"
MOST_SECONDS, MOST_MEGABYTES = 10, 1000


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


def told(arguments: tuple[str, ...]) -> str:
    try:
        seconds, megabytes = from_the_shell(ROOT, arguments)
    except Failed as failure:
        return f"refused after {failure.cost.seconds:.1f} s"
    too_much = seconds > MOST_SECONDS or megabytes > MOST_MEGABYTES
    return f"{seconds:.1f} s, {megabytes:.0f} MB{' OVER' if too_much else ''}"


def time_game(config: Path) -> None:
    stats = tomllib.loads(config.read_text("utf-8")).get("stats")
    if not stats:
        return
    wounds = stats.get("wounds", 1)
    usual_wounds = wounds["default"] if isinstance(wounds, dict) else wounds
    stat = next(name for name in stats if name != "wounds")
    print(f"{config.stem:<16}{'Usual wounds':>28}{'Ten times the wounds':>28}")
    for name, arguments in commands(stat, f"wounds={usual_wounds}").items():
        usual = (*arguments, "--config", str(config))
        more = (*usual, "--set", f"wounds={10 * usual_wounds}")
        print(f"  {name:<14}{told(usual):>28}{told(more):>28}", flush=True)


if __name__ == "__main__":
    for game in sys.argv[1:] or sorted(path.stem for path in GALLERY.glob("*.toml")):
        time_game(GALLERY / f"{game}.toml")
