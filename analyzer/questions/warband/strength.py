"""A guess at how any warband would score, fitted to the fights so far. It only chooses which warbands get to fight.

Each recruit has a strength, whose logarithm is a sum of weights on his features. The log-odds of a warband's score is
a slope times the logarithm of its summed strength, plus a term for its size. The weights have a normal prior, and are
fitted by Gauss-Newton steps.
"""

from dataclasses import dataclass, replace

import numpy as np

from analyzer.markov.graph import Index, Numbering
from analyzer.questions.market.recruits import Recruits
from analyzer.questions.warband.legal import Bands, Legal, totals, with_nobody
from analyzer.study.finding import Values

_MOST_PAIRS_OF_WEAPONS = 150
_USUAL_SLOPE = 5.0
_MOST_TELLING = 150
"""The guess is too rough for more fights than these to say more of it."""
_REMEMBERED = 0.3
"""How much of what was learnt against one field counts against the next."""
_STEPS = 8
_LEVEL, _SLOPE, _PER_SIZE, _SIZES = range(4)
"""The places of the weights that are no recruit's. One for each size follows, and then those of the features."""


def chance_of(log_odds: Values) -> Values:
    chances: Values = (1 + np.tanh(log_odds / 2)) / 2
    return chances


def log_odds_of(chances: Values) -> Values:
    """Return them, but for chances beyond 1 in 1,000, which no search here can tell apart."""
    within = chances.clip(0.001, 0.999)
    log_odds: Values = np.log(within / (1 - within))
    return log_odds


def _one_hot(numbers: Index) -> Values:
    return np.equal.outer(numbers, np.unique(numbers)).astype(float)


def _features(recruits: Recruits, prices: Values) -> tuple[Values, Values]:
    """Return the features by (recruit, feature), and how far from its prior each one's weight may well lie."""
    blocks = [(np.log(prices)[:, None], 0.4), (recruits.has.astype(float), 0.25)]
    for values in recruits.stat_values.T:
        if np.ptp(values):
            blocks.append((_one_hot(values), 0.25))
            blocks.append((recruits.has * ((values - values.mean()) / values.std())[:, None], 0.04))
    weapons = Numbering[tuple[str, ...]]().of(one.bought.weapons for one in recruits.each)
    if any(len(one.bought.weapons) > 1 for one in recruits.each) and weapons.max() < _MOST_PAIRS_OF_WEAPONS:
        blocks.append((_one_hot(weapons), 0.12))
    features = np.hstack([block for block, _ in blocks])
    return features - features.mean(axis=0), np.concatenate([[spread] * block.shape[1] for block, spread in blocks])


@dataclass(frozen=True, eq=False)
class Guess:
    strengths: Values
    """By recruit, `with_nobody`."""
    slope: float
    by_size: Values

    def log_odds(self, bands: Bands) -> Values:
        sizes = np.count_nonzero(bands != self.strengths.size - 1, axis=1)
        log_odds: Values = self.slope * np.log(totals(self.strengths, bands)) + self.by_size.take(sizes, mode="clip")
        return log_odds


