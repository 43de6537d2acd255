"""Telling a chance of 1 from one that floating point has rounded to it, or away from it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

ROUNDING = 1e-13
"""A sum of chances that comes this near to 1 may be 1, or may be a little less."""
_ALL_BUT_CERTAIN = np.nextafter(1, 0)


def settled(chances: ArrayLike, doubtful: ArrayLike) -> NDArray[np.float64]:
    """Return the chances, with those that are 1 but for rounding made 1, or just below it where `doubtful`."""
    values = np.asarray(chances, float)
    nearly_one = np.where(doubtful, np.minimum(values, _ALL_BUT_CERTAIN), 1.0)
    return np.where(values > 1 - ROUNDING, nearly_one, values)
