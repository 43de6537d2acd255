"""The effect of changed or new gear that no fighter of a league carries: a stand-in takes it against them all."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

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
    game: str
    gear: str
    stand_in: str
    old: float
    new: float
    """The stand-in's scores. Each is NaN where the gear did not exist, or nobody could stand in."""
    change: float


def _gear_of(book: Rulebook, fighter: Character) -> set[str]:
    """Return the topics of his fights, among which are the names of all the gear that he uses."""
    return catalogue.topics(book, fighter, fighter)


def _stand_in(book: Rulebook, name: str) -> Character | None:
    """Return the fighter whose whole text is the gear's name, or else one of the game's stock league who uses it."""
    stock = [Character(title, fields) for title, fields in book.game.stock_league(book.terms).items()]
    candidates: list[str | Character] = [name, *stock]
    for candidate in candidates:
        try:
            fighter = book.without_names().character(candidate)
            if name in _gear_of(book, fighter):
                return fighter
        except InputError:  # Not every kind of gear can be named on its own.
            continue
    return None


def _score(
    league: League, stand_in: Character | None, situations: Collection[str], runner: Runner, fallback: Fallback
) -> float:
    """Return his mean score against the league, over the situations."""
    if stand_in is None or not league.fighters:
        return np.nan
    books = (replace(league.book, situation=situation) for situation in situations)
    return float(np.mean([score_against(book, stand_in, league.fighters, runner, fallback) for book in books]))


def uncarried(
    old: League, new: League, sections: Sequence[str], situations: Collection[str], runner: Runner, fallback: Fallback
) -> Iterator[Uncarried]:
    """Yield the gear of these sections that changed, unless it is carried or is seen to make no difference.

    Both leagues are of the same fighters.
    """
    before, after = old.book.terms, new.book.terms
    changed = [
        (section, name)
        for section in sections
        for name, item in after.gear_in(section).items()
        if item != before.gear_in(section).get(name)
    ]
    if not changed:
        return
    carried = {name for fighter in new.fighters for name in _gear_of(new.book, fighter)}
    for section, name in changed:
        if name in carried:
            continue
        stand_in = _stand_in(new.book, name)
        old_stand_in = _stand_in(old.book, name) if name in before.gear_in(section) else None
        was = _score(old, old_stand_in, situations, runner, fallback)
        now = _score(new, stand_in, situations, runner, fallback)
        if np.isnan(now - was) or abs(now - was) > _MOVED:
            who = stand_in.name if stand_in else ""
            yield Uncarried(new.book.game.name, f"{section}.{name}", who, was, now, now - was)
