"""The feel of some rules, as numbers: for one matchup, and for a lead in each stat. It needs numpy alone."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from analyzer.dice.pool import Chances
from analyzer.errors import InputError, RulesFail, TooBig
from analyzer.games.course import Course
from analyzer.games.protocol import Game
from analyzer.mechanics.protocol import first_round
from analyzer.model.columns import Column, Mean
from analyzer.model.matchups import AnyMatchup
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding, streams
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner

COLUMNS = {
    column.name: column
    for column in (
        Column("rounds", "Mean exchanges", mean=Mean((), "no fight ends")),
        Column("long", "Nine fights in ten are over by round", mean=Mean((), "fewer than nine fights in ten end")),
        Column("sudden", "Over after one exchange"),
        Column("quiet", "Exchanges in which nobody is hurt"),
        Column("comeback", "Won by the first to be wounded"),
        Column("dice", "Mean dice rolled in a fight", mean=Mean((), "some fights never end")),
    )
}
LEADS = range(1, 5)
_MOST_OVER, _RARE = 0.9, 1e-9
_PARTS, _STUDENT = 10, 2.262
"""A simulation is made in this many parts, whose spread gives the 95% intervals, by this value of Student's t."""


def is_own(column: object) -> bool:
    """Whether only the feel has such a column."""
    return column in COLUMNS and column != "rounds"


def column(game: Game, name: str) -> Column:
    """One that can be claimed."""
    return COLUMNS[name] if is_own(name) else game.column(name)


class Feel(NamedTuple):
    values: Mapping[str, float]
    """By column. NaN is empty, and `why` then says why."""
    why: str
    over: Chances
    """Entry k is the chance that the fight is over by round k."""
    half_widths: Mapping[str, float] = {}
    """If it was simulated."""


def _feel(course: Course, first: int) -> Feel:
    over, reasons = np.pad(np.cumsum(course.endings), (first, 0)), []
    values = dict.fromkeys(COLUMNS, np.nan) | {"sudden": course.endings[0]}
    if course.ends:
        values["rounds"] = course.steps_to_the_end / course.ends + first - 1
    if over[-1] >= _MOST_OVER - _RARE:
        values["long"] = int((over >= _MOST_OVER - _RARE).argmax())
    elif course.ends >= _MOST_OVER:
        reasons.append(f"fewer than nine fights in ten are over by round {over.size - 1:,}")
    else:
        reasons.append("fewer than nine fights in ten end" if course.ends else "no fight ends")
    if course.endless <= _RARE:
        values |= {"quiet": course.quiet / course.exchanges, "dice": course.dice}
    elif course.ends:
        reasons.append("some fights never end, so there is no counting their exchanges")
    if np.isnan(course.dice):
        reasons.append("its dice are counted only where it can be solved")
    if course.first_wounds:
        values["comeback"] = course.comebacks / course.first_wounds
    else:
        reasons.append("no first wound falls on one side alone")
    return Feel({name: float(value) for name, value in values.items()}, "; ".join(reasons), over)


def of(game: Game, matchup: AnyMatchup, fallback: Fallback) -> Feel:
    """Exact, unless the fight is too big to solve."""
    fallback.asked += 1
    first = first_round(matchup.terms.start)
    with suppress(TooBig):
        return _feel(game.engine.course(matchup), first)
    fallback.simulated += 1
    trials, key = max(round(1 / fallback.precision**2 / _PARTS), 100), game.engine.stream_key(matchup)
    parts = [
        game.engine.simulated_course(matchup, streams.stream(fallback.seed, key, part), trials)
        for part in range(_PARTS)
    ]
    endings = np.mean(list(zip_longest(*(part.endings for part in parts), fillvalue=0)), axis=1)
    whole = _feel(Course(endings, *np.mean([part[1:] for part in parts], axis=0)), first)
    spreads = np.std([list(_feel(part, first).values.values()) for part in parts], axis=0, ddof=1)
    return whole._replace(half_widths=dict(zip(COLUMNS, spreads * _STUDENT / _PARTS**0.5, strict=True)))


class Edge(NamedTuple):
    stat: str
    lead: int
    a_victory: float
    helps: bool
    """Whether he does better than with no lead."""


def _with_leads(book: Rulebook, a: Character, b: Character, stat: str) -> Iterator[tuple[int, AnyMatchup]]:
    own: Any = getattr(book.fighter(a, "a"), stat)
    own = getattr(book.side(a, "a"), stat) if own is None else own
    for lead in LEADS if isinstance(own, int) else ():
        with suppress(InputError):  # It is past the stat's limit.
            yield lead, book.amended({f"a.{stat}": own + lead}).matchup(a, b)


def edge(
    book: Rulebook, a: Character, b: Character, runner: Runner, fallback: Fallback, most_stats: int | None = None
) -> list[Edge]:
    """A's victory when he has each lead in each stat, the main one first."""
    found, (level,) = [], finding.find_each(book.game, [book.matchup(a, b)], fallback, runner).verdicts[0]
    for stat in book.game.skills(book.terms)[:most_stats]:
        leads = dict(_with_leads(book, a, b, stat))
        with suppress(RulesFail):
            victories = (
                finding.find_each(book.game, leads.values(), fallback, runner).verdicts[0].tolist() if leads else []
            )
            found += [Edge(stat, lead, one, one > level + _RARE) for lead, one in zip(leads, victories, strict=True)]
    return found
