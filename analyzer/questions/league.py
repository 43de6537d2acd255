"""The league: who is strongest, who beats whom in a circle, and who is worth his price."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

import numpy as np

from analyzer.dice.rounding import settled
from analyzer.markov.graph import Index
from analyzer.model.prices import PRICES
from analyzer.questions.bradley_terry import ratings
from analyzer.questions.market.prices import computed_price, price_of
from analyzer.questions.meetings import Results, entrants, fixtures, meet
from analyzer.questions.no_winner import NoWinner, together, why_nobody_wins
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback, Values, half_width
from analyzer.study.runner import Runner

Finding = Literal["bargain", "overpriced", ""]

_MOST_CYCLES = 50
_SAME = 1e-9
_SAME_RATING = 1e-3
_FEWEST_PRICES = 3
_MISPRICED = 0.1
"""A going rate this share of the average price above or below the real one is worth a mention."""


class NoGoingRate(Enum):
    """Why the league's prices cannot say what a fighter is worth."""

    TOO_FEW_PRICES = auto()
    PRICES_ALIKE = auto()
    STRENGTHS_ALIKE = auto()


@dataclass(frozen=True)
class Standing:
    """One fighter's line of the league. A number that he does not have is NaN."""

    name: str
    score: float
    noise: float
    """The half-width of the score's interval, which is 0 unless some of his fights were simulated."""
    rating: float
    points: float
    fair_points: float
    finding: Finding

    @property
    def lowest_score(self) -> float:
        return max(self.score - self.noise, 0)

    @property
    def highest_score(self) -> float:
        return min(self.score + self.noise, 1)


@dataclass(frozen=True)
class Cycle:
    """Three fighters, each the favourite against the next, and the third against the first."""

    first: str
    second: str
    third: str
    weakest_lead: float


@dataclass(frozen=True)
class Outclassed:
    fighter: Standing
    by: Standing
    """The best of those who are both cheaper and better."""


@dataclass(frozen=True)
class League:
    game: str
    is_made_up: bool
    """Whether the designer has no fighters in this game, so that these are ours."""
    changed_sides: bool
    standings: Sequence[Standing]
    """The best first."""
    results: Results
    """In the order of the standings."""
    cycle_count: int
    clearest_cycles: Sequence[Cycle]
    outclassed: Sequence[Outclassed]
    no_going_rate: NoGoingRate | None
    nobody_wins: NoWinner | None
    """Why no fight of the league has a winner, if that is so."""

    @property
    def simulated(self) -> bool:
        return any(standing.noise for standing in self.standings)

    @property
    def leaders(self) -> list[Standing]:
        """Return those who tie for first place, or whom a simulation cannot tell from the first."""
        return [one for one in self.standings if one.highest_score >= self.standings[0].lowest_score - _SAME]

    @property
    def last(self) -> list[Standing]:
        """Return those who tie for last place, or whom a simulation cannot tell from the last."""
        return [one for one in self.standings if one.lowest_score <= self.standings[-1].highest_score + _SAME]

    @property
    def priced(self) -> list[Standing]:
        return [one for one in self.standings if not math.isnan(one.points)]

    @property
    def mispriced(self) -> list[Standing]:
        """Return the bargains and the overpriced, the furthest from the going rate first."""
        found = [one for one in self.standings if one.finding]
        return sorted(found, key=lambda one: -abs(one.fair_points - one.points))


def cycles(names: Sequence[str], results: Results) -> tuple[int, list[Cycle]]:
    """Return how many cycles there are, and the clearest of them: those whose weakest lead is the largest."""
    lead = np.nan_to_num(results.victory - results.victory.T)
    beats = results.favourites.least > 0
    count = 0
    clearest: list[tuple[float, int, int, int]] = []
    # So that a cycle is found once, its first fighter is the one who is listed first.
    for first in range(len(names)):
        beaten_by_first = first + np.flatnonzero(beats[first, first:])
        beating_first = first + np.flatnonzero(beats[first:, first])
        rows, columns = np.nonzero(beats[np.ix_(beaten_by_first, beating_first)])
        second, third = beaten_by_first[rows], beating_first[columns]
        weakest = np.minimum.reduce([lead[first, second], lead[second, third], lead[third, first]])
        count += weakest.size
        found = [(float(weakest[k]), first, second[k], third[k]) for k in np.argsort(-weakest)[:_MOST_CYCLES]]
        clearest = heapq.nlargest(_MOST_CYCLES, clearest + found)
    return count, [Cycle(names[one], names[two], names[three], least) for least, one, two, three in clearest]


