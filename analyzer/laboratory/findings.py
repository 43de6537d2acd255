"""One matchup's odds as the page shows them: beside those from before, with its rounds and its house rules."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from analyzer import words
from analyzer.laboratory import wording
from analyzer.laboratory.controls import View, concluding
from analyzer.laboratory.notes import gathering
from analyzer.laboratory.setup import Setup
from analyzer.model.columns import VERDICT, Column
from analyzer.questions.endings import Endings, Rounds
from analyzer.questions.market.prices import computed_price, price_of
from analyzer.questions.odds import Row, matchup_odds, one_fight
from analyzer.settings.catalogue import house_laws, house_settings, rests_on
from analyzer.settings.config import Character
from analyzer.settings.paths import SIDES
from analyzer.settings.phrasing import sentence_case
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording.endings import length_verdict
from analyzer.wording.odds import Line, Odds, as_odds
from analyzer.wording.who_wins import who_wins

QUICK_TO_SOLVE = 4_000_000
"""A budget of cases. A browser is a few times slower than the command."""
_MOST_BARS = 24
_USUAL = 0.99
"""The bars cover this share of the fights that end, and one more takes the rest."""
_MOST_LINES, _LAST_LINES = 1000, 10


class Found(NamedTuple):
    odds: Odds
    endings: Endings
    notes: list[str]


class Before(NamedTuple):
    odds: Odds
    told: str
    """Which matchup that was."""


def find(setup: Setup, sweep: Sweep) -> Found:
    notes: list[str] = []
    with gathering(notes):
        found = matchup_odds(
            sweep, setup.effort, Runner(jobs=1), explain=False, beside_exact=True, cases=QUICK_TO_SOLVE
        )
    return Found(as_odds(found, sweep), found.endings, notes)


def _best_row(found: Odds) -> Row:
    return found.exact_row or found.row


def _change(column: Column, now: Odds, before: Odds) -> str:
    """Return how far a column moved. Between simulations, a change is told only if their intervals are apart."""
    name, new, old = column.name, _best_row(now), _best_row(before)
    change = new[name] - old[name]
    if math.isnan(change):
        return "–"
    if abs(change) < 1e-12:
        return "none"
    lows = [row.get(f"{name}_low", row[name]) for row in (new, old)]
    highs = [row.get(f"{name}_high", row[name]) for row in (new, old)]
    if max(lows) <= min(highs):
        return "too small to tell"
    told = words.number(change, 2, signed=True) if column.mean else words.in_100(change, signed=True)
    return told.replace("-", "−") if told.startswith(("+", "-")) else "next to none"


def _figure(line: Line) -> str:
    return line.exact or line.estimate


def _line(line: Line, now: Odds, before: Odds | None) -> View:
    column = line.column
    earlier = change = ""
    if before is not None and column.name in before.row:
        earlier, change = _figure(before.line(column)), _change(column, now, before)
    return {
        "name": column.name,
        "span": sentence_case(column.span),
        "label": column.label,
        "figure": _figure(line),
        "estimate": line.estimate,
        "interval": line.interval,
        "before": earlier,
        "change": change,
    }


def _shares(found: Odds) -> list[float]:
    return [_best_row(found)[name] for name in VERDICT]


def _bar(rounds: Rounds, start: int, stop: int) -> View:
    """Return the bar of the rounds at these places in the table."""
    first, last = rounds.numbers[start], rounds.numbers[stop - 1]
    if first == last:
        label = f"{first}"
    elif stop == rounds.numbers.size:
        label = f"{first}+"
    else:
        label = f"{first}–{last}"
    a = float(rounds.by_ending["a_victory"][start:stop].sum())
    b = float(rounds.by_ending["b_victory"][start:stop].sum())
    told = f"Round {label}: A wins {_seen(a)}, B wins {_seen(b)}"
    return {"label": label, "a": a, "b": b, "total": _seen(a + b), "told": told}


def _bars(rounds: Rounds) -> list[View]:
    """Return bars of one round each, or of several if fights are long. The last takes the rare tail."""
    ended = np.cumsum(rounds.by_round)
    if not ended[-1]:
        return []
    usual_rounds = int(np.searchsorted(ended, _USUAL * ended[-1])) + 1
    width = math.ceil(usual_rounds / _MOST_BARS)
    starts = range(0, min(usual_rounds + width, ended.size), width)
    return [_bar(rounds, start, stop) for start, stop in pairwise([*starts, ended.size])]


def _rounds(endings: Endings) -> View:
    rounds = endings.rounds()
    return concluding(length_verdict(rounds, endings.left()), {"bars": _bars(rounds)})


def _seen(share: float) -> str:
    """Return a simulated share, which never reads as impossible or as certain."""
    return words.percent(min(max(share, 1e-9), 1 - 1e-9), 0)


def story(setup: Setup, sweep: Sweep) -> View:
    lines = one_fight(sweep, setup.story_seed)
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - _LAST_LINES : -_LAST_LINES] = [f"({len(lines) - _MOST_LINES:,} lines are left out)"]
    return {"lines": lines, "next": str(setup.story_seed + 1)}


def _method(found: Odds) -> str:
    if not found.trials:
        return "Exact odds."
    told = f"{words.count(found.trials, 'simulated fight')}, seed {found.seed}."
    return told if found.exact_row else f"{told} Exact odds would take too long here."


def _price(setup: Setup, character: Character) -> str:
    """Return his price, or nothing if the game has none."""
    points, computed = price_of(setup.book, character), computed_price(setup.book, character)
    if points is None:
        return ""
    told = f"{points:,.10g} points"
    return f"{told}, with no price for {words.listed(computed.unpriced, 3)}" if computed and computed.unpriced else told


def _members(setup: Setup, endings: Endings) -> list[View]:
    """Return who falls and who does the work, in a game of teams."""
    book = setup.book.members
    if book is None:
        return []
    members: list[View] = []
    for fate in endings.fates():
        name = wording.so_many(fate.count, wording.title(book, fate.name))
        falls, knockouts = _seen(fate.falls), words.number(fate.knockouts)
        members.append({"side": fate.side, "name": name, "falls": falls, "knockouts": knockouts})
    return members


def titles(setup: Setup) -> list[str]:
    return [wording.title(setup.book, setup.state.text_of(side)) for side in SIDES]


def view(setup: Setup, sweep: Sweep, now: Found, before: Before | None) -> View:
    found, (a, b), topics = now.odds, titles(setup), sweep.topics()
    figures: View = {
        "names": [a, b],
        "prices": [_price(setup, sweep.a), _price(setup, sweep.b)],
        "members": _members(setup, now.endings),
        "shares": _shares(found),
        "exact": found.exact_row is not None or not found.trials,
        "method": _method(found),
        "lines": [_line(line, found, before.odds if before else None) for line in found.lines],
        "before": {"told": before.told, "shares": _shares(before.odds)} if before else None,
        "notes": list(dict.fromkeys([*setup.notes, *now.notes])),
        "dice": found.dice_in_words,
        "basis": rests_on(found.house_rules),
        "houseRules": [*house_settings(sweep.book, topics).values(), *house_laws(sweep.book, topics)],
        "rounds": _rounds(now.endings),
    }
    return concluding(who_wins({**_best_row(found), "a": a, "b": b}), figures)
