"""Start-up, memory, cores, and how time grows with the work. It needs a Unix and two idle cores."""

import tempfile
from pathlib import Path

from measuring import against, finish, python, side_by_side

DUEL = ("-m", "analyzer", "duel", "F6 knife", "F3 sword")
BRAWL = ("-m", "analyzer", "brawl", "average", "average")
ONE_JOB = ("--jobs", "1", "--format", "csv")


def processes() -> None:
    print("Start-up")
    seconds = side_by_side(
        {
            "duel": lambda: finish(python(*DUEL)),
            "imports": lambda: finish(python("-c", "import pandas, matplotlib.pyplot")),
        }
    )
    label = f"one duel ({seconds['duel']:.2f} s) over importing pandas and pyplot"
    against(label, seconds["duel"] / seconds["imports"], at_most=1)

    print("Peak memory, MB")
    for name, command, trials in (
        ("duels", DUEL, "1e6"),
        ("duels", DUEL, "1e9"),
        ("brawls", BRAWL, "1e6"),
        ("brawls", BRAWL, "2e8"),
    ):
        against(f"{trials} {name}", finish(python(*command, "--trials", trials, *ONE_JOB)), at_most=300)
    big = ("-m", "analyzer", "brawl", "ap=12 hp=100", "ap=12 hp=100", "--set", "plan=best", "--exact", *ONE_JOB)
    against("best against best, 12 AP and 100 hit points", finish(python(*big)), at_most=1000)

    print("Two jobs, as a share of the rate of two independent processes")
    sweep = (
        "-m",
        "analyzer",
        "grid",
        "knife",
        "axe",
        "--vary",
        "a.fightin=1..20",
        "--vary",
        "b.fightin=1..20",
        "--vary",
    )
    solved = (
        "-m",
        "analyzer",
        "grid",
        "average",
        "average",
        "--game",
        "brawl",
        "--exact",
        "--vary",
        "a.unarmed=30..89",
        "--vary",
    )
    for name, whole, half in (
        ("one huge cell", (*DUEL, "--trials", "4e9"), (*DUEL, "--trials", "2e9")),
        (
            "many small cells",
            (*sweep, "a.modifier=1..60", "--trials", "1e5"),
            (*sweep, "a.modifier=1..60..2", "--trials", "1e5"),
        ),
        ("exact brawls", (*solved, "b.unarmed=40..63"), (*solved, "b.unarmed=40..63..2")),
    ):
        seconds = side_by_side(
            {
                "jobs": lambda whole=whole: finish(python(*whole, "--jobs", "2", "--format", "csv")),
                "apart": lambda half=half: finish(python(*half, *ONE_JOB), python(*half, *ONE_JOB)),
            },
            repeats=3,
        )
        against(f"{name} ({seconds['jobs']:.0f} s)", seconds["apart"] / seconds["jobs"], at_least=0.8)


def growth() -> None:
    import analyzer  # Only now: a child's peak of memory starts from its parent's.

    def duels(trials: int) -> None:
        analyzer.duel("F6 knife", "F3 sword", trials=trials, jobs=1)

    def cells(modifiers: int) -> float:
        vary = {"a.fightin": range(1, 11), "b.fightin": range(1, 11), "b.reach": (0, 1), "a.modifier": range(modifiers)}
        return analyzer.grid("knife", "F3", vary, trials=100_000, jobs=1)["rounds"].mean()

    with tempfile.TemporaryDirectory() as folder:
        for rows in (2_000, 20_000):
            lines = (f"Fighter {row},3,4,axe+knife,{row % 200}\n" for row in range(rows))
            Path(folder, f"{rows}.csv").write_text("name,fightin,body,weapons,points\n" + "".join(lines))
        cells(1)
        seconds = side_by_side(
            {
                "few trials": lambda: duels(20_000_000),
                "many trials": lambda: duels(200_000_000),
                "few cells": lambda: cells(1),
                "many cells": lambda: cells(10),
                "few rows": lambda: analyzer.roster(Path(folder, "2000.csv")),
                "many rows": lambda: analyzer.roster(Path(folder, "20000.csv")),
            }
        )
    print("Time for ten times the work")
    for work in ("trials", "cells", "rows"):
        against(
            f"{work} ({seconds[f'many {work}']:.1f} s)", seconds[f"many {work}"] / seconds[f"few {work}"], at_most=11
        )
    print("A grid of 2,000 distinct duels at 100,000 trials a cell")
    against(
        "its rate of fights over that of one long run", seconds["many trials"] / seconds["many cells"], at_least=0.5
    )


if __name__ == "__main__":
    processes()
    growth()
