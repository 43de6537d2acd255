"""A guess at how any warband would score, fitted to the fights so far. It only chooses which warbands get to fight.

It follows Lanchester's square law, by which a force is as strong as its attack, times its endurance, times the square
of its numbers. Each recruit has both strengths, and the logarithm of each is a sum of weights on his features: his
duels with the foes, his price, his stats and his kit. A warband's log-odds are a weighted sum of the logarithms of its
mean attack, its mean endurance and its size. So the guess can see that a cheap man with a shield helps a champion.

Some kit counts only in a warband that outnumbers its foes, or that is outnumbered. So each recruit has a strength for
each of those too, which counts the more, the more the sizes differ.

The weights have a normal prior, and are fitted by Gauss-Newton steps.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from analyzer.markov.graph import Index
from analyzer.questions.market.recruits import Recruits
from analyzer.questions.warband import duels
from analyzer.questions.warband.legal import Bands, Legal, totals, with_nobody
from analyzer.study.finding import Values

ATTACK, ENDURANCE, AMONG_MORE, AMONG_FEWER = STRENGTHS = range(4)
_MOST_TELLING = 1000
"""The guess is too rough for more fights than these to say more of it."""
_STEPS = 8
_SLOPES, _PER_SIZE, _LEVEL, _SIZES = slice(0, 2), 2, 3, 4
"""The places of the weights that are no recruit's. One for each size follows, and then those of the features."""


class _Prior(NamedTuple):
    """What is expected of a weight."""

    mean: float
    spread: float
    """How far from that it may well lie."""
    drift: float
    """How far it may well move when the foes change."""


_A_SLOPE, _SLOPE_OF_SIZE = _Prior(4, 1.5, 0.15), _Prior(6, 2, 0.5)
_A_LEVEL, _A_SIZE = _Prior(0, 20, 20), _Prior(0, 0.15, 0.12)
_A_DUEL, _A_PRICE = _Prior(0.06, 0.2, 0.02), _Prior(0.35, 0.4, 0.02)
_A_STAT, _A_WARE = _Prior(0, 0.1, 0.02), _Prior(0, 0.05, 0.025)
_LONGER_DUELS = {ATTACK: _Prior(-0.4, 0.3, 0.01), ENDURANCE: _Prior(0.4, 0.3, 0.01)}
_FOR_UNEVEN_SIZES = 4
"""The slope of the last two strengths, for each step by which the logarithms of the sizes differ."""
_WITHOUT_DUELS = 3
"""The weights of stats and wares must then do all the work, so they spread and drift so many times as far."""


def chance_of(log_odds: Values) -> Values:
    chances: Values = (1 + np.tanh(log_odds / 2)) / 2
    return chances


def log_odds_of(chances: Values) -> Values:
    """Return them, but for chances beyond 1 in 1,000, which no search here can tell apart."""
    within = chances.clip(0.001, 0.999)
    log_odds: Values = np.log(within / (1 - within))
    return log_odds


def _features(recruits: Recruits, prices: Values) -> tuple[Values, list[_Prior]]:
    """Return, by (recruit, feature), those that do not depend on the foes, and the prior of each."""
    blocks = [(np.log(prices)[:, None], _A_PRICE), (recruits.has.astype(float), _A_WARE)]
    for values in recruits.stat_values.T:
        if np.ptp(values):
            blocks.append((np.equal.outer(values, np.unique(values)).astype(float), _A_STAT))
    features = np.hstack([block for block, _ in blocks])
    priors = [prior for block, prior in blocks for _ in range(block.shape[1])]
    return features - features.mean(axis=0), priors


@dataclass(frozen=True, eq=False)
class Guess:
    strengths: Values
    """By recruit `with_nobody`, and strength."""
    slopes: Values
    """By size and strength."""
    by_size: Values
    for_numbers: float
    """The log-odds that a warband gains, for each step in the logarithm of its size."""

    def log_odds(self, bands: Bands) -> Values:
        sizes = np.count_nonzero(bands != len(self.strengths) - 1, axis=1)
        means = totals(self.strengths, bands) / sizes[:, None]
        of_strengths = np.einsum("bs,bs->b", np.log(means), self.slopes.take(sizes, axis=0, mode="clip"))
        log_odds: Values = of_strengths + self.by_size.take(sizes, mode="clip")
        return log_odds


