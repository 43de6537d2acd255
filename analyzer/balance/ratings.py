"""Bradley-Terry ratings on the Elo scale."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit

AVERAGE = 1500.0
_ELO = 400 / np.log(10)
_PULL = 1e-3
"""A slight pull to the average, which keeps finite a fighter who never wins."""


def ratings(score: NDArray[np.float64]) -> NDArray[np.float64]:
    """`score[i, j]` is what fighter i takes from one fight with j. A gap of 400 means odds of ten to one."""
    taken = np.nan_to_num(score) * ~np.eye(len(score), dtype=bool)
    fights = taken + taken.T

    def misfit(strength: NDArray[np.float64]) -> float:
        return float(_PULL / 2 * strength @ strength - (taken * log_expit(strength[:, None] - strength)).sum())

    def slope(strength: NDArray[np.float64]) -> NDArray[np.float64]:
        gradient: NDArray[np.float64] = _PULL * strength + (fights * expit(strength[:, None] - strength) - taken).sum(1)
        return gradient

    def curvature(strength: NDArray[np.float64]) -> NDArray[np.float64]:
        expected = expit(strength[:, None] - strength)
        weights = fights * expected * expected.T
        hessian: NDArray[np.float64] = np.diag(weights.sum(1) + _PULL) - weights
        return hessian

    start = np.zeros(len(score))
    fit = minimize(misfit, start, jac=slope, hess=curvature, method="trust-exact", options={"gtol": 1e-8})
    return np.asarray(AVERAGE + _ELO * (fit.x - fit.x.mean()), float)
