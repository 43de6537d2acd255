"""One matchup's odds as the page shows them: beside those from before, with its rounds and its house rules."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from analyzer import words
from analyzer.laboratory import wording
from analyzer.laboratory.controls import View
from analyzer.laboratory.notes import gathering
from analyzer.laboratory.setup import Setup
from analyzer.model.columns import VERDICT, Column
from analyzer.questions.market.prices import computed_price, price_of
from analyzer.settings.catalogue import house_laws, house_settings, rests_on
from analyzer.settings.config import Character
from analyzer.settings.paths import SIDES
from analyzer.settings.phrasing import sentence_case
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording.endings import TABLES, Tables, ending_in
from analyzer.wording.odds import Line, Odds, odds, one_fight
from analyzer.wording.verdicts import who_wins

QUICK_TO_SOLVE = 2_000_000
"""A budget of cases. A browser is a few times slower than the command."""
_MOST_BARS = 24
_MOST_LINES = 1000


class Found(NamedTuple):
    odds: Odds
    notes: list[str]


class Before(NamedTuple):
    odds: Odds
    told: str
    """Which matchup that was."""


def find(setup: Setup, sweep: Sweep) -> Found:
    notes: list[str] = []
    with gathering(notes):
        found = odds(sweep, setup.effort, Runner(jobs=1), explain=False, beside_exact=True, cases=QUICK_TO_SOLVE)
    return Found(found, notes)


def _best_row(found: Odds) -> Mapping[str, Any]:
    return found.exact_row or found.row


def _change(column: Column, now: Odds, before: Odds) -> str:
    """Between simulations, a change is told only if their intervals are apart."""
    name, new, old = column.name, _best_row(now), _best_row(before)
    change = new[name] - old[name]
    if math.isnan(change):
        return "–"
    if abs(change) < 1e-12:
        return "none"
    lows, highs = ([row.get(f"{name}_{end}", row[name]) for row in (new, old)] for end in ("low", "high"))
    if max(lows) <= min(highs):
        return "too small to tell"
    told = words.number(change, 2, signed=True) if column.mean else words.in_100(change, signed=True)
    return told.replace("-", "−") if told.startswith(("+", "-")) else "next to none"


def _line(line: Line, now: Odds, before: Odds | None) -> View:
    column = line.column
    before = before if before and column.name in before.row else None
    earlier = before and before.line(column)
    return {
        "name": column.name,
        "span": sentence_case(column.span),
        "label": column.label,
        "figure": line.exact or line.estimate,
        "estimate": line.estimate,
        "interval": line.interval,
        "before": earlier.exact or earlier.estimate if earlier else "",
        "change": _change(column, now, before) if before else "",
    }


def _shares(found: Odds) -> list[float]:
    return [_best_row(found)[name] for name in VERDICT]


def _tables(found: Odds) -> Tables:
    assert isinstance(found.tables, Tables)
    return found.tables


def _rounds(found: Odds) -> View:
    """Bars of one round each, or of several if fights are long. The last takes the rare tail."""
    tables = _tables(found)
    columns = tables.columns("rounds")
    numbers, ending = columns["round"], np.cumsum(ending_in(columns))
    usual = int(np.searchsorted(ending, 0.99 * ending[-1])) + 1
    width = math.ceil(usual / _MOST_BARS)
    starts = list(range(0, min(usual + width, numbers.size), width))
    bars = []
    for start, stop in zip(starts, [*starts[1:], numbers.size], strict=True):
        first, last = numbers[start], numbers[stop - 1]
        label = f"{first}" if first == last else f"{first}+" if stop == numbers.size else f"{first}–{last}"
        a, b = (float(columns[name][start:stop].sum()) for name in ("a_victory", "b_victory"))
        wins = ", ".join(f"{side} wins {_seen(share)}" for side, share in (("A", a), ("B", b)))
        bars.append({"label": label, "a": a, "b": b, "total": _seen(a + b), "told": f"Round {label}: {wins}"})
    told = ["rounds"]
    if ending[-1] and tables.columns("left")["left"].max() > 1:
        told.append("left")
    verdict = " ".join(TABLES[name].verdict(tables, tables.columns(name)) for name in told)
    return {"verdict": verdict, "bars": bars if ending[-1] else []}


def _seen(share: float) -> str:
    """A simulated share, which never reads as impossible or as certain."""
    return words.percent(min(max(share, 1e-9), 1 - 1e-9), 0)


def story(setup: Setup, sweep: Sweep) -> View:
    lines = one_fight(sweep, setup.story_seed)
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 10 : -10] = [f"({len(lines) - _MOST_LINES:,} lines are left out)"]
    return {"lines": lines, "next": str(setup.story_seed + 1)}


def _method(found: Odds) -> str:
    if not found.trials:
        return "Exact odds."
    told = f"{words.count(found.trials, 'simulated fight')}, seed {found.seed}."
    return told if found.exact_row else f"{told} Exact odds would take too long here."


def _price(setup: Setup, character: Character) -> str:
    """Empty unless the game has prices."""
    points, computed = price_of(setup.book, character), computed_price(setup.book, character)
    if points is None:
        return ""
    told = f"{points:,.10g} points"
    return f"{told}, with no price for {words.listed(computed.unpriced, 3)}" if computed and computed.unpriced else told


def _members(setup: Setup, found: Odds) -> list[View]:
    """For a game of teams: who falls, and who does the work."""
    tables = _tables(found)
    if not (book := setup.book.members):
        return []
    columns = tables.columns("fighters")
    rows = zip(*(columns[name].tolist() for name in ("side", "name", "count", "falls", "knockouts")), strict=True)
    return [
        {
            "side": side,
            "name": f"{count} × " * (count > 1) + wording.title(book, name, side),
            "falls": _seen(falls),
            "knockouts": words.number(knockouts),
        }
        for side, name, count, falls, knockouts in rows
    ]


def titles(setup: Setup) -> list[str]:
    return [wording.title(setup.book, setup.state.text_of(side), side) for side in SIDES]


def view(setup: Setup, sweep: Sweep, now: Found, before: Before | None) -> View:
    found, (a, b), topics = now.odds, titles(setup), sweep.topics()
    return {
        "verdict": who_wins({**_best_row(found), "a": a, "b": b}),
        "names": [a, b],
        "prices": [_price(setup, sweep.a), _price(setup, sweep.b)],
        "members": _members(setup, found),
        "shares": _shares(found),
        "exact": found.exact_row is not None or not found.trials,
        "method": _method(found),
        "lines": [_line(line, found, before.odds if before else None) for line in found.lines],
        "before": {"told": before.told, "shares": _shares(before.odds)} if before else None,
        "notes": list(dict.fromkeys([*setup.notes, *now.notes])),
        "dice": found.dice_in_words,
        "basis": rests_on(found.house_rules),
        "houseRules": [*house_settings(sweep.book, topics).values(), *house_laws(sweep.book, topics)],
        "rounds": _rounds(found),
    }
