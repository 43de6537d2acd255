"""The best warbands against one mix of foes, under every restriction at once.

A guess chooses candidates, which get a few fights each, and those correct the guess. The candidates then race, by
successive halving: only those who may still be the best under some restriction get more fights.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analyzer.markov.graph import Index, Mask
from analyzer.questions.warband import breeding
from analyzer.questions.warband.arena import DOUBT, Arena, Mix
from analyzer.questions.warband.legal import Bands
from analyzer.questions.warband.restrictions import FREE, Restrictions, highest
from analyzer.questions.warband.strength import Strengths, chance_of, log_odds_of
from analyzer.study.finding import Values

_CANDIDATES, _FIRST_FIGHTS = 600, 40
"""In one round of exploring."""
_FREE_SHARE = 0.35
"""Of the candidates, those who are chosen with no restriction."""
_LAGS, _FOR_ONE_THAT_LAGS = 0.03, 5
_WHIM = 0.04
_LEAST_ERROR_OF_A_GUESS = 0.04
_HOPELESS = 0.02
"""Under a restriction whose leader scores less, it does not matter who leads."""


class Heat(NamedTuple):
    """One stage of a race."""

    fights: int
    """That each has had, once it is over."""
    free: int
    restricted: int
    """The most who take part with no restriction, and under each one."""


_HEATS_OF_KITS = Heat(100, 600, 0), Heat(400, 120, 0), Heat(1500, 20, 0)


class Replies:
    def __init__(self, restrictions: Restrictions, arena: Arena, foes: Mix, learnt: Strengths, effort: float) -> None:
        """`learnt` is the guess that any fights with other foes have left."""
        self._restrictions, self._arena, self._foes = restrictions, arena, foes
        self._legal, self._effort = restrictions.legal, effort
        self.strengths = self._prior = learnt.facing(arena.duels.against(*foes), foes.mean_size)
        self.bands = self._legal.padded([])
        self._points, self._fights = np.zeros(0), np.zeros(0, np.intp)
        self._guessed, self._error_of_a_guess = np.zeros(0), 1.0

    def _fight(self, chosen: Index, fights: int) -> None:
        """Bring some of the warbands up to so many fights."""
        chosen = chosen[self._fights[chosen] < fights]
        if chosen.size:
            gangs = self._arena.gangs(self.bands[chosen])
            self._points[chosen] += self._arena.against(gangs, self._foes, fights - self._fights[chosen])
            self._fights[chosen] = fights

    def enter(self, bands: Bands) -> None:
        """Give a few fights to those of some warbands that are new, and correct the guess."""
        known = len(self.bands)
        self.bands = self._legal.distinct(np.concatenate([self.bands, bands]))
        new = len(self.bands) - known
        if not new:
            return
        self._points, self._fights = np.pad(self._points, (0, new)), np.pad(self._fights, (0, new))
        self._degrees = self._restrictions.degrees(self.bands)
        self._fight(known + np.arange(new), _FIRST_FIGHTS * min(max(_CANDIDATES // new, 1), 4))
        self._correct_the_guess()

    def _correct_the_guess(self) -> None:
        scores = self._points / self._fights
        self.strengths = self._prior.fitted(self.bands, scores, self._fights)
        self._guessed = chance_of(self.strengths.best_guess.log_odds(self.bands))
        beyond_noise = (scores - self._guessed) ** 2 - scores * (1 - scores) / (self._fights - 1)
        spread = np.maximum(4 * self._guessed * (1 - self._guessed), 0.05)
        self._error_of_a_guess = max(max(beyond_noise.sum() / spread.sum(), 0) ** 0.5, _LEAST_ERROR_OF_A_GUESS)

    def _places_for_candidates(self) -> Index:
        """Return them by restriction. One whose leader lags gets more, as the others gain from the free search."""
        weights = np.ones(len(self._restrictions))
        if len(self.bands):
            scores = self.values()
            weights[(scores < scores[FREE] - _LAGS) & (scores > _HOPELESS)] = _FOR_ONE_THAT_LAGS
        counts: Index = np.maximum(_CANDIDATES * weights / weights.sum(), 4).astype(np.intp)
        counts[FREE] = _FREE_SHARE * _CANDIDATES
        return counts

    def explore(self, also: Bands, boldness: float, only: Mask | None = None) -> None:
        """Enter these warbands, and some new ones that look good under any restriction, or `only` under some."""
        rng, restrictions = self._arena.rng, self._restrictions
        guess = self.strengths.bold_guess(rng, _WHIM * (boldness + 0.2), boldness)
        bands = breeding.candidates(restrictions, guess, np.concatenate([also, self.bands]), rng, only)
        bands = bands[~np.isin(self._legal.keys(bands), self._legal.keys(self.bands))]
        if len(bands) > _CANDIDATES:
            counts = self._places_for_candidates() if only is None else only * (_CANDIDATES // only.sum() + 1)
            best = breeding.finalists(restrictions, bands, guess.log_odds(bands), counts)
            bands = bands[np.unique(np.concatenate(best))]
        self.enter(np.concatenate([also, bands]))

    def try_every_kit(self) -> None:
        """Race a warband of each kit. Only fights count in this race, since it looks for what the guess misses."""
        guess, rng = self.strengths.best_guess, self._arena.rng
        bands = breeding.best_with_each_kit(self._restrictions, guess, _HEATS_OF_KITS[0].free, rng)
        self.enter(bands)
        racing = self._numbers(bands)
        for heat in _HEATS_OF_KITS:
            racing = racing[highest(self._points[racing] / self._fights[racing], heat.free)]
            self._fight(racing, heat.fights)
        self._correct_the_guess()

    def estimates(self) -> tuple[Values, Values]:
        """Return each warband's score, from its fights and the guess together, and the standard error of that."""
        worth_in_fights = 0.25 / self._error_of_a_guess**2
        fights = self._fights + worth_in_fights
        scores = (self._points + worth_in_fights * self._guessed) / fights
        return scores, np.sqrt(np.maximum(scores * (1 - scores), 0.01) / fights)

    def log_odds(self, bands: Bands) -> Values:
        """Return those of any warbands' scores: the estimate for one that has fought, and the guess for any other."""
        log_odds = self.strengths.best_guess.log_odds(bands)
        _, asked, fought = np.intersect1d(self._legal.keys(bands), self._legal.keys(self.bands), return_indices=True)
        log_odds[asked] = log_odds_of(self.estimates()[0][fought])
        return log_odds

    def test(self, bands: Bands, fights: int) -> None:
        """Bring these warbands up to so many fights, whether they are new or not."""
        self.enter(bands)
        self._fight(self._numbers(bands), fights)

    def _numbers(self, bands: Bands) -> Index:
        """Return the numbers of some warbands that have been entered."""
        return np.flatnonzero(np.isin(self._legal.keys(self.bands), self._legal.keys(bands)))

    def _contenders(self, heat: Heat) -> Index:
        scores, errors = self.estimates()
        hopes, chosen = scores + DOUBT * errors, []
        for number, meets in enumerate(self._restrictions.met(self._degrees)):
            entrants = np.flatnonzero(meets)
            most = math.ceil((heat.free if number == FREE else heat.restricted) * self._effort**0.5)
            if not entrants.size or not most or (number != FREE and scores[entrants].max() < _HOPELESS):
                continue
            entrants = entrants[hopes[entrants] >= scores[entrants].max()]
            if entrants.size > 1 or number == FREE:
                chosen.append(entrants[highest((scores + errors)[entrants], most)])
        return np.unique(np.concatenate(chosen))

    def race(self, heats: Sequence[Heat]) -> None:
        for heat in heats:
            self._fight(self._contenders(heat), round(heat.fights * self._effort**0.5))

    def ranked(self) -> Index:
        """Return the numbers of the warbands, from the one that is surest to be good."""
        scores, errors = self.estimates()
        return np.argsort(errors - scores, kind="stable")

    def leaders(self) -> Index:
        """Return the number of the best warband under each restriction, or -1 if none meets it."""
        ranked = self.ranked()
        met = self._restrictions.met(self._degrees)[:, ranked]
        return np.where(met.any(axis=1), ranked[met.argmax(axis=1)], -1)

    def values(self) -> Values:
        """Return the score of the best warband under each restriction, or 0 if none meets it."""
        leaders = self.leaders()
        return np.where(leaders >= 0, self.estimates()[0][leaders], 0)

    def best_score(self) -> float:
        return float(self.estimates()[0][self.ranked()[0]])

    def is_surely_above(self, score: float) -> bool:
        """Say whether some warband's score is, beyond what luck in its fights could explain."""
        scores, errors = self.estimates()
        return bool((scores - DOUBT * errors).max() > score)

    def front_runners(self, count: int, at_least: float = 0) -> Bands:
        """Return so many of the best warbands under each restriction, if they score enough."""
        scores, errors = self.estimates()
        counts = np.full(len(self._restrictions), count)
        best = np.unique(np.concatenate(breeding.best_under_each(self._degrees, scores - errors, counts)))
        return self.bands[best[scores[best] >= at_least]]
