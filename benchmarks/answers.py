"""What a designer waits for at the shell, beside an earlier commit, in one run. It needs the git history.

Both versions are given that commit's example games. Usage: answers.py [COMMIT [REPEATS]]
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from measuring import Cost, Failed, against, from_the_shell

ROOT = Path(__file__).parents[1]
SKIRMISH = ROOT / "benchmarks" / "skirmish.toml"
MOST_SECONDS = 150
"""A command is stopped after this long. The earlier commit can take several minutes over the grid."""
STATS = ("a.fightin=1..12", "b.fightin=1..12", "a.body=2..6", "b.body=2..6")
POOL_GRID = ("grid", "F3", "F3", "--exact", "--format", "csv", *(f"--vary={path}" for path in STATS))


class Work(NamedTuple):
    label: str
    arguments: tuple[str, ...]
    game: str
    cores: int
    target: float
    """How many times as fast as 837def9 it should be."""


WORK = (
    Work("Gang league, skirmish", ("league", "--game", "gang"), "skirmish", 1, 4),
    Work("Exact grid of 3,600 cells, pool", POOL_GRID, "pool", 1, 20),
    Work("Report, Underhive", ("report",), "underhive", 2, 1.5),
    Work("Report, skirmish", ("report",), "skirmish", 2, 2),
    Work("Armoury, Underhive", ("armoury",), "underhive", 1, 2),
    Work("Tactics, Wasteland", ("tactics", "club boxing", "machete"), "wasteland", 1, 1.5),
)


def cost_of(source: Path, arguments: tuple[str, ...]) -> Cost:
    try:
        return from_the_shell(source, arguments, MOST_SECONDS)
    except Failed as failure:
        if source == ROOT or failure.cost.seconds < MOST_SECONDS:
            raise
        return failure.cost


def compare(work: Work, old_source: Path, repeats: int) -> None:
    examples = old_source / "analyzer" / "files" / "starters" / "examples"
    config = SKIRMISH if work.game == "skirmish" else examples / f"{work.game}.toml"
    arguments = (*work.arguments, "--config", str(config), "--jobs", str(work.cores))
    costs: dict[Path, list[Cost]] = {old_source: [], ROOT: []}
    for _ in range(repeats):
        for source, runs in costs.items():
            runs.append(cost_of(source, arguments))

    old, new = (median(cost.seconds for cost in runs) for runs in costs.values())
    old_peak, new_peak = (max(cost.megabytes for cost in runs) for runs in costs.values())
    print(f"{work.label}: {new:.1f} s and {new_peak:.0f} MB, and there {old:.1f} s and {old_peak:.0f} MB")
    against(
        "Times as fast" if old < MOST_SECONDS else "Times as fast, at least, since it was stopped",
        old / new,
        at_least=work.target,
    )


def main(commit: str = "837def9", repeats: str = "1") -> None:
    print(f"Beside {commit}")
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit, "analyzer"], cwd=ROOT, check=True, capture_output=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        for source in (Path(folder), ROOT):
            subprocess.run([sys.executable, "-m", "compileall", "-q", source / "analyzer"], check=True)
        for work in WORK:
            compare(work, Path(folder), int(repeats))


if __name__ == "__main__":
    main(*sys.argv[1:])