@dataclass(frozen=True, eq=False)
class Strengths:
    features: Values
    """By (recruit, feature). The measures of his duels come first."""
    of_sizes: Values
    """By (size, weight), what the weights that are no recruit's count for, apart from the slopes."""
    weights: Values
    precision: Values
    drift: Values
    size_of_foes: float = 1

    @classmethod
    def before_any_fight(cls, recruits: Recruits, legal: Legal, *, has_duels: bool) -> "Strengths":
        """Return the first guess, which is that dearer recruits and better duellists are stronger."""
        features, of_features = _features(recruits, legal.prices)
        if not has_duels:
            for number, (mean, spread, drift) in enumerate(of_features[1:], start=1):
                of_features[number] = _Prior(mean, _WITHOUT_DUELS * spread, _WITHOUT_DUELS * drift)
        features = np.pad(features, ((0, 0), (len(duels.MEASURES), 0)))

        sizes = np.arange(legal.places + 1)
        of_sizes = np.zeros((sizes.size, _SIZES))
        of_sizes[:, _LEVEL], of_sizes[:, _PER_SIZE] = 1, np.log(sizes.clip(1))
        of_sizes = np.hstack([of_sizes, np.eye(sizes.size)])

        priors = [_A_SLOPE, _A_SLOPE, _SLOPE_OF_SIZE, _A_LEVEL, *[_A_SIZE] * sizes.size]
        for strength in STRENGTHS:
            own = [*[_A_DUEL] * len(duels.MEASURES), *of_features]
            if strength in (ATTACK, ENDURANCE):
                own[duels.LENGTH] = _LONGER_DUELS[strength]
            else:
                own = [prior._replace(mean=0) for prior in own]
            priors += own
        weights, spreads, drift = np.array(priors, float).T.copy()
        usual_size = np.log(legal.points) - np.log(legal.prices).mean()
        weights[_LEVEL] = -_SLOPE_OF_SIZE.mean * usual_size
        return cls(features, of_sizes, weights, np.diag(spreads**-2), drift)

    def facing(self, measures: Values, size_of_foes: float) -> "Strengths":
        """Return the guess against other foes, which is less sure. `measures` are of the duels with them."""
        features = self.features.copy()
        features[:, duels.MEASURES] = measures - measures.mean(axis=0)
        covariance = np.linalg.inv(self.precision) + np.diag(self.drift**2)
        return replace(self, features=features, precision=np.linalg.inv(covariance), size_of_foes=size_of_foes)

    def _guess(self, weights: Values) -> Guess:
        of_sizes, of_features = np.split(weights, [self.of_sizes.shape[1]])
        logarithms = self.features @ of_features.reshape(len(STRENGTHS), -1).T
        strengths = with_nobody(np.exp(logarithms.clip(-30, 30)))
        ahead = self.of_sizes[:, _PER_SIZE] - np.log(self.size_of_foes)  # By size.
        slopes = np.empty((ahead.size, len(STRENGTHS)))
        slopes[:, [ATTACK, ENDURANCE]] = weights[_SLOPES]
        slopes[:, AMONG_MORE] = _FOR_UNEVEN_SIZES * np.maximum(ahead, 0)
        slopes[:, AMONG_FEWER] = _FOR_UNEVEN_SIZES * np.maximum(-ahead, 0)
        return Guess(strengths, slopes, self.of_sizes @ of_sizes, float(weights[_PER_SIZE]))

    @property
    def best_guess(self) -> Guess:
        return self._guess(self.weights)

    def bold_guess(self, rng: np.random.Generator, whim: float, boldness: float = 1) -> Guess:
        """Return a guess that the fights allow, with each strength also changed by a share of about `whim`.

        At a `boldness` of 1 it is drawn from all that the fights leave in doubt, and at 0 it is the best guess.
        """
        doubt = np.linalg.solve(np.linalg.cholesky(self.precision).T, rng.standard_normal(self.weights.size))
        guess = self._guess(self.weights + boldness * doubt)
        return replace(guess, strengths=guess.strengths * np.exp(rng.normal(0, whim, guess.strengths.shape)))

    def _gradients(self, guess: Guess, bands: Bands) -> Values:
        """Return, by (warband, weight), how fast its log-odds change with that weight."""
        strengths = guess.strengths[bands]  # By warband, place and strength.
        summed, sizes = strengths.sum(axis=1), np.count_nonzero(strengths[..., ATTACK], axis=1)
        of_sizes = self.of_sizes.take(sizes, axis=0, mode="clip")
        of_sizes[:, _SLOPES] = np.log(summed[:, [ATTACK, ENDURANCE]] / sizes[:, None])
        slopes = guess.slopes.take(sizes, axis=0, mode="clip")

        # A feature counts by its mean over the fighters, each with his share of the warband's strength.
        weighted_shares = strengths * (slopes / summed)[:, None, :]
        features = self.features.take(bands, axis=0, mode="clip")  # An empty place has no share, so any row will do.
        of_features = weighted_shares.transpose(0, 2, 1) @ features  # By warband, strength and feature.
        return np.hstack([of_sizes, of_features.reshape(len(bands), -1)])

    def fitted(self, bands: Bands, scores: Values, fights: Index) -> "Strengths":
        """Return the guess once it has seen these scores."""
        counted = fights / (1 + fights / _MOST_TELLING)

        def misfit(weights: Values) -> float:
            log_odds, change = self._guess(weights).log_odds(bands), weights - self.weights
            of_the_fights = counted @ (np.logaddexp(0, log_odds) - scores * log_odds)
            return float(of_the_fights + change @ self.precision @ change / 2)

        weights, precision, lowest = self.weights, self.precision, misfit(self.weights)
        for _ in range(_STEPS):
            guess = self._guess(weights)
            expected, gradients = chance_of(guess.log_odds(bands)), self._gradients(guess, bands)
            precision = self.precision + gradients.T @ (gradients * (counted * expected * (1 - expected))[:, None])
            pull = gradients.T @ (counted * (scores - expected)) - self.precision @ (weights - self.weights)
            step = np.linalg.solve(precision, pull)
            tries = (weights + step / 3**shortened for shortened in range(8))
            better = next((tried for tried in tries if misfit(tried) < lowest), None)
            if better is None:
                break
            weights, before, lowest = better, lowest, misfit(better)
            if before - lowest < 1:
                break
        return replace(self, weights=weights, precision=precision)