@dataclass(frozen=True, eq=False)
class Strengths:
    features: Values
    of_sizes: Values
    """By (size, weight), what the weights that are no recruit's count for, apart from the slope."""
    vague: Values
    """The precision of the weights before any fight."""
    weights: Values
    precision: Values

    @classmethod
    def by_price(cls, recruits: Recruits, legal: Legal) -> "Strengths":
        """Return the guess before any fight, which is that a dearer recruit is stronger."""
        features, spreads = _features(recruits, legal.prices)
        sizes = np.arange(legal.places + 1)
        of_sizes = np.zeros((sizes.size, _SIZES))
        of_sizes[:, _LEVEL], of_sizes[:, _PER_SIZE] = 1, np.log(sizes.clip(1))
        of_sizes = np.hstack([of_sizes, np.eye(sizes.size)])
        vague = np.diag(np.concatenate([[20, 2, 1.5], np.full(sizes.size, 0.15), spreads]) ** -2.0)
        weights = np.zeros(len(vague))
        weights[[_SLOPE, of_sizes.shape[1]]] = _USUAL_SLOPE, 1
        weights[_LEVEL] = -_USUAL_SLOPE * (np.log(legal.points) - np.log(legal.prices).mean())
        return cls(features, of_sizes, vague, weights, vague)

    def _guess(self, weights: Values) -> Guess:
        of_sizes, of_features = np.split(weights, [self.of_sizes.shape[1]])
        strengths = np.exp((self.features @ of_features).clip(-30, 30))
        return Guess(with_nobody(strengths), float(weights[_SLOPE]), self.of_sizes @ of_sizes)

    @property
    def best_guess(self) -> Guess:
        return self._guess(self.weights)

    def bold_guess(self, rng: np.random.Generator, whim: float, boldness: float = 1) -> Guess:
        """Return a guess that the fights allow, with each strength also changed by a share of about `whim`.

        At a `boldness` of 1 it is drawn from all that the fights leave in doubt, and at 0 it is the best guess.
        """
        doubt = np.linalg.solve(np.linalg.cholesky(self.precision).T, rng.standard_normal(self.weights.size))
        guess = self._guess(self.weights + boldness * doubt)
        return replace(guess, strengths=guess.strengths * np.exp(rng.normal(0, whim, guess.strengths.size)))

    def faded(self) -> "Strengths":
        """Return the same guess, but less sure, for use against another field."""
        precision = self.vague + _REMEMBERED * (self.precision - self.vague)
        of_the_level = precision[_LEVEL].copy()
        precision -= 0.999 * np.outer(of_the_level, of_the_level) / of_the_level[_LEVEL]  # The level is unknown again.
        return replace(self, precision=precision)

    def _gradients(self, guess: Guess, bands: Bands) -> Values:
        """Return, by (warband, weight), how fast its log-odds change with that weight."""
        strengths = guess.strengths[bands]
        summed = strengths.sum(axis=1)
        present, column = np.unique(bands, return_inverse=True)
        cells = np.arange(len(bands))[:, None] * present.size + column.reshape(bands.shape)
        shares = np.bincount(cells.ravel(), (strengths / summed[:, None]).ravel(), len(bands) * present.size)
        of_features = shares.reshape(len(bands), -1) @ self.features.take(present, axis=0, mode="clip")
        of_sizes = self.of_sizes.take(np.count_nonzero(strengths, axis=1), axis=0, mode="clip")
        of_sizes[:, _SLOPE] = np.log(summed)
        return np.hstack([of_sizes, guess.slope * of_features])

    def fitted(self, bands: Bands, scores: Values, fights: Index) -> "Strengths":
        """Return the guess once it has seen these scores."""
        counted = fights / (1 + fights / _MOST_TELLING)

        def misfit(weights: Values) -> float:
            log_odds, change = self._guess(weights).log_odds(bands), weights - self.weights
            return float(
                counted @ (np.logaddexp(0, log_odds) - scores * log_odds) + change @ self.precision @ change / 2
            )

        weights, precision, lowest = self.weights, self.precision, misfit(self.weights)
        for _ in range(_STEPS):
            guess = self._guess(weights)
            expected, gradients = chance_of(guess.log_odds(bands)), self._gradients(guess, bands)
            precision = self.precision + gradients.T @ (gradients * (counted * expected * (1 - expected))[:, None])
            pull = gradients.T @ (counted * (scores - expected)) - self.precision @ (weights - self.weights)
            step = np.linalg.solve(precision, pull)
            tries = ((weights + step / 3**shortened) for shortened in range(8))
            better = next((tried for tried in tries if misfit(tried) < lowest), None)
            if better is None:
                break
            weights, before, lowest = better, lowest, misfit(better)
            if before - lowest < 1:
                break
        return replace(self, weights=weights, precision=precision)
