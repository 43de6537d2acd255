"""The Bradley-Terry model: the log-odds of a victory are the difference between two strengths.

For a league, each fighter has a strength of his own. For prices, a build's is the sum of its items'. Unlike least
squares on the log-odds themselves, the fit has a place for a foregone fight, and no one fight can pull it far.
"""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

_UPSETS = 1e-6, 1e-9
"""The least share that a side is granted, in a first fit and in a second. A sound price is the same in both."""
_SAME = 0.1
_CLOSE_ENOUGH = 1e-7
_MOST_STEPS = 100
_AVERAGE, _ELO = 1500.0, 400 / np.log(10)
_PULL = 1e-3
"""On ratings, towards the average. It keeps finite a fighter who never wins."""


def _log_chance(log_odds: Numbers) -> Numbers:
    """Return the logarithm of `chance`, in a form that cannot overflow."""
    logarithm: Numbers = np.minimum(log_odds, 0) - np.log1p(np.exp(-np.abs(log_odds)))
    return logarithm


def chance(log_odds: Numbers) -> Numbers:
    """Return the chances that have these log-odds."""
    with np.errstate(over="ignore"):
        chances: Numbers = 1 / (1 + np.exp(-log_odds))
    return chances


def _normal(amounts: Numbers, weights: Numbers) -> Numbers:
    """Return the sum over pairs of the weight times the outer product of the pair's difference in amounts."""
    normal: Numbers = amounts.T @ (weights.sum(1)[:, None] * amounts - weights @ amounts)
    return normal


def _likeliest(amounts: Numbers, shares: Numbers, ends: Numbers, prices: Numbers, pull: float = 0) -> Numbers:
    """Return the prices that best explain the shares, by Newton's method from these `prices`.

    `amounts` is by (build, item): how many of the item he has. `shares` and `ends` are by (build, foe): his share of
    the victories, and 1 if the pair counts. The *misfit* is minus the log-likelihood, plus a `pull` of each price
    towards 0. A step that makes it worse is halved.
    """

    def leads(prices: Numbers) -> Numbers:
        strength = amounts @ prices
        return strength[:, None] - strength

    def misfit(prices: Numbers) -> float:
        return float(pull / 2 * prices @ prices - (ends * shares * _log_chance(leads(prices))).sum())

    best = misfit(prices)
    for _ in range(_MOST_STEPS):
        predicted = chance(leads(prices))
        slope = amounts.T @ (ends * (shares - predicted)).sum(1) - pull * prices
        curvature = _normal(amounts, ends * predicted * predicted.T) + pull * np.eye(prices.size)
        # With no pull, foregone fights can leave no curvature in some direction, which only least squares can bear.
        step = np.linalg.solve(curvature, slope) if pull else np.linalg.lstsq(curvature, slope, rcond=1e-14)[0]
        tried = misfit(prices + step)
        while tried > best * (1 + 1e-12):  # Worse by more than rounding.
            step /= 2
            tried = misfit(prices + step)
        prices, best = prices + step, tried
        if np.abs(step).max() < _CLOSE_ENOUGH:
            break
    return prices


def fit(amounts: Numbers, log_odds: Numbers) -> Numbers:
    """Return each item's price in log-odds.

    `amounts` is (builds, items). `log_odds` is (builds, builds): infinite if foregone, and NaN if nobody ever wins.
    A price is NaN if the fights that end cannot tell it, and infinite if no finite one would do.
    """
    ends = (~np.isnan(log_odds)).astype(float)
    amounts = amounts - amounts.mean(0)
    items = amounts.shape[1]
    if np.linalg.matrix_rank(_normal(amounts, ends)) < items:
        return np.full(items, np.nan)
    shares = np.nan_to_num(chance(log_odds))
    first, second = _UPSETS
    rough = _likeliest(amounts, shares.clip(first, 1 - first), ends, np.zeros(items))
    prices = _likeliest(amounts, shares.clip(second, 1 - second), ends, rough)
    return np.where(np.abs(prices - rough) < _SAME, prices, np.copysign(np.inf, prices - rough))


def ratings(score: Numbers) -> Numbers:
    """Return each fighter's rating, in which a gap of 400 means odds of ten to one.

    `score[i, j]` is what fighter i takes from one fight with j.
    """
    each = np.eye(len(score))
    strengths = _likeliest(each, np.nan_to_num(score), ~np.isnan(score) * (1 - each), np.zeros(len(score)), _PULL)
    return np.asarray(_AVERAGE + _ELO * (strengths - strengths.mean()), float)
