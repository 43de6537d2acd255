"""The effect of changed or new gear that no fighter of a league carries: a stand-in takes it against them all."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from analyzer import words
from analyzer.errors import InputError
from analyzer.questions.meetings import score_against
from analyzer.settings import catalogue
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner

_MOVED = 1e-9


class League(NamedTuple):
    book: Rulebook
    fighters: Sequence[Character]


class Uncarried(NamedTuple):
    """`old` and `new` are the stand-in's scores: NaN where the gear did not exist, or nobody could stand in."""

    game: str
    gear: str
    stand_in: str
    old: float
    new: float
    change: float

    def __str__(self) -> str:
        opening = f"No fighter who was compared uses {self.gear}"
        if words.missing(self.new):
            return f"{opening}, so its effect is not measured."
        was = "" if words.missing(self.old) else f", where he scored {words.percent(self.old)}"
        return f"{opening}. Against them, an average fighter with it scores {words.percent(self.new)}{was}."


def _uses(book: Rulebook, fighter: Character) -> set[str]:
    return catalogue.topics(book, fighter, fighter)


def _stand_in(book: Rulebook, name: str) -> Character | None:
    """The fighter whose whole text is the gear's name, or else one of the game's stock league who uses it."""
    stock = [Character(title, fields) for title, fields in book.game.stock_league(book.terms).items()]
    candidates: list[str | Character] = [name, *stock]
    for candidate in candidates:
        try:
            fighter = book.without_names().character(candidate)
            if name in _uses(book, fighter):
                return fighter
        except InputError:  # Not every kind of gear can be named on its own.
            continue
    return None


def _score(
    league: League, stand_in: Character | None, situations: Collection[str], runner: Runner, fallback: Fallback
) -> float:
    if stand_in is None or not league.fighters:
        return np.nan
    books = (replace(league.book, situation=situation) for situation in situations)
    return float(np.mean([score_against(book, stand_in, league.fighters, runner, fallback) for book in books]))


def uncarried(
    old: League, new: League, sections: Sequence[str], situations: Collection[str], runner: Runner, fallback: Fallback
) -> Iterator[Uncarried]:
    """For the gear of these sections. Both leagues are of the same fighters. Scores are means over the situations."""
    before, after = old.book.terms, new.book.terms
    changed = [
        (section, name)
        for section in sections
        for name, item in after.gear_in(section).items()
        if item != before.gear_in(section).get(name)
    ]
    if not changed:
        return
    carried = {name for fighter in new.fighters for name in _uses(new.book, fighter)}
    for section, name in changed:
        if name in carried:
            continue
        stand_in = _stand_in(new.book, name)
        now = _score(new, stand_in, situations, runner, fallback)
        was = (
            _score(old, _stand_in(old.book, name), situations, runner, fallback)
            if name in before.gear_in(section)
            else np.nan
        )
        if not abs(now - was) <= _MOVED:
            yield Uncarried(
                new.book.game.name, f"{section}.{name}", stand_in.name if stand_in else "", was, now, now - was
            )
