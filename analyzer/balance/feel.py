"""Is my mechanic any good? How long fights last, how often nothing happens, and how far skill beats luck."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from analyzer import progress, words
from analyzer.study import feel as numbers
from analyzer.study.feel import COLUMNS
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared

MOST_ROWS = 2000
Row = Mapping[Any, Any]

_EXTREMES = {
    "rounds": ("Fights are shortest", "longest"),
    "sudden": ("They are least often over at once", "most often"),
    "quiet": ("Exchanges are least often empty", "most often"),
    "comeback": ("The first to be wounded comes back least often", "most often"),
    "dice": ("The players roll fewest dice", "most"),
    "edge": ("Skill counts least against luck", "most"),
}
_NOTICED = 0.05
"""Values that differ by less than this share of the larger feel alike."""


def _shown(name: str, value: float) -> str:
    if name in ("rounds", "dice"):
        return f"{value:,.1f} exchanges" if name == "rounds" else f"{value:,.0f} a fight"
    return words.percent(value, 0) + " with a lead of 1" * (name == "edge")


def _described(row: Row) -> Iterator[str]:
    def has(*names: str) -> bool:
        return not any(words.missing(row[name]) for name in names)

    if has("rounds"):
        long = f", and nine in ten are over by round {row['long']:,.0f}" if has("long") else ""
        yield f"A fight lasts {row['rounds']:,.1f} exchanges on average{long}."
        yield f"{words.percent(row['sudden'], 0)} are over at once." if row["sudden"] else "None is over at once."
    if has("quiet"):
        yield f"Nobody is hurt in {words.percent(row['quiet'], 0)} of the exchanges."
    if has("comeback"):
        comeback = f"wins {words.percent(row['comeback'], 0)} of the time" if row["comeback"] else "never wins"
        yield f"The first to be wounded {comeback}."
    if has("edge"):
        yield f"A lead of 1 in {row['skill']} wins {words.percent(row['edge'], 0)} of the fights."
    if has("dice"):
        yield f"The players roll {row['dice']:,.0f} dice a fight."
    if row["why"]:
        yield f"Some cells are empty, as {row['why']}."


def _compared(table: pd.DataFrame) -> Iterator[str]:
    for name, (least, most) in _EXTREMES.items():
        values = table[name].dropna().round(9)
        if len(values) > 1 and values.max() - values.min() > _NOTICED * values.max():
            low, high = (
                f"{words.listed(table['rules'][values.index[values == end]], 3)} ({_shown(name, end)})"
                for end in (values.min(), values.max())
            )
            yield f"{least} under {low}, and {most} under {high}."


def _verdict(table: pd.DataFrame) -> str:
    if len(table) == 1:
        return " ".join(_described(table.iloc[0].to_dict()))
    differences = " ".join(_compared(table))
    if why := words.listed(table["rules"][table["why"] != ""], 3):
        return f"{differences} Some cells are empty under {why}; the column why says why.".strip()
    return (
        differences or f"These {len(table)} sets of rules feel alike. {' '.join(_described(table.iloc[0].to_dict()))}"
    )


def _short_names(configs: Sequence[str]) -> dict[str, str]:
    """A file goes without its folder, unless two would then share a name."""
    short = {config: PurePath(config).name for config in configs}
    return short if len(set(short.values())) == len(short) else {config: config for config in configs}


def feel(sweeps: Sequence[tuple[str, Sweep]], runner: Runner, fallback: Fallback) -> Answer:
    """Each sweep is of one config, which goes by the name beside it."""
    rows, edges, overs, labels = [], [], [], dict[str, str]()
    short = _short_names([config for config, _ in sweeps])
    with progress.task("Fighting", sum(len(list(sweep.books())) for _, sweep in sweeps)) as advance:
        for config, sweep in sweeps:
            varied = sweep.varied()
            for number, book in enumerate(sweep.books()):
                which = {"config": config, **{path: values[number] for path, values in varied.items()}}
                rules = " ".join(
                    [short[config]] * (len(sweeps) > 1 or not varied) + [f"{path}={which[path]}" for path in varied]
                )
                found = numbers.of(book.game, book.matchup(sweep.a, sweep.b), fallback)
                row = {**which, **found.values, "why": found.why, "rules": rules, "edge": np.nan, "skill": ""}
                for name, half in found.half_widths.items():
                    row[f"{name}_low"], row[f"{name}_high"] = row[name] - half, row[name] + half
                leads = numbers.edge(book, sweep.a, sweep.b, runner, fallback)
                labels |= {one.stat: book.label(one.stat) for one in leads}
                # The main skill is the first in which a lead helps.
                if main := next((one for one in leads if one.lead == 1 and one.helps), None):
                    row |= {"edge": main.a_victory, "skill": labels[main.stat]}
                rows.append(row)
                edges += [{**which, **one._asdict(), "rules": rules} for one in leads]
                overs += [
                    {**which, "round": round, "over": over, "rules": rules} for round, over in enumerate(found.over)
                ]
                advance(1)

    table, tables = pd.DataFrame(rows), {}
    for name, found_rows, columns in (
        ("edge", edges, list(numbers.Edge._fields)),
        ("rounds", overs, ["round", "over"]),
    ):
        tables[name] = pd.DataFrame(found_rows, columns=[*which, *columns, "rules"])
    series = {name: one.pop("rules").tolist() for name, one in tables.items()}
    tables["edge"] = declared(tables["edge"].drop(columns="helps"), ["a_victory"], labels=labels)
    declared(tables["rounds"], ["over"])
    verdict, shown = _verdict(table), table.drop(columns=["rules", "edge", "skill"]).astype({"long": "Int64"})
    declared(shown, [name for name, column in COLUMNS.items() if not column.mean], decimals={"rounds": 2, "dice": 1})
    notes = [
        f"Each row is {sweeps[0][1].a.name} against his like. long is the round by which nine fights in ten are over, "
        "sudden the fights that one exchange ends, quiet the exchanges in which nobody loses a wound, and comeback "
        "the fights won by whoever alone lost the first wound. --table edge says how far skill beats luck."
    ]
    if sweeps[0][1].book.game.mechanic is None:
        notes.append("In a brawl an exchange is a round, in which each takes a turn, and wounds are hit points.")
    return Answer.of("feel", shown, verdict, notes, tables, series=series).with_method(fallback)