def _outclassed(standings: Sequence[Standing]) -> list[Outclassed]:
    points = np.array([one.points for one in standings])
    lowest_scores = np.array([one.lowest_score for one in standings])
    found = []
    for fighter in standings:
        cheaper_and_better = (points < fighter.points) & (lowest_scores > fighter.highest_score + _SAME)
        if cheaper_and_better.any():
            found.append(Outclassed(fighter, by=standings[int(cheaper_and_better.argmax())]))
    return found


def _why_no_going_rate(rating: Values, points: Values) -> NoGoingRate | None:
    """Gangs that were all built to about 500 points show nothing of what a stronger or a weaker one would fetch."""
    priced = ~np.isnan(points)
    if priced.sum() < _FEWEST_PRICES:
        return NoGoingRate.TOO_FEW_PRICES
    if points[priced].std(ddof=1) <= _MISPRICED * points[priced].mean():
        return NoGoingRate.PRICES_ALIKE
    if np.ptp(rating[priced]) <= _SAME_RATING:
        return NoGoingRate.STRENGTHS_ALIKE
    return None


def _going_rates(rating: Values, points: Values) -> Values:
    """Return the ratings on the scale of the prices: with the same mean and spread as those of the priced fighters.

    A regression would not do. Where prices say little about strength, it calls every cheap fighter a bargain.
    """
    priced = ~np.isnan(points)
    deviations_above_average = (rating - rating[priced].mean()) / rating[priced].std()
    rates: Values = points[priced].mean() + deviations_above_average * points[priced].std()
    return rates.clip(min=0)


def _findings(points: Values, fair_points: Values) -> list[Finding]:
    if np.isnan(fair_points).all():
        return [""] * points.size
    margin = _MISPRICED * np.nanmean(points)
    return ["bargain" if gap > margin else "overpriced" if gap < -margin else "" for gap in fair_points - points]


def _scores(results: Results) -> tuple[Values, Values]:
    """Return each fighter's mean score against the others, and the half-width of its interval."""
    foes = len(results.victory) - 1
    if not foes:
        return np.array([np.nan]), np.zeros(1)
    score = settled(np.nanmean(results.score, axis=1), doubtful=(results.victory < 1).any(axis=1))
    # A pair's score moves with both sides' victories, and different pairs are simulated apart.
    noise_of_victory = np.nan_to_num(half_width(results.estimates))
    noise_of_score = (noise_of_victory + noise_of_victory.T) / 2
    return score, np.linalg.norm(noise_of_score, axis=1) / foes


def _in_order(results: Results, order: Index) -> Results:
    shape = results.victory.shape
    return Results(*(np.broadcast_to(table, shape)[np.ix_(order, order)] for table in results))


def _why_nobody_wins(
    book: Rulebook, fighters: Sequence[Character], results: Results, runner: Runner, fallback: Fallback
) -> NoWinner | None:
    if len(fighters) < 2 or np.nanmax(results.victory) > _SAME:
        return None
    return together(why_nobody_wins(book.game, list(fixtures(book, fighters)), runner, fallback))


def topics(book: Rulebook) -> set[str]:
    """Return what a league rests on besides its fights: the prices of stats, if it works out anybody's price."""
    return {PRICES} if any(computed_price(book, fighter) for fighter in entrants(book)) else set()


def league(book: Rulebook, runner: Runner, fallback: Fallback) -> League:
    fighters = entrants(book)
    names = [fighter.name for fighter in fighters]
    results = meet(book, fighters, runner, fallback)
    score, noise = _scores(results)
    rating = ratings(results.score)

    points = np.array([price_of(book, fighter) for fighter in fighters], float)
    no_going_rate = _why_no_going_rate(rating, points)
    fair_points = np.full(points.size, np.nan) if no_going_rate else _going_rates(rating, points)
    findings = _findings(points, fair_points)

    order = np.lexsort((-rating.round(4), -score.round(9)))
    standings = [
        Standing(names[k], score[k], noise[k], rating[k], points[k], fair_points[k], findings[k]) for k in order
    ]
    cycle_count, clearest_cycles = cycles(names, results)
    return League(
        game=book.game.name,
        is_made_up=not book.config.rosters.get(book.game.name),
        changed_sides=not book.game.even_handed(book.terms),
        standings=standings,
        results=_in_order(results, order),
        cycle_count=cycle_count,
        clearest_cycles=clearest_cycles,
        outclassed=_outclassed(standings),
        no_going_rate=no_going_rate,
        nobody_wins=_why_nobody_wins(book, fighters, results, runner, fallback),
    )
